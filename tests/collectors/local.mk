# The collectors, tested against a mock host with no JVM.
check_PROGRAMS += tests/collectors/collectors_test
TESTS += tests/collectors/collectors_test
tests_collectors_collectors_test_CFLAGS = $(AM_CFLAGS) $(CUNIT_CFLAGS)
tests_collectors_collectors_test_LDADD = libcollectors.la libhostcore.la $(CUNIT_LIBS)
tests_collectors_collectors_test_SOURCES = \
    tests/collectors/allocation_test.c \
    tests/collectors/kit_test.c \
    tests/collectors/main.c \
    tests/collectors/mock_vm.c \
    tests/collectors/mock_vm.h \
    tests/collectors/mutation_test.c \
    tests/collectors/reference_test.c \
    tests/collectors/scrambled.c \
    tests/collectors/scrambled_test.c \
    tests/collectors/serial_test.c \
    tests/collectors/suite.c \
    tests/collectors/suite.h \
    tests/collectors/tracing_test.c \
    tests/collectors/unloading_test.c \
    tests/collectors/verifier_test.c

# A plug-in for the VM's tests: -XX:GC=tests/collectors/.libs/scrambled.so. The VM supplies its undefined symbols.
check_LTLIBRARIES += tests/collectors/scrambled.la
tests_collectors_scrambled_la_SOURCES = tests/collectors/scrambled.c
tests_collectors_scrambled_la_LDFLAGS = -module -avoid-version -rpath /nowhere
