/* utilisation.c: MMU and BMU against the length of the window. */
#include "lab/report/figures/figure.h"

static void keep(const Observation *observation, Sample *sample) {
    const Recording *recording = observation->recording;
    for (size_t i = 0; i < WINDOWS && recording->shows_pauses && !recording->lost_lines; i++) {
        Utilisation found = observation->stops.worst[i];
        double window = in_milliseconds(window_length(i));
        g_array_append_vals(sample_curve(sample, "mmu"), (&(Point){window, 100 * found.minimum}), 1);
        g_array_append_vals(sample_curve(sample, "bmu"), (&(Point){window, 100 * found.bounded}), 1);
    }
}

/* A curve is 0 up to its longest stop. So a panel starts a little below the least of those, and has no curves if
 * nothing ever stopped. */
static double first_window(const Row *row) {
    double least = INFINITY;
    FOR_EACH(const Row, other, row->comparison->rows) {
        FOR_EACH(const Sample, sample, other->samples)
            if (!other->failures && sample_value(sample, METRIC_LONGEST_PAUSE) > 0)
                least = fmin(least, sample_value(sample, METRIC_LONGEST_PAUSE));
        least = fmin(least, other->pauses.count ? INFINITY : other->stalls.max);
    }
    return least / 4;
}

static void plot_minimum(LineChart *chart, const Row *row) { plot_mean_curve(chart, row, "mmu", first_window(row)); }
static void plot_bounded(LineChart *chart, const Row *row) { plot_mean_curve(chart, row, "bmu", first_window(row)); }

static void draw(const Study *study, Gallery *gallery) {
    Axis window = time_axis(study, "Window", "ms", SCALE_LOGARITHMIC);
    draw_comparisons(study, gallery, "mmu", window, (Axis){"MMU (%)", SCALE_PERCENT, NULL}, plot_minimum);
    draw_comparisons(study, gallery, "bmu", window, (Axis){"BMU (%)", SCALE_PERCENT, NULL}, plot_bounded);
}

const FigureKind utilisation_figure = {
    .title = "Mutator utilisation",
    .caption = "MMU is the least share of any window of that length in which the worst-off thread could run, counting "
               "its stalls; BMU is the least for that length or any longer. Higher is better. Lines are means over "
               "invocations, in 95% bands. Neither sees barriers, or CPU taken by concurrent work.",
    .absence = "no successful run has pauses at known times",
    .keep = keep,
    .draw = draw,
};
