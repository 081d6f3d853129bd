TESTS += tests/vm/management/beans.test
