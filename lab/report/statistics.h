/* statistics.h: the lab's estimators. Samples must be independent, so take one from each invocation. */
#pragma once

#include "lab/base/units.h"

/* A value with its 95% confidence interval. From a single sample there is no interval: both bounds are NAN. */
typedef struct Estimate {
    double value, low, high;
} Estimate;

/* The mean, with Student's t interval. Requires: count > 0. */
Estimate estimate_mean(const double *samples, size_t count);

/* The geometric mean, with the t interval of the logarithms. Requires: count > 0, and every ratio is positive. */
Estimate estimate_geomean(const double *ratios, size_t count);

static inline double estimate_half_width(Estimate estimate) { return (estimate.high - estimate.low) / 2; }

/* The nearest-rank percentile, always one of the values. It is asked for in thousandths (p99.9 is 999), because in
 * floating point the rank can come out one too high. Requires: count > 0, and 0 < per_mille <= 1000. */
Nanoseconds percentile(const Nanoseconds *sorted, size_t count, unsigned per_mille);
