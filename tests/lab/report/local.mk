tests_lab_unit_SOURCES += tests/lab/report/statistics_test.c
