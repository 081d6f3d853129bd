/* lines.h: a chart of panels, one above another, that share an x axis and a key. It picks ranges and ticks, leaves out
 * panels that have no points, and goes on in further figures if it is taller than a page. A linear axis on which a
 * few large measurements would flatten the rest becomes logarithmic.
 *
 *     LineChart *chart = lines_new((Axis){"Time (s)"});
 *     lines_panel(chart, "h2", (Axis){"Heap (MiB)", SCALE_FROM_ZERO});
 *     lines_series(chart, look, STROKE_CURVE);
 *     lines_point(chart, 1.5, estimate);
 *     lines_end(chart, gallery, "heap");
 *
 * The chart keeps the strings and ticks that it is given. */
#pragma once

#include "lab/report/chart/axis.h"
#include "lab/report/chart/script.h"

typedef enum Stroke {
    STROKE_MEASURED, /* a few points, each with a marker and error bars, joined */
    STROKE_CURVE,    /* many points: a line with a few markers, in a band if it has intervals */
    STROKE_TRACE,    /* a thin line */
    STROKE_DOTS,     /* small markers */
} Stroke;

enum { PANELS_IN_A_FIGURE = 4 };

typedef struct LineChart LineChart;

LineChart *lines_new(Axis x);

/* Starts a panel. `title` may be empty. One that repeats the panel above is left out, and so is its remark. */
void lines_panel(LineChart *chart, const char *title, Axis y);

/* Gives all panels whose y axes have the same label the same range. */
void lines_share_range(LineChart *chart);

/* Puts a few lines under the panel's title, such as what failed. NULL puts none. */
void lines_remark(LineChart *chart, const char *remark);

void lines_series(LineChart *chart, Look look, Stroke stroke);

/* Adds to the series. A point that is NAN, or has no place on a logarithmic axis, leaves a gap in the line. */
void lines_estimates(LineChart *chart, Estimate x, Estimate y);

static inline void lines_point(LineChart *chart, double x, Estimate y) { lines_estimates(chart, estimate_plain(x), y); }

/* On a logarithmic axis its interval is that of its logarithm, which never reaches 0. */
void lines_mean(LineChart *chart, double x, Mean y);

/* Adds the chart to the gallery, unless it is empty, and frees it. */
void lines_end(LineChart *chart, Gallery *gallery, const char *name);
