# Tests of the project as a whole: its installation, its manual and its shape.
PROJECT_TESTS = tests/project/manual.test tests/project/configure.test tests/project/layout.test
TESTS += $(PROJECT_TESTS)
EXTRA_DIST += $(PROJECT_TESTS) tests/project/Main.java
