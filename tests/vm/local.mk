EXTRA_DIST += tests/vm

include tests/vm/verifier/local.mk
include tests/vm/management/local.mk
