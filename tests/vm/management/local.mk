TESTS += tests/vm/management/beans.test

include tests/vm/compatibility/local.mk
include tests/vm/crashes/local.mk
include tests/vm/jni/local.mk
include tests/vm/threads/local.mk
