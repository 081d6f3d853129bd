REPORT_END_TO_END = tests/lab/report/compiler.test tests/lab/report/crowds.test tests/lab/report/figures.test \
    tests/lab/report/inputs.test tests/lab/report/instruments.test tests/lab/report/numbers.test
TESTS += $(REPORT_END_TO_END)
EXTRA_DIST += $(REPORT_END_TO_END) tests/lab/report/fixtures.sh tests/lab/report/format-2
