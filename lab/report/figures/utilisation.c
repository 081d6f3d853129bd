/* utilisation.c: MMU and BMU against the length of the window. */
#include "lab/report/figures/figure.h"

/* Windows run from 1 us to a day. Every point is exact; a very long run gets fewer of them, to bound the work. */
enum { PER_DECADE = 12, WINDOWS = 11 * PER_DECADE, FULL_DETAIL_EFFORT = 500000 };

static Nanoseconds window_at(size_t step) { return llround(1000 * exp10((double)step / PER_DECADE)); }

static void keep(const Observation *observation, Sample *sample) {
    const Stops *stops = &observation->stops;
    size_t effort = stops_effort(stops) / FULL_DETAIL_EFFORT, count = 0;
    size_t stride = effort == 0 ? 1 : effort <= 2 ? 3 : effort <= 5 ? 6 : PER_DECADE;
    Nanoseconds windows[WINDOWS];
    for (size_t step = 0; step < WINDOWS && window_at(step) <= span_length(stops->run); step += stride)
        windows[count++] = window_at(step);
    Utilisation worst[WINDOWS];
    stops_utilisation(stops, windows, count, worst);
    for (size_t step = 0; step < count * stride; step++) {
        Utilisation found = step % stride ? (Utilisation){NAN, NAN} : worst[step / stride];
        double window = in_milliseconds(window_at(step));
        g_array_append_vals(sample_curve(sample, "mmu"), (&(Point){window, 100 * found.minimum}), 1);
        g_array_append_vals(sample_curve(sample, "bmu"), (&(Point){window, 100 * found.bounded}), 1);
    }
}

/* A curve is 0 up to its longest stop. So a panel starts a little below the least of those, and has no curves if
 * nothing ever stopped. */
static double first_window(const Row *row) {
    double least = INFINITY;
    FOR_EACH(const Row, other, row->comparison->rows)
        least = fmin(least, fmax(other->pauses.max, other->stalls.max));
    return least / 4;
}

static void plot_minimum(LineChart *chart, const Row *row) { plot_mean_curve(chart, row, "mmu", first_window(row)); }
static void plot_bounded(LineChart *chart, const Row *row) { plot_mean_curve(chart, row, "bmu", first_window(row)); }

static void draw(const Study *study, Gallery *gallery) {
    Axis window = {"Window (ms)", SCALE_LOGARITHMIC, NULL};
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
