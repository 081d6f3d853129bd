TESTS += \
    tests/vm/compiler/escapes.test tests/vm/compiler/limits.test tests/vm/compiler/modes.test \
    tests/vm/compiler/options.test tests/vm/compiler/races.test
