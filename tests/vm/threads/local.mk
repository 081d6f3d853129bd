TESTS += tests/vm/threads/signals.test tests/vm/threads/threads.test
