/* statistics_test.c: the estimators against examples worked by hand. */
#include "lab/base/statistics.h"
#include "tests/lab/unit.h"

static void test_mean_has_a_t_interval(void) {
    Estimate mean = mean_interval(mean_of((double[]){100, 102, 98, 104, 96}, 5));
    CU_ASSERT_DOUBLE_EQUAL(mean.value, 100, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(mean.low, 100 - 3.9265, 1e-4);
    CU_ASSERT_DOUBLE_EQUAL(estimate_half_width(mean), 3.9265, 1e-4);
}

static void test_one_sample_has_no_interval(void) {
    Estimate mean = mean_interval(mean_of((double[]){7}, 1));
    CU_ASSERT_DOUBLE_EQUAL(mean.value, 7, 1e-9);
    CU_ASSERT_TRUE(isnan(mean.low) && isnan(mean.high));
}

static void test_percentiles_take_the_nearest_rank(void) {
    const Nanoseconds sorted[] = {1, 1, 2, 3, 4, 5, 5, 6, 9, 40};
    CU_ASSERT_EQUAL(percentile(sorted, 10, 1), 1);
    CU_ASSERT_EQUAL(percentile(sorted, 10, P50), 4);
    CU_ASSERT_EQUAL(percentile(sorted, 10, P90), 9);
    CU_ASSERT_EQUAL(percentile(sorted, 10, P95), 40);
    CU_ASSERT_EQUAL(percentile(sorted, 10, P99), 40);
    CU_ASSERT_EQUAL(percentile(sorted, 10, P100), 40);
}

static void test_ranks_do_not_suffer_from_rounding(void) {
    Nanoseconds sorted[1000];
    for (size_t i = 0; i < G_N_ELEMENTS(sorted); i++)
        sorted[i] = i + 1;
    for (unsigned per_mille = 1; per_mille <= 1000; per_mille++)
        CU_ASSERT_EQUAL(percentile(sorted, G_N_ELEMENTS(sorted), per_mille * 1000), per_mille);
}

/* The means' variances are 2 and 12, so s is 3.7417 and there are 2.6849 degrees of freedom, where t is 3.4049. */
static void test_difference_has_welchs_interval(void) {
    Mean a = mean_of((double[]){100, 102, 98, 104, 96}, 5), b = mean_of((double[]){104, 110, 116}, 3);
    Estimate difference = estimate_difference(a, b);
    CU_ASSERT_DOUBLE_EQUAL(difference.value, -10, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(estimate_half_width(difference), 3.4049 * 3.7417, 1e-2);
    CU_ASSERT_FALSE(estimate_excludes(difference, 0));
}

/* Each mean's relative variance is 2 / 100^2, so the logarithm's s is 0.02, with 8 degrees of freedom: t is 2.3060. */
static void test_ratio_has_the_interval_of_its_logarithm(void) {
    Mean a = mean_of((double[]){200, 204, 196, 208, 192}, 5), b = mean_of((double[]){100, 102, 98, 104, 96}, 5);
    Estimate ratio = estimate_ratio(a, b);
    CU_ASSERT_DOUBLE_EQUAL(ratio.value, 2, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(ratio.low, 2 * exp(-2.3060 * 0.02), 1e-4);
    CU_ASSERT_DOUBLE_EQUAL(ratio.high, 2 * exp(2.3060 * 0.02), 1e-4);
    CU_ASSERT_TRUE(estimate_excludes(ratio, 1));
}

static void test_ratios_of_constants_and_of_single_samples(void) {
    Mean three = mean_of((double[]){3, 3}, 2), six = mean_of((double[]){6, 6}, 2);
    CU_ASSERT_DOUBLE_EQUAL(estimate_ratio(three, six).high, 0.5, 1e-9);
    CU_ASSERT_FALSE(estimate_excludes(estimate_ratio(three, three), 1));
    CU_ASSERT_DOUBLE_EQUAL(estimate_ratio(three, mean_plain(6)).value, 0.5, 1e-9);
    CU_ASSERT_FALSE(estimate_excludes(estimate_ratio(three, mean_plain(6)), 1));
    CU_ASSERT_TRUE(isnan(estimate_ratio(three, mean_plain(0)).value));
}

static void test_one_failed_workload_leaves_no_geomean(void) {
    Mean times[] = {mean_plain(2), mean_plain(80), mean_plain(NAN)};
    Mean baseline[] = {mean_plain(1), mean_plain(10), mean_plain(5)};
    CU_ASSERT_DOUBLE_EQUAL(estimate_geomean_of_ratios(times, baseline, 2).value, 4, 1e-9);
    CU_ASSERT_TRUE(isnan(estimate_geomean_of_ratios(times, baseline, 3).value));
}

/* Two equal means must be called different one time in twenty, however unequal their spread and their counts. */
static void test_intervals_cover_the_truth_95_times_in_100(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    enum { TRIALS = 4000 };
    unsigned missed = 0;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        double samples[15];
        for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
            double normal = sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * M_PI * g_rand_double(random));
            samples[i] = 100 + normal * (i < 5 ? 6 : 2);
        }
        missed += estimate_excludes(estimate_ratio(mean_of(samples, 5), mean_of(samples + 5, 10)), 1);
    }
    CU_ASSERT_DOUBLE_EQUAL((double)missed / TRIALS, 0.05, 0.012);
}

SUITE(statistics, TEST(test_mean_has_a_t_interval), TEST(test_one_sample_has_no_interval),
      TEST(test_percentiles_take_the_nearest_rank), TEST(test_ranks_do_not_suffer_from_rounding),
      TEST(test_difference_has_welchs_interval), TEST(test_ratio_has_the_interval_of_its_logarithm),
      TEST(test_ratios_of_constants_and_of_single_samples), TEST(test_one_failed_workload_leaves_no_geomean),
      TEST(test_intervals_cover_the_truth_95_times_in_100))
