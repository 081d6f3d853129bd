/* latency.c: request latency against percentile, on an axis of 1 / (1 - p) that spreads out the tail. */
#include "lab/report/figures/figure.h"

enum { PER_DECADE = 8, DECADES = 6 };

static const char *const curves[LATENCY_KINDS] = {"simple", "metered", "metered_full"};

/* The curve starts near the median, and goes as far as the requests do: p99.9 needs a thousand. */
static void keep(const Observation *observation, Sample *sample) {
    for (LatencyKind kind = 0; kind < LATENCY_KINDS; kind++) {
        const GArray *sorted = observation->latencies[kind];
        for (int step = 2; sorted && step <= DECADES * PER_DECADE; step++) {
            double rarity = exp10((double)step / PER_DECADE);
            if (rarity > sorted->len)
                break;
            Quantile quantile = P100 - lround(P100 / rarity);
            Point point = {rarity, in_milliseconds(percentile((Nanoseconds *)sorted->data, sorted->len, quantile))};
            g_array_append_val(sample_curve(sample, curves[kind]), point);
        }
    }
}

static void plot_simple(LineChart *chart, const Row *row) { plot_mean_curve(chart, row, curves[LATENCY_SIMPLE], 0); }
static void plot_metered(LineChart *chart, const Row *row) { plot_mean_curve(chart, row, curves[LATENCY_METERED], 0); }
static void plot_full(LineChart *chart, const Row *row) {
    plot_mean_curve(chart, row, curves[LATENCY_METERED_FULL], 0);
}

static void draw(const Study *study, Gallery *gallery) {
    static const Tick percentiles[] = {{2, "50"},      {10, "90"},      {100, "99"},     {1e3, "99.9"},
                                       {1e4, "99.99"}, {1e5, "99.999"}, {1e6, "99.9999"}};
    g_autoptr(GArray) ticks = g_array_new(false, false, sizeof(Tick));
    g_array_append_vals(ticks, percentiles, G_N_ELEMENTS(percentiles));
    Axis y = time_axis(study, "Latency", "ms", SCALE_LOGARITHMIC);
    FOR_EACH(const Comparison, comparison, study->comparisons) {
        LineChart *chart = lines_new((Axis){"Percentile of requests", SCALE_LOGARITHMIC, ticks});
        lines_share_range(chart);
        plot_rows(chart, comparison, phrase("%s: simple", comparison->title), y, plot_simple);
        plot_rows(chart, comparison, "Metered, smoothed over 100 ms", y, plot_metered);
        lines_remark(chart, NULL); /* the first panel says what failed */
        plot_rows(chart, comparison, "Metered, fully smoothed", y, plot_full);
        lines_remark(chart, NULL);
        lines_end(chart, gallery, figure_name("latency", comparison_name(study, comparison)));
    }
}

const FigureKind latency_figure = {
    .title = "Request latency",
    .caption = "Simple latency is a request's end less its start. Metered latency counts from when it would have come "
               "had arrivals been even, so a pause also delays the requests queued behind it. Lines are means of each "
               "invocation's percentiles, in 95% bands.",
    .absence = "no successful run recorded requests",
    .keep = keep,
    .draw = draw,
};
