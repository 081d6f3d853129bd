TESTS += tests/vm/compatibility/compatibility.test

# The inputs of scripts/compat.
EXTRA_DIST += tests/compat
