/* progression.h: conditions that differ only in their heap, or only in one swept option, and so make an x axis. */
#pragma once

#include "lab/report/figures/figure.h"

typedef enum Direction { ALONG_HEAP, ALONG_SWEEP } Direction;

typedef struct Progression {
    GPtrArray *conditions; /* at least two, in order */
    GArray *ticks;         /* of Tick, one for each condition */
    Axis axis;
    const char *fixed; /* what its conditions share, if other progressions differ in it; else "" */
} Progression;

/* An array of Progression, which may be empty. */
GPtrArray *progressions_of(const Study *study, Direction direction);

/* Names the contenders that failed in any of `conditions`: in `workload`, or if that is NULL, in any. May be NULL. */
const char *gaps_remark(const Study *study, GPtrArray *conditions, const char *workload);

/* Gets a contender's row in one condition, and in the progression's first. Either may be NULL. */
typedef Estimate RowValue(const Row *row, const Row *first, MetricId metric);

/* Adds to the chart's panel a line of `value` for each contender. */
void plot_progression(LineChart *chart, const Study *study, const Progression *progression, const char *workload,
                      RowValue *value, MetricId metric);

/* Along every progression, draws a figure for each workload and one of their geometric mean, with a panel for each of
 * `metrics`, which ends with METRIC_NONE. Returns whether there was any progression. */
bool draw_progressions(const Study *study, Gallery *gallery, const char *name, Direction direction,
                       const MetricId *metrics);
