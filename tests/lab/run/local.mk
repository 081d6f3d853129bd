tests_lab_unit_SOURCES += tests/lab/run/ini_file_test.c tests/lab/run/line_pattern_test.c tests/lab/run/progress_test.c

RUN_TESTS = tests/lab/run/experiments.test tests/lab/run/failures.test tests/lab/run/instruments.test \
    tests/lab/run/minheap.test tests/lab/run/mishaps.test tests/lab/run/modes.test tests/lab/run/real_vms.test \
    tests/lab/run/resume.test tests/lab/run/usage.test
TESTS += $(RUN_TESTS)

# scripts/check-slurm starts a cluster for slurm.test.
EXTRA_DIST += $(RUN_TESTS) tests/lab/run/slurm.test tests/lab/run/Harness.java tests/lab/run/fake-gnuplot \
    tests/lab/run/Mishaps.java tests/lab/run/helpers.sh
