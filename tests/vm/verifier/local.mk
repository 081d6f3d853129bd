TESTS += tests/vm/verifier/class-files.test
