/* units_test.c: heap sizes as people type them. */
#include "lab/base/units.h"
#include "tests/lab/unit.h"

static void test_sizes_are_read_in_any_spelling(void) {
    static const char *const spellings[][2] = {
        {"64m", "64m"},    {"64M", "64m"},  {"64 MB", "64m"},  {"64MiB", "64m"},
        {"65536k", "64m"}, {"1024m", "1g"}, {"1.5g", "1536m"}, {"2500k", "2500k"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        Bytes size = 0;
        CU_ASSERT_TRUE(heap_size_parse(spellings[i][0], &size, NULL));
        assert_made(heap_size_format(size), spellings[i][1]);
    }
}

static void test_what_is_not_a_size_is_refused(void) {
    static const char *const mistakes[] = {"", "64", "m", "0m", "-1m", "1e3m", "2x", "64mm", "99999999999999999999g"};
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        Bytes size;
        CU_ASSERT_FALSE(heap_size_parse(mistakes[i], &size, NULL));
    }
}

SUITE(units, TEST(test_sizes_are_read_in_any_spelling), TEST(test_what_is_not_a_size_is_refused))
