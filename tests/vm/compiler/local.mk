TESTS += tests/vm/compiler/modes.test tests/vm/compiler/options.test
