/* latency_test.c: simple and metered latency against examples worked by hand. */
#include "lab/study/latency.h"
#include "tests/lab/unit.h"

static void assert_latencies(Nanoseconds smoothing, const Nanoseconds expected[static 6]) {
    g_autoptr(GArray) requests = g_array_new(false, false, sizeof(Span));
    g_array_append_vals(requests, ((Span[]){{0, 10}, {10, 20}, {20, 60}, {60, 70}, {70, 80}, {80, 90}}), 6);
    g_autoptr(GArray) found = latencies(requests, smoothing);
    CU_ASSERT_EQUAL_FATAL(found->len, 6);
    for (size_t i = 0; i < found->len; i++)
        CU_ASSERT_EQUAL(g_array_index(found, Nanoseconds, i), expected[i]);
}

static void test_simple(void) { assert_latencies(SMOOTHING_NONE, (Nanoseconds[]){10, 10, 40, 10, 10, 10}); }

static void test_fully_smoothed(void) { assert_latencies(SMOOTHING_FULL, (Nanoseconds[]){10, 10, 40, 22, 16, 10}); }

/* The fourth request's window holds the starts 20 to 80, so it is due at 40. The fifth's holds only 60 to 80. */
static void test_smoothed_in_a_window(void) { assert_latencies(80, (Nanoseconds[]){10, 10, 40, 30, 10, 10}); }

SUITE(latency, TEST(test_simple), TEST(test_fully_smoothed), TEST(test_smoothed_in_a_window))
