TESTS += tests/vm/jni/jni.test

check_LTLIBRARIES += tests/vm/jni/libnatives.la
tests_vm_jni_libnatives_la_SOURCES = tests/vm/jni/natives.c
tests_vm_jni_libnatives_la_CPPFLAGS = $(VM_CPPFLAGS)
tests_vm_jni_libnatives_la_LDFLAGS = -module -avoid-version -rpath /nowhere

check_PROGRAMS += tests/vm/jni/embedder
tests_vm_jni_embedder_SOURCES = tests/vm/jni/embedder.c
tests_vm_jni_embedder_CPPFLAGS = $(VM_CPPFLAGS)
