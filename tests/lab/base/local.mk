tests_lab_unit_SOURCES += tests/lab/base/contention_test.c tests/lab/base/quote_test.c \
    tests/lab/base/statistics_test.c tests/lab/base/units_test.c
