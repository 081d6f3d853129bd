/* statistics.h: the lab's estimators. Samples must be independent, so take one from each invocation.
 * What cannot be known is NAN, never 0, and stays NAN through every function here. */
#pragma once

#include "lab/base/units.h"

#include <math.h>

/* Negative, 0 or positive, for sorting. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* A value with its 95% confidence interval. From a single sample there is no interval: both bounds are NAN. */
typedef struct Estimate {
    double value, low, high;
} Estimate;

/* A mean, with what its interval needs, and the intervals of whatever is computed from it. */
typedef struct Mean {
    double value;
    double variance; /* of the mean, not of a sample; NAN from a single sample */
    double freedom;  /* the degrees of freedom of that variance */
} Mean;

static inline Estimate estimate_plain(double value) { return (Estimate){value, NAN, NAN}; }
static inline Mean mean_plain(double value) { return (Mean){value, NAN, NAN}; }
static inline Mean mean_exact(double value) { return (Mean){value, 0, 1}; }
static inline double estimate_half_width(Estimate estimate) { return (estimate.high - estimate.low) / 2; }

/* Whether there is an interval, and `value` lies outside it. */
static inline bool estimate_excludes(Estimate estimate, double value) {
    return estimate.low > value || estimate.high < value;
}

Mean mean_of(const double *samples, size_t count);

/* The average of independent means. */
Mean mean_of_means(const Mean *means, size_t count);

/* Student's t interval. */
Estimate mean_interval(Mean mean);

/* a - b, with Welch's interval. */
Estimate estimate_difference(Mean a, Mean b);

/* a / b, with Welch's interval for its logarithm. NAN unless a >= 0 and b > 0. */
Estimate estimate_ratio(Mean a, Mean b);

/* The geometric mean of the ratios a[i] / b[i]. Its interval is that of the measurements: it says how well these
 * workloads are known, and nothing of others. NAN if any mean is missing or not positive, so that an average is never
 * taken over fewer workloads than its neighbour. */
Estimate estimate_geomean_of_ratios(const Mean *a, const Mean *b, size_t count);

/* A share of a population in millionths, because in floating point a rank can come out one too high. */
typedef enum Quantile {
    P50 = 500000,
    P90 = 900000,
    P95 = 950000,
    P99 = 990000,
    P99_9 = 999000,
    P99_99 = 999900,
    P100 = 1000000
} Quantile;

/* The nearest-rank percentile, always one of the values. Requires: count > 0, and 0 < quantile <= P100. */
Nanoseconds percentile(const Nanoseconds *sorted, size_t count, Quantile quantile);

/* Sorts an array of Nanoseconds. */
void times_sort(GArray *times);
