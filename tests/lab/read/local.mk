tests_lab_unit_SOURCES += tests/lab/read/log_test.c tests/lab/read/trace_test.c \
    tests/lab/read/scratch.c tests/lab/read/scratch.h

TESTS += tests/lab/read/logs.test
EXTRA_DIST += tests/lab/read/logs.test tests/lab/read/Churn.java tests/lab/read/samples
