# Tests of the project as a whole: its installation, its manual and its shape.
TESTS += tests/project/manual.test tests/project/configure.test tests/project/layout.test
EXTRA_DIST += tests/project
