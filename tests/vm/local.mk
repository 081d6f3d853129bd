# The VM's tests are shell scripts around self-checking Java programs. See run-program and helpers.sh.
AM_TESTS_ENVIRONMENT = export BUILD=$(abs_builddir) JDK=$(JDK);
TESTS += tests/vm/serial.test tests/vm/semispace.test tests/vm/scrambled.test tests/vm/options.test \
    tests/vm/heap.test tests/vm/layout.test tests/vm/collectors.test
EXTRA_DIST += tests/vm

include tests/vm/verifier/local.mk
include tests/vm/management/local.mk
