TESTS += tests/vm/random/random.test
EXTRA_DIST += tests/vm/random/compare tests/vm/random/generate \
    tests/vm/random/generator/forms.txt tests/vm/random/generator/skeleton.txt
