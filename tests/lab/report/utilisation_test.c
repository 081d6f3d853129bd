/* utilisation_test.c: MMU and BMU against a worked example, and against trying every window. */
#include "lab/report/utilisation.h"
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
        Utilisation found = utilisation(paused, (Span){0, 100}, expected[i].window);
        CU_ASSERT_DOUBLE_EQUAL(found.minimum, expected[i].minimum, 1e-12);
        CU_ASSERT_DOUBLE_EQUAL(found.bounded, expected[i].bounded, 1e-12);
    }
    CU_ASSERT_TRUE(isnan(utilisation(paused, (Span){0, 100}, 101).minimum));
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
            Utilisation found = utilisation(paused, run, window);
            CU_ASSERT_DOUBLE_EQUAL(found.minimum, minimum, 1e-12);
            CU_ASSERT_DOUBLE_EQUAL(found.bounded, bounded, 1e-12);
        }
    }
}

SUITE(utilisation, TEST(test_worked_example), TEST(test_random_pauses_match_a_search_of_every_window))
