# What a collector needs of its host that involves no JVM. The mock host links this too.
noinst_LTLIBRARIES += libhostcore.la
libhostcore_la_CPPFLAGS = $(AM_CPPFLAGS) $(HWLOC_CFLAGS)
libhostcore_la_LIBADD = $(HWLOC_LIBS) -lm
libhostcore_la_SOURCES = \
    vm/base/fault_stack.c \
    vm/base/fault_stack.h \
    vm/base/footprint.h \
    vm/base/machine.c \
    vm/base/machine.h \
    vm/base/native_memory.c \
    vm/base/placement.c \
    vm/base/placement.h \
    vm/base/platform.c \
    vm/base/text.c \
    vm/base/text.h \
    vm/base/topology.c \
    vm/base/topology.h \
    vm/base/vector.h \
    vm/heap/references.c \
    vm/heap/references.h \
    vm/heap/sizing.c \
    vm/heap/sizing.h \
    vm/heap/verifier.c \
    vm/heap/verifier.h
