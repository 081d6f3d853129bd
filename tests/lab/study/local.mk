tests_lab_unit_SOURCES += tests/lab/study/latency_test.c tests/lab/study/utilisation_test.c
