/* distribution.h: what is kept of any number of durations, in a few kilobytes. */
#pragma once

#include "lab/base/statistics.h"

typedef struct Point {
    double x, y;
} Point;

/* In milliseconds. With a count of 0, the percentiles are NAN. */
typedef struct Distribution {
    size_t count;
    double p50, p95, p99, max; /* exact */
    GArray *steps;             /* of Point: the cumulative percentage, thinned only where no eye could tell */
} Distribution;

/* Sorts `durations`, an array of Nanoseconds. */
Distribution distribution_of(GArray *durations);

void distribution_clear(Distribution *distribution);
