/* figure.h: the kinds of figure, and what they share. To add one, write a file that defines a FigureKind, and name it
 * in FIGURE_KINDS and in local.mk. latency.c is a model for one that keeps a curve of each run. */
#pragma once

#include "lab/report/chart/bars.h"
#include "lab/report/chart/lines.h"
#include "lab/study/observation.h"
#include "lab/study/study.h"

typedef struct FigureKind {
    const char *title, *caption; /* of its section of the page */
    const char *absence;         /* what the page says if nothing was drawn; NULL to leave the section out */

    /* Optional. Sees each good run while its recording is in memory, to keep what `draw` needs with sample_curve. */
    void (*keep)(const Observation *observation, Sample *sample);
    void (*draw)(const Study *study, Gallery *gallery);
} FigureKind;

/* In the page's order. */
/* clang-format off */
#define FIGURE_KINDS(X) \
    X(time) X(overhead) X(sweep) X(pauses) X(stalls) X(utilisation) X(latency) X(timeline) X(phases) X(counters) \
    X(operations) X(misses) X(lifetimes) X(heap_map)
/* clang-format on */

#define X(name) extern const FigureKind name##_figure;
FIGURE_KINDS(X)
#undef X

/* Call every kind's `keep`, and every kind's `draw`. */
void figures_keep(const Observation *observation, Sample *sample);
void figures_draw(const Study *study, Gallery *gallery);

static inline Look look_of(const Contender *contender) { return (Look){contender->index, contender->label}; }

Axis metric_axis(const Study *study, MetricId metric, Scale scale);

/* "Pause (ms)", or "Pause (virtual ms)". */
Axis time_axis(const Study *study, const char *label, const char *unit, Scale scale);

/* "kind-part", or "kind" if `part` is empty. */
const char *figure_name(const char *kind, const char *part);

/* What tells a comparison's figures from the others'. */
const char *comparison_name(const Study *study, const Comparison *comparison);

/* Adds the points of a row that did not fail. */
typedef void RowPlotter(LineChart *chart, const Row *row);

/* Starts a panel, with a curve for each row and a word on those that failed. */
void plot_rows(LineChart *chart, const Comparison *comparison, const char *title, Axis y, RowPlotter *plot);

/* Draws such a panel for each comparison: all in one figure if they fit, and otherwise by workload. */
void draw_comparisons(const Study *study, Gallery *gallery, const char *name, Axis x, Axis y, RowPlotter *plot);

/* What is kept of a slice of a curve beside its highest point: the lowest, which is all that the eye would see of a
 * line, or its first, so that dots stay a fair sample. */
typedef enum Companion { LOWEST, FIRST } Companion;

/* Appends to `kept` at most about 500 of `points`, whose x ascends from 0 to `length`. */
void points_thin(GArray *kept, const GArray *points, double length, Companion companion);

/* Adds an array of Point. */
void plot_points(LineChart *chart, const GArray *points);

/* Adds the mean of the curves that a row's runs kept, at each point from `from_x` on where all of them have a value. */
void plot_mean_curve(LineChart *chart, const Row *row, const char *curve, double from_x);
