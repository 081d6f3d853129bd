TESTS += tests/vm/crashes/crashes.test

check_LTLIBRARIES += tests/vm/crashes/faulty.la
tests_vm_crashes_faulty_la_SOURCES = tests/vm/crashes/faulty.c
tests_vm_crashes_faulty_la_LDFLAGS = -module -avoid-version -rpath /nowhere
