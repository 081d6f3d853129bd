/* metrics.h: the numbers that summarise a cell. To add one, add it here and to the table in metrics.c. */
#pragma once

#include "lab/report/results.h"
#include "lab/report/statistics.h"

typedef enum Metric {
    /* Means over the invocations, with intervals. */
    METRIC_TIME,
    METRIC_PAUSES,
    METRIC_PAUSED,
    METRIC_TIME_TO_SAFEPOINT,
    METRIC_COPIED,
    METRIC_PROMOTED,
    /* Percentiles of the pauses of all invocations, pooled. These have no intervals. */
    METRIC_PAUSE_P50,
    METRIC_PAUSE_P95,
    METRIC_PAUSE_P99,
    METRIC_PAUSE_MAX,
    METRIC_COUNT
} Metric;

/* Its column in summary.csv, which ends with its unit. */
const char *metric_name(Metric metric);

bool metric_has_interval(Metric metric);

/* What cannot be known is NAN, never 0: everything about a failed cell, and the percentiles of no pauses. */
void metrics_measure(const Cell *cell, Estimate values[static METRIC_COUNT]);
