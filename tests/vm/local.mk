# The VM's tests are shell scripts around self-checking Java programs. See run-program and helpers.sh.
AM_TESTS_ENVIRONMENT = export BUILD=$(abs_builddir) JDK=$(JDK);
TESTS += tests/vm/serial.test tests/vm/semispace.test tests/vm/scrambled.test tests/vm/options.test \
    tests/vm/heap.test tests/vm/handlers.test tests/vm/layout.test tests/vm/collectors.test tests/vm/cms-paths.test \
    tests/vm/shenandoah.test tests/vm/zgc.test \
    tests/vm/g1-paths.test tests/vm/spaces.test tests/vm/sanitized.test tests/vm/plug-ins.test tests/vm/imports.test
TESTS += tests/vm/copies.test
# By kind and not by folder, since a build in the source tree leaves its products among them.
EXTRA_DIST += tests/vm/run-program \
    $(shell cd $(srcdir) && find tests/vm -regextype egrep -regex '.*[.](awk|c|expected|java|jq|sh|test)')

# The whole VM once more, under AddressSanitizer and UndefinedBehaviorSanitizer.
VM_SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-sanitize-address-use-after-scope \
    $(EXCUSED_CHECKS)
check_LTLIBRARIES += tests/vm/sanitized/libjvm.la
tests_vm_sanitized_libjvm_la_SOURCES = $(libvm_la_SOURCES) $(libinterpreter_la_SOURCES) $(libcollectors_la_SOURCES) \
    $(libhostcore_la_SOURCES)
tests_vm_sanitized_libjvm_la_CPPFLAGS = $(libvm_la_CPPFLAGS) $(HWLOC_CFLAGS) -DGENERAL_HANDLERS_ONLY
tests_vm_sanitized_libjvm_la_CFLAGS = $(VM_CFLAGS) $(INTERPRETER_CFLAGS) $(VM_SANITIZERS)
tests_vm_sanitized_libjvm_la_LDFLAGS = $(libjvm_la_LDFLAGS) -rpath /nowhere
tests_vm_sanitized_libjvm_la_LIBADD = $(libhostcore_la_LIBADD) $(VM_LIBS)

check_PROGRAMS += tests/vm/sanitized/midden
tests_vm_sanitized_midden_SOURCES = $(midden_SOURCES)
tests_vm_sanitized_midden_CPPFLAGS = $(midden_CPPFLAGS)
tests_vm_sanitized_midden_CFLAGS = $(AM_CFLAGS) $(VM_SANITIZERS)
tests_vm_sanitized_midden_LDFLAGS = -L$(JDK)/lib -Wl,-rpath,$(JDK)/lib
tests_vm_sanitized_midden_LDADD = $(midden_LDADD)

include tests/vm/verifier/local.mk
include tests/vm/exhaustion/local.mk
include tests/vm/management/local.mk
include tests/vm/compatibility/local.mk
include tests/vm/compiler/local.mk
include tests/vm/crashes/local.mk
include tests/vm/jni/local.mk
include tests/vm/machines/local.mk
include tests/vm/limits/local.mk
include tests/vm/threads/local.mk
include tests/vm/instruments/local.mk
include tests/vm/profile/local.mk
include tests/vm/random/local.mk

clean-local:
	rm -rf tests/vm/classes
