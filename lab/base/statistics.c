/* statistics.c: see statistics.h. */
#include "lab/base/statistics.h"

#include "lab/base/scratch.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

Mean mean_of(const double *samples, size_t count) {
    if (count < 2)
        return mean_plain(count ? samples[0] : NAN);
    double mean = gsl_stats_mean(samples, 1, count);
    return (Mean){mean, gsl_stats_variance_m(samples, 1, count, mean) / count, count - 1};
}

Estimate mean_interval(Mean mean) {
    if (!isfinite(mean.variance))
        return estimate_plain(mean.value);
    double half_width = mean.variance > 0 ? gsl_cdf_tdist_Pinv(0.975, mean.freedom) * sqrt(mean.variance) : 0;
    return (Estimate){mean.value, mean.value - half_width, mean.value + half_width};
}

/* a + weight * b, for independent means, with Welch and Satterthwaite's degrees of freedom. */
static Mean add_weighted(Mean a, double weight, Mean b) {
    double added = weight * weight * b.variance, variance = a.variance + added;
    double freedom = variance > 0
                         ? 1 / (pow(a.variance / variance, 2) / a.freedom + pow(added / variance, 2) / b.freedom)
                         : a.freedom + b.freedom;
    return (Mean){a.value + weight * b.value, variance, freedom};
}

Mean mean_of_means(const Mean *means, size_t count) {
    Mean sum = count ? mean_exact(0) : mean_plain(NAN);
    for (size_t i = 0; i < count; i++)
        sum = add_weighted(sum, 1.0 / count, means[i]);
    return sum;
}

/* By the delta method. */
static Mean logarithm(Mean mean) {
    return mean.value > 0 ? (Mean){log(mean.value), mean.variance / (mean.value * mean.value), mean.freedom}
                          : mean_plain(NAN);
}

static Estimate exponential(Estimate estimate) {
    return (Estimate){exp(estimate.value), exp(estimate.low), exp(estimate.high)};
}

Estimate estimate_difference(Mean a, Mean b) { return mean_interval(add_weighted(a, -1, b)); }

Estimate estimate_ratio(Mean a, Mean b) {
    return a.value == 0 && b.value > 0 ? estimate_plain(0) : estimate_geomean_of_ratios(&a, &b, 1);
}

Estimate estimate_geomean_of_ratios(const Mean *a, const Mean *b, size_t count) {
    SCRATCH(Mean, logarithms, count);
    for (size_t i = 0; i < count; i++)
        logarithms[i] = add_weighted(logarithm(a[i]), -1, logarithm(b[i]));
    return exponential(mean_interval(mean_of_means(logarithms, count)));
}

Nanoseconds percentile(const Nanoseconds *sorted, size_t count, Quantile quantile) {
    size_t rank = (count * quantile + P100 - 1) / P100;
    return sorted[rank - 1];
}

static gint compare_times(gconstpointer a, gconstpointer b) {
    const Nanoseconds *left = a, *right = b;
    return COMPARE(*left, *right);
}

void times_sort(GArray *times) { g_array_sort(times, compare_times); }
