TESTS += tests/vm/limits/limits.test
