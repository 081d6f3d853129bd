/* lifetimes.c: how long objects live, how large they are, and how much is live as the run goes on. */
#include "lab/report/figures/figure.h"
#include "lab/study/demographics.h"

static void keep(const Observation *observation, Sample *sample) {
    const Recording *recording = observation->recording;
    if (recording->sites->len > 0)
        demographics_survival(recording, sample_curve(sample, "survival"));
    if (!observation->first || recording->censuses->len + recording->sites->len == 0)
        return;
    demographics_sizes(recording, sample_curve(sample, "sizes"));
    g_autoptr(GArray) live = g_array_new(false, false, sizeof(Point));
    Point point = {0};
    for (guint i = 0; i < recording->censuses->len; i++) {
        const Census *census = &g_array_index(recording->censuses, Census, i);
        point = (Point){in_mebibytes(census->allocated), in_mebibytes(census->live)};
        g_array_append_val(live, point);
    }
    points_thin(sample_curve(sample, "live"), live, point.x, LOWEST);
}

static void plot_survival(LineChart *chart, const Row *row) { plot_mean_curve(chart, row, "survival", 0); }
static void plot_sizes(LineChart *chart, const Row *row) {
    plot_points(chart, sample_curve(row->samples->pdata[0], "sizes"));
}

/* What is live is much the same under any collector, and such jagged lines would hide each other: a workload has one.
 * Traces that come by themselves may be of any programs, so each has its own. */
static void draw_live_sizes(const Study *study, Gallery *gallery) {
    LineChart *chart = lines_new((Axis){"Allocated (MiB)", SCALE_FROM_ZERO, NULL});
    const char *drawn = "";
    FOR_EACH(const Row, row, study->rows) {
        const GArray *live = sample_curve(row->samples->pdata[0], "live");
        if (row->failures || live->len == 0 || (*drawn && row->comparison->workload == drawn))
            continue;
        drawn = row->comparison->workload;
        lines_panel(chart, row->comparison->title, (Axis){"Live size (MiB)", SCALE_FROM_ZERO, NULL});
        lines_series(chart, look_of(row->contender), STROKE_TRACE);
        lines_point(chart, 0, estimate_plain(0));
        plot_points(chart, live);
    }
    lines_end(chart, gallery, "live-size");
}

static void draw(const Study *study, Gallery *gallery) {
    draw_comparisons(study, gallery, "survival", (Axis){"Age (MiB allocated)", SCALE_LOGARITHMIC, NULL},
                     (Axis){"Bytes still alive (%)", SCALE_FROM_ZERO, NULL}, plot_survival);
    draw_live_sizes(study, gallery);
    draw_comparisons(study, gallery, "object-sizes", (Axis){"Object size (bytes)", SCALE_LOGARITHMIC, NULL},
                     (Axis){"Objects (cumulative %)", SCALE_PERCENT, NULL}, plot_sizes);
}

const FigureKind lifetimes_figure = {
    .title = "Lifetimes",
    .caption =
        "Over the whole run, and not one iteration. Age is the bytes allocated since an object was made, and is "
        "known only to the allocation between two censuses, so the survival curve starts there. What is alive at "
        "the exit outlives every age. Survival is a mean, in a 95% band; the others are of the first invocation.",
    .keep = keep,
    .draw = draw,
};
