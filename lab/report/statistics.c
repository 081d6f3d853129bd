/* statistics.c: see statistics.h. */
#include "lab/report/statistics.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

Estimate estimate_mean(const double *samples, size_t count) {
    double mean = gsl_stats_mean(samples, 1, count), half_width = NAN;
    if (count > 1)
        half_width = gsl_cdf_tdist_Pinv(0.975, count - 1) * gsl_stats_sd_m(samples, 1, count, mean) / sqrt(count);
    return (Estimate){mean, mean - half_width, mean + half_width};
}

Estimate estimate_geomean(const double *ratios, size_t count) {
    double *logarithms = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        logarithms[i] = log(ratios[i]);
    Estimate mean = estimate_mean(logarithms, count);
    g_free(logarithms);
    return (Estimate){exp(mean.value), exp(mean.low), exp(mean.high)};
}

Nanoseconds percentile(const Nanoseconds *sorted, size_t count, unsigned per_mille) {
    size_t rank = (count * per_mille + 999) / 1000;
    return sorted[rank - 1];
}
