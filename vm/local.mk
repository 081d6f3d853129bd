# What a collector needs of its host that involves no JVM. The mock host links this too.
noinst_LTLIBRARIES += libhostcore.la
libhostcore_la_SOURCES = vm/base/platform.c vm/base/native_memory.c vm/heap/references.c vm/heap/sizing.c vm/heap/verifier.c
