TESTS += tests/vm/exhaustion/exhaustion.test
