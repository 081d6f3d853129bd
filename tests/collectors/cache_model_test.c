/* cache_model_test.c: access patterns whose misses are worked out by hand. */
#include "tests/collectors/suite.h"
#include "vm/base/cache_model.h"

#define LINE ((size_t)64)
#define L1_WAY (4 * LINE)
#define PAGE (4 * KIB)

static CacheModel model;
static Tallies tallies;

/* Two ways of four sets; then four ways of twelve sets, which is no power of two; and two pages. */
static void start(void) {
    model = (CacheModel){2};
    tallies = (Tallies){0};
    CU_ASSERT_PTR_NULL(cache_create(&model.levels[0], (CacheGeometry){2 * L1_WAY, 2, LINE}));
    CU_ASSERT_PTR_NULL(cache_create(&model.levels[1], (CacheGeometry){48 * LINE, 4, LINE}));
    CU_ASSERT_PTR_NULL(cache_create(&model.tlb, (CacheGeometry){2 * PAGE, 2, PAGE}));
}

static void touch(size_t offset, size_t bytes) { cache_model_access(&model, MIB + offset, bytes, &tallies); }

static void finish(uint64_t accesses, uint64_t first_misses, uint64_t second_misses, uint64_t tlb_misses) {
    CU_ASSERT_EQUAL(tallies.counts[TALLY_CACHE_ACCESSES], accesses);
    CU_ASSERT_EQUAL(tallies.counts[TALLY_CACHE_MISSES], first_misses);
    CU_ASSERT_EQUAL(tallies.counts[TALLY_CACHE_MISSES + 1], second_misses);
    CU_ASSERT_EQUAL(tallies.counts[TALLY_TLB_MISSES], tlb_misses);
    cache_model_destroy(&model);
}

static void sweep(unsigned rounds, size_t count, size_t stride) {
    for (unsigned round = 0; round < rounds; round++)
        for (size_t i = 0; i < count; i++)
            touch(i * stride, 8);
}

static void test_what_fits_misses_once_a_line(void) {
    start();
    sweep(10, 64, 8);
    finish(640, 8, 8, 1);
}

static void test_a_loop_too_large_for_one_level_is_served_by_the_next(void) {
    start();
    sweep(10, 48, LINE);
    finish(480, 480, 48, 1);
}

static void test_one_line_too_many_for_a_set_always_misses(void) {
    start();
    sweep(10, 5, 12 * LINE);
    finish(50, 50, 50, 1);
}

/* First in, first out would evict the line that keeps being used. */
static void test_the_least_recently_used_line_goes(void) {
    start();
    for (size_t i = 1; i <= 5; i++) {
        touch(0, 8);
        touch(i * L1_WAY, 8);
    }
    finish(10, 6, 6, 1);
}

static void test_an_access_takes_each_line_and_page_that_it_crosses(void) {
    start();
    touch(PAGE - 4, 8);
    touch(PAGE + 1, 3 * LINE);
    touch(0, 0);
    finish(6, 5, 5, 2);
}

static void test_three_pages_overflow_a_tlb_of_two(void) {
    start();
    sweep(4, 3, PAGE + LINE);
    finish(12, 3, 3, 12);
}

const CU_TestInfo cache_model_tests[] = {
    TEST(what_fits_misses_once_a_line),
    TEST(a_loop_too_large_for_one_level_is_served_by_the_next),
    TEST(one_line_too_many_for_a_set_always_misses),
    TEST(the_least_recently_used_line_goes),
    TEST(an_access_takes_each_line_and_page_that_it_crosses),
    TEST(three_pages_overflow_a_tlb_of_two),
    CU_TEST_INFO_NULL,
};
