/* contention_test.c: what is blamed on others, from readings that are made up. Times are in seconds. */
#include "lab/base/clock.h"
#include "lab/base/contention.h"
#include "tests/lab/unit.h"

#include <math.h>

#define S(seconds) llround((seconds)*NANOSECONDS_PER_SECOND)
#define READING(time, cpu, seen_cpu, seen_wait, busy, steal) \
    { S(time), S(cpu), S(seen_cpu), S(seen_wait), S(busy), S(steal) }

static Contention between(double from, double to, ContentionReading middle, ContentionReading last) {
    g_autoptr(GArray) readings = g_array_new(false, false, sizeof(ContentionReading));
    g_array_append_vals(readings, ((ContentionReading[]){{0}, middle, last}), 3);
    return contention_between(readings, S(from), S(to));
}

static Contention of_run(ContentionReading last) { return between(0, 10, last, last); }

static bool is_about(Nanoseconds time, double seconds) { return fabs(in_seconds(time) - seconds) < 0.02; }

static void threads_that_wait_for_each_other_lose_nothing(void) {
    Contention crowded = of_run((ContentionReading)READING(10, 20, 20, 60, 20, 0));
    CU_ASSERT_TRUE(crowded.run_queue == S(60) && crowded.lost == 0);
}

static void others_on_spare_processors_take_nothing(void) {
    CU_ASSERT_EQUAL(of_run((ContentionReading)READING(10, 10, 10, 0, 300, 0)).lost, 0);
}

static void waiting_behind_others_is_lost(void) {
    CU_ASSERT_EQUAL(of_run((ContentionReading)READING(10, 6, 6, 4, 20, 0)).lost, S(4));
    CU_ASSERT_TRUE(is_about(of_run((ContentionReading)READING(10, 17, 17, 60, 20, 0)).lost, 3));
}

static void steal_time_is_shared_with_others(void) {
    Contention alone = of_run((ContentionReading)READING(10, 8, 8, 0, 8, 2));
    CU_ASSERT_TRUE(alone.steal == S(2) && alone.lost == S(2));
    CU_ASSERT_TRUE(is_about(of_run((ContentionReading)READING(10, 8, 8, 0, 32, 4)).lost, 1));
}

static void threads_that_no_reading_saw_wait_as_the_rest_do(void) {
    CU_ASSERT_EQUAL(of_run((ContentionReading)READING(10, 6, 2, 1, 20, 0)).run_queue, S(3));
}

static void only_the_span_counts(void) {
    ContentionReading busy_start = READING(4, 2, 2, 2, 8, 0), quiet_end = READING(10, 8, 8, 2, 14, 0);
    CU_ASSERT_EQUAL(between(5, 9, busy_start, quiet_end).lost, 0);
    CU_ASSERT_EQUAL(between(2, 9, busy_start, quiet_end).lost, S(1));
}

static void what_the_kernel_does_not_say_is_unknown(void) {
    Contention unseen = of_run((ContentionReading)READING(10, 6, 0, 0, 20, 0));
    CU_ASSERT_TRUE(unseen.run_queue == -1 && unseen.lost == -1 && unseen.steal == 0);
}

SUITE(contention, TEST(threads_that_wait_for_each_other_lose_nothing), TEST(others_on_spare_processors_take_nothing),
      TEST(waiting_behind_others_is_lost), TEST(steal_time_is_shared_with_others),
      TEST(threads_that_no_reading_saw_wait_as_the_rest_do), TEST(only_the_span_counts),
      TEST(what_the_kernel_does_not_say_is_unknown))
