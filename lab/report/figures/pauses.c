/* pauses.c: the distributions of pauses and of stalls, pooled over invocations. */
#include "lab/report/figures/figure.h"

static void plot_pauses(LineChart *chart, const Row *row) { plot_points(chart, row->pauses.steps); }
static void plot_stalls(LineChart *chart, const Row *row) { plot_points(chart, row->stalls.steps); }

static void draw_pauses(const Study *study, Gallery *gallery) {
    draw_comparisons(study, gallery, "pauses", time_axis(study, "Pause time", "ms", SCALE_LOGARITHMIC),
                     (Axis){"Pauses (cumulative %)", SCALE_PERCENT, NULL}, plot_pauses);
}

static void draw_stalls(const Study *study, Gallery *gallery) {
    draw_comparisons(study, gallery, "stalls", time_axis(study, "Stall time", "ms", SCALE_LOGARITHMIC),
                     (Axis){"Stalls (cumulative %)", SCALE_PERCENT, NULL}, plot_stalls);
}

const FigureKind pauses_figure = {
    .title = "Pauses",
    .caption =
        "The share of pauses no longer than each time, pooled over invocations. Further left is better, but many "
        "tiny pauses flatter a curve: look at where it ends. A configuration that never paused has no curve.",
    .absence = "no successful run paused",
    .draw = draw_pauses,
};

const FigureKind stalls_figure = {
    .title = "Stalls",
    .caption = "Times that a collector held up one thread while others could run, pooled over threads and invocations.",
    .draw = draw_stalls,
};
