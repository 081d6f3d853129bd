tests_lab_unit_SOURCES += \
    tests/lab/report/latency_test.c \
    tests/lab/report/statistics_test.c \
    tests/lab/report/utilisation_test.c
