TESTS += tests/vm/profile/caches.test tests/vm/profile/counts.test tests/vm/profile/determinism.test \
    tests/vm/profile/heap-map.test tests/vm/profile/lifetimes.test

# The first example collector with a race planted in it, and without.
check_LTLIBRARIES += tests/vm/profile/racy.la tests/vm/profile/sound.la
tests_vm_profile_racy_la_SOURCES = tests/vm/profile/racy.c
tests_vm_profile_racy_la_CFLAGS = $(libwatched_la_CFLAGS)
tests_vm_profile_racy_la_LDFLAGS = $(PLUG_IN_LDFLAGS)
tests_vm_profile_sound_la_SOURCES = collectors/examples/copying.c
tests_vm_profile_sound_la_CFLAGS = $(libwatched_la_CFLAGS)
tests_vm_profile_sound_la_LDFLAGS = $(PLUG_IN_LDFLAGS)

# One program, for cachegrind and for the model.
check_PROGRAMS += tests/vm/profile/collect_plainly tests/vm/profile/collect_watched
tests_vm_profile_collect_plainly_SOURCES = tests/vm/profile/collect_once.c vm/base/watch.c
tests_vm_profile_collect_plainly_CPPFLAGS = $(libconformance_la_CPPFLAGS)
tests_vm_profile_collect_plainly_LDADD = libconformance.la libcollectors.la libhostcore.la $(CUNIT_LIBS)
tests_vm_profile_collect_watched_SOURCES =
tests_vm_profile_collect_watched_LDADD = $(tests_vm_profile_collect_plainly_OBJECTS) libconformance.la libwatched.la \
    libhostcore.la $(CUNIT_LIBS)

# Valgrind 3.19 cannot read Clang's debugging information.
tests_vm_profile_collect_plainly_LDFLAGS = -Wl,--strip-debug
