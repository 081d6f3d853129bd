tests_lab_unit_SOURCES += tests/lab/read/trace_test.c
