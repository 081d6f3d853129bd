/* statistics_test.c: the estimators against examples worked by hand. */
#include "lab/report/statistics.h"
#include "tests/lab/unit.h"

#include <math.h>

static void test_mean_has_a_t_interval(void) {
    Estimate mean = estimate_mean((double[]){100, 102, 98, 104, 96}, 5);
    CU_ASSERT_DOUBLE_EQUAL(mean.value, 100, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(mean.low, 100 - 3.9265, 1e-4);
    CU_ASSERT_DOUBLE_EQUAL(estimate_half_width(mean), 3.9265, 1e-4);
}

static void test_one_sample_has_no_interval(void) {
    Estimate mean = estimate_mean((double[]){7}, 1);
    CU_ASSERT_DOUBLE_EQUAL(mean.value, 7, 1e-9);
    CU_ASSERT_TRUE(isnan(mean.low) && isnan(mean.high));
}

/* The logarithms to base 2 are 0, 1 and 2: their mean is 1, s is 1, and t is 4.3027. */
static void test_geomean_has_the_interval_of_the_logarithms(void) {
    Estimate geomean = estimate_geomean((double[]){1, 2, 4}, 3);
    CU_ASSERT_DOUBLE_EQUAL(geomean.value, 2, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(log2(geomean.low), 1 - 4.3027 / sqrt(3), 1e-4);
    CU_ASSERT_DOUBLE_EQUAL(log2(geomean.high), 1 + 4.3027 / sqrt(3), 1e-4);
}

static void test_percentiles_take_the_nearest_rank(void) {
    const Nanoseconds sorted[] = {1, 1, 2, 3, 4, 5, 5, 6, 9, 40};
    CU_ASSERT_EQUAL(percentile(sorted, 10, 1), 1);
    CU_ASSERT_EQUAL(percentile(sorted, 10, 500), 4);
    CU_ASSERT_EQUAL(percentile(sorted, 10, 900), 9);
    CU_ASSERT_EQUAL(percentile(sorted, 10, 950), 40);
    CU_ASSERT_EQUAL(percentile(sorted, 10, 990), 40);
    CU_ASSERT_EQUAL(percentile(sorted, 10, 1000), 40);
}

static void test_ranks_do_not_suffer_from_rounding(void) {
    Nanoseconds sorted[1000];
    for (size_t i = 0; i < G_N_ELEMENTS(sorted); i++)
        sorted[i] = i + 1;
    for (unsigned per_mille = 1; per_mille <= 1000; per_mille++)
        CU_ASSERT_EQUAL(percentile(sorted, G_N_ELEMENTS(sorted), per_mille), per_mille);
}

SUITE(statistics, TEST(test_mean_has_a_t_interval), TEST(test_one_sample_has_no_interval),
      TEST(test_geomean_has_the_interval_of_the_logarithms), TEST(test_percentiles_take_the_nearest_rank),
      TEST(test_ranks_do_not_suffer_from_rounding))
