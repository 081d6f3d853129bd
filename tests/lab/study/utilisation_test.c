/* utilisation_test.c: MMU and BMU against a worked example, and against trying every window. */
#include "lab/study/stops.h"
#include "tests/lab/unit.h"

#include <math.h>

static void test_worked_example(void) {
    g_autoptr(GArray) paused = g_array_new(false, false, sizeof(Span));
    g_array_append_vals(paused, ((Span[]){{10, 14}, {20, 26}, {60, 62}}), 3);
    const struct {
        Nanoseconds window;
        double minimum, bounded;
    } expected[] = {{6, 0, 0},
                    {8, 1. / 4, 1. / 4},
                    {10, 2. / 5, 3. / 8},
                    {12, 1. / 2, 3. / 8},
                    {16, 3. / 8, 3. / 8},
                    {20, 1. / 2, 1. / 2},
                    {50, 4. / 5, 10. / 13},
                    {52, 10. / 13, 10. / 13},
                    {100, 22. / 25, 22. / 25}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        Utilisation found = utilisation(paused, expected[i].window, UTILISATION_FULL);
        CU_ASSERT_DOUBLE_EQUAL(found.minimum, expected[i].minimum, 1e-12);
        CU_ASSERT_DOUBLE_EQUAL(found.bounded, expected[i].bounded, 1e-12);
    }
}

enum { TICKS = 120 };

static double least_free_share(const bool *stopped, Span run, Nanoseconds window) {
    double least = 1;
    for (Nanoseconds start = run.start; start + window <= run.end; start++) {
        int free = 0;
        for (Nanoseconds tick = start; tick < start + window; tick++)
            free += !stopped[tick];
        least = fmin(least, (double)free / window);
    }
    return least;
}

/* The pauses come in any order, and may be empty, overlap, nest, or stick out of the run. */
static void test_random_pauses_match_a_search_of_every_window(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2001);
    for (int trial = 0; trial < 600; trial++) {
        Span run = {g_rand_int_range(random, 0, 20), g_rand_int_range(random, 21, TICKS - 10)};
        g_autoptr(GArray) paused = g_array_new(false, false, sizeof(Span));
        bool stopped[TICKS] = {0};
        for (int left = g_rand_int_range(random, 0, 25); left > 0; left--) {
            Span pause = {.start = g_rand_int_range(random, 0, TICKS - 10)};
            pause.end = pause.start + g_rand_int_range(random, 0, 2 + trial % 9);
            g_array_append_val(paused, pause);
            memset(stopped + pause.start, true, span_length(pause));
        }
        double free_share = 1 - (double)spans_merge(paused, run) / span_length(run), bounded = 1;
        CU_ASSERT_DOUBLE_EQUAL(free_share, least_free_share(stopped, run, span_length(run)), 1e-12);
        for (Nanoseconds window = span_length(run); window > 0; window--) {
            double minimum = least_free_share(stopped, run, window);
            bounded = fmin(bounded, minimum);
            Utilisation found = utilisation(paused, window, UTILISATION_FULL);
            CU_ASSERT_DOUBLE_EQUAL(found.minimum, minimum, 1e-12);
            CU_ASSERT_DOUBLE_EQUAL(found.bounded, bounded, 1e-12);
        }
    }
}

/* A tick is a microsecond here, so the second decade of windows starts at 10 ticks. */
static void test_the_worst_thread_matches_a_search_of_each(void) {
    enum { THREADS = 3, TICK = 1000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2004);
    const Span run = {0, TICKS};
    for (int trial = 0; trial < 100; trial++) {
        g_auto(Stops) stops = stops_begin((Span){0, TICKS * TICK});
        bool stopped[THREADS][TICKS] = {0};
        for (int left = g_rand_int_range(random, 0, 30); left > 0; left--) {
            int start = g_rand_int_range(random, 0, TICKS - 5), length = g_rand_int_range(random, 1, 5);
            int stalled = g_rand_int_range(random, -1, THREADS); /* or, for a pause, -1 */
            Span span = {start * TICK, (start + length) * TICK};
            if (stalled < 0)
                stops_add_pause(&stops, span);
            else
                stops_add_stall(&stops, stalled, span);
            for (int thread = 0; thread < THREADS; thread++)
                if (stalled < 0 || stalled == thread)
                    memset(&stopped[thread][start], true, length);
        }
        stops_finish(&stops);
        Utilisation expected = UTILISATION_FULL;
        for (int thread = 0; thread < THREADS; thread++) {
            expected.minimum = fmin(expected.minimum, least_free_share(stopped[thread], run, 10));
            for (Nanoseconds window = 10; window <= TICKS; window++)
                expected.bounded = fmin(expected.bounded, least_free_share(stopped[thread], run, window));
        }
        CU_ASSERT_DOUBLE_EQUAL(stops.worst[WINDOWS_PER_DECADE].minimum, expected.minimum, 1e-12);
        CU_ASSERT_DOUBLE_EQUAL(stops.worst[WINDOWS_PER_DECADE].bounded, expected.bounded, 1e-12);
        CU_ASSERT_TRUE(isnan(stops.worst[WINDOW_OF_1_MS].minimum));
    }
}

SUITE(utilisation, TEST(test_the_worst_thread_matches_a_search_of_each), TEST(test_worked_example),
      TEST(test_random_pauses_match_a_search_of_every_window))
