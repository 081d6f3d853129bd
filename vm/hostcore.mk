# What a collector needs of its host that involves no JVM. The mock host links this too.
noinst_LTLIBRARIES += libhostcore.la
libhostcore_la_CPPFLAGS = $(AM_CPPFLAGS) $(HWLOC_CFLAGS)
libhostcore_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
libhostcore_la_LIBADD = $(HWLOC_LIBS) -lm
libhostcore_la_SOURCES = \
    vm/base/address_space.c \
    vm/base/cache_model.c \
    vm/base/cache_model.h \
    vm/base/commitment.c \
    vm/base/commitment.h \
    vm/base/fault_stack.c \
    vm/base/fault_stack.h \
    vm/base/footprint.h \
    vm/base/machine.c \
    vm/base/machine.h \
    vm/base/memory_limits.c \
    vm/base/memory_limits.h \
    vm/base/native_memory.c vm/base/native_memory.h \
    vm/base/placement.c \
    vm/base/placement.h \
    vm/base/platform.c \
    vm/base/plug_in_binding.c \
    vm/base/preparer.c \
    vm/base/preparer.h \
    vm/base/repeatable.h \
    vm/base/schedule.c \
    vm/base/schedule.h \
    vm/base/tallies.c \
    vm/base/tallies.h \
    vm/base/text.c \
    vm/base/text.h \
    vm/base/topology.c \
    vm/base/topology.h \
    vm/base/vector.h \
    vm/heap/sizing.c \
    vm/heap/sizing.h \
    vm/heap/verifier.c \
    vm/heap/verifier.h

# Processing references is a part of each collection, and is watched with the rest.
libcollectors_la_SOURCES += vm/heap/references.c vm/heap/references.h
