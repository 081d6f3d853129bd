# The collectors, tested against a mock host with no JVM.
noinst_LTLIBRARIES += libconformance.la
libconformance_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUNIT_CFLAGS)
libconformance_la_SOURCES = \
    tests/collectors/allocation_test.c \
    tests/collectors/mock_cycle.c \
    tests/collectors/mock_cycle.h \
    tests/collectors/mock_threads.c \
    tests/collectors/mock_threads.h \
    tests/collectors/mock_vm.c \
    tests/collectors/mock_vm.h \
    tests/collectors/mutation_test.c \
    tests/collectors/reference_test.c \
    tests/collectors/subject.c \
    tests/collectors/subject.h \
    tests/collectors/suite.c \
    tests/collectors/suite.h \
    tests/collectors/tracing_test.c \
    tests/collectors/unloading_test.c

# A plug-in may call any part of the kit, so this links every object, and not just what it uses of the libraries.
bin_PROGRAMS += midden-conform
midden_conform_SOURCES = tests/collectors/conform.c
midden_conform_CPPFLAGS = $(libconformance_la_CPPFLAGS)
midden_conform_LDFLAGS = -export-dynamic $(PLUG_IN_HOST_LDFLAGS)
midden_conform_DEPENDENCIES = libconformance.la $(libcollectors_la_OBJECTS) $(libhostcore_la_OBJECTS)
midden_conform_LDADD = $(midden_conform_DEPENDENCIES) $(libhostcore_la_LIBADD) $(CUNIT_LIBS)

check_PROGRAMS += tests/collectors/collectors_test tests/collectors/address_test tests/collectors/thread_test
COLLECTORS_SHELL_TESTS = tests/collectors/threads.test tests/collectors/plug_ins.test
TESTS += $(COLLECTORS_SHELL_TESTS) tests/collectors/address_test tests/collectors/collectors_test
EXTRA_DIST += $(COLLECTORS_SHELL_TESTS)

tests_collectors_collectors_test_CPPFLAGS = $(libconformance_la_CPPFLAGS)
tests_collectors_collectors_test_LDADD = libconformance.la libcollectors.la libhostcore.la $(CUNIT_LIBS)
tests_collectors_collectors_test_SOURCES = \
    tests/collectors/added_barrier_test.c \
    tests/collectors/cache_model_test.c \
    tests/collectors/cms_test.c \
    tests/collectors/concurrent_test.c \
    tests/collectors/g1_test.c \
    tests/collectors/generational_test.c \
    tests/collectors/immix_test.c \
    tests/collectors/kit_test.c \
    tests/collectors/machine_test.c \
    tests/collectors/main.c \
    tests/collectors/marksweep_test.c \
    tests/collectors/nursery_test.c \
    tests/collectors/parallel_test.c \
    tests/collectors/placement_test.c \
    tests/collectors/refcount_test.c \
    tests/collectors/scrambled.c \
    tests/collectors/scrambled_test.c \
    tests/collectors/sizing_policy_test.c \
    tests/collectors/sizing_test.c \
    tests/collectors/team_test.c \
    tests/collectors/verifier_test.c

# The same program twice more, with all of it compiled under the sanitizers.
SANITIZED_SOURCES = $(tests_collectors_collectors_test_SOURCES) $(libconformance_la_SOURCES) \
    $(libcollectors_la_SOURCES) $(libhostcore_la_SOURCES)
SANITIZED_CFLAGS = $(AM_CFLAGS) $(CUNIT_CFLAGS) $(HWLOC_CFLAGS) -fno-sanitize-recover=all

tests_collectors_address_test_SOURCES = $(SANITIZED_SOURCES)
tests_collectors_address_test_CFLAGS = $(SANITIZED_CFLAGS) -fsanitize=address,undefined
tests_collectors_address_test_LDADD = $(libhostcore_la_LIBADD) $(CUNIT_LIBS)

tests_collectors_thread_test_SOURCES = $(SANITIZED_SOURCES)
tests_collectors_thread_test_CFLAGS = $(SANITIZED_CFLAGS) -fsanitize=thread
tests_collectors_thread_test_LDADD = $(libhostcore_la_LIBADD) $(CUNIT_LIBS)

# Plug-ins for the VM's tests, as in -XX:GC=tests/collectors/.libs/scrambled.so. The VM supplies their undefined symbols.
PLUG_IN_LDFLAGS = -module -avoid-version -rpath /nowhere
check_LTLIBRARIES += \
    tests/collectors/copying.la \
    tests/collectors/generational.la \
    tests/collectors/logging.la \
    tests/collectors/other_version.la \
    tests/collectors/refcount.la \
    tests/collectors/scrambled.la
tests_collectors_copying_la_SOURCES = collectors/examples/copying.c
tests_collectors_copying_la_LDFLAGS = $(PLUG_IN_LDFLAGS)
tests_collectors_generational_la_SOURCES = collectors/examples/generational.c
tests_collectors_generational_la_LDFLAGS = $(PLUG_IN_LDFLAGS)
tests_collectors_logging_la_SOURCES = tests/collectors/logging.c
tests_collectors_logging_la_LDFLAGS = $(PLUG_IN_LDFLAGS)
tests_collectors_other_version_la_SOURCES = tests/collectors/other_version.c
tests_collectors_other_version_la_LDFLAGS = $(PLUG_IN_LDFLAGS)
tests_collectors_refcount_la_SOURCES = collectors/refcount/refcount.c
tests_collectors_refcount_la_CFLAGS = $(AM_CFLAGS) -DAS_PLUG_IN -fvisibility=hidden
tests_collectors_refcount_la_LDFLAGS = $(PLUG_IN_LDFLAGS)
tests_collectors_scrambled_la_SOURCES = tests/collectors/scrambled.c
tests_collectors_scrambled_la_LDFLAGS = $(PLUG_IN_LDFLAGS)
