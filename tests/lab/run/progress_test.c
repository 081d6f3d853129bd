/* progress_test.c: the estimate of the time left. */
#include "lab/run/progress.h"
#include "tests/lab/unit.h"

static void each_cell_is_expected_to_take_its_own_time_or_else_the_mean(void) {
    g_autoptr(Progress) progress = progress_new(3);
    for (size_t i = 0; i < 9; i++)
        progress_expect(progress, i % 3);
    CU_ASSERT_EQUAL(progress_time_left(progress), -1);
    progress_count(progress, 0, 10);
    progress_count(progress, 1, 30);
    CU_ASSERT_EQUAL(progress_time_left(progress), 2 * 10 + 2 * 30 + 3 * 20);
}

static void long_times_are_rounded(void) {
    const Nanoseconds second = 1000000000;
    assert_made(progress_format_time(45 * second), "45 s");
    assert_made(progress_format_time(700 * second), "12 min");
    assert_made(progress_format_time(11100 * second), "3 h 05 min");
}

SUITE(progress, TEST(each_cell_is_expected_to_take_its_own_time_or_else_the_mean), TEST(long_times_are_rounded))
