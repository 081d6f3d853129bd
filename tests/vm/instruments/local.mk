TESTS += tests/vm/instruments/completeness.test tests/vm/instruments/counters.test tests/vm/instruments/log.test \
    tests/vm/instruments/placement.test tests/vm/instruments/trace.test

check_PROGRAMS += tests/vm/instruments/formula_test
TESTS += tests/vm/instruments/formula_test
tests_vm_instruments_formula_test_SOURCES = tests/vm/instruments/formula_test.c $(event_names_la_SOURCES)
tests_vm_instruments_formula_test_CPPFLAGS = $(event_names_la_CPPFLAGS)
tests_vm_instruments_formula_test_LDADD = $(event_names_la_LIBADD)
