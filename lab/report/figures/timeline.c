/* timeline.c: the heap's occupancy during one run of each contender, above their pauses. */
#include "lab/report/figures/figure.h"

enum { RUNS_IN_A_FIGURE = PANELS_IN_A_FIGURE - 1 };

static void keep(const Observation *observation, Sample *sample) {
    const Stops *stops = &observation->stops;
    if (!observation->first || span_length(stops->run) <= 0)
        return;
    g_autoptr(GArray) pauses = g_array_sized_new(false, false, sizeof(Point), observation->pause_count);
    for (size_t i = 0; i < observation->pause_count; i++) {
        const Pause *pause = &observation->pauses[i];
        Point point = {in_seconds(pause->start - stops->run.start), in_milliseconds(pause->duration)};
        g_array_append_val(pauses, point);
    }
    points_thin(sample_curve(sample, "pauses"), pauses, in_seconds(span_length(stops->run)), FIRST);
    points_thin(sample_curve(sample, "occupancy"), observation->occupancy, in_seconds(span_length(stops->run)), LOWEST);
}

static const GArray *kept_of(const Row *row, const char *curve) { return sample_curve(row->samples->pdata[0], curve); }

static void draw_runs(const Study *study, Gallery *gallery, const Row *const *rows, size_t count) {
    const Comparison *comparison = rows[0]->comparison;
    LineChart *chart = lines_new(time_axis(study, "Time", "s", SCALE_FROM_ZERO));
    lines_share_range(chart);
    for (size_t i = 0; i < count; i++) {
        lines_panel(chart, phrase_join(comparison->title, ": ", rows[i]->contender->label),
                    (Axis){"Heap in use (MiB)", SCALE_FROM_ZERO, NULL});
        lines_series(chart, look_of(rows[i]->contender), STROKE_TRACE);
        plot_points(chart, kept_of(rows[i], "occupancy"));
    }
    lines_panel(chart, "", time_axis(study, "Pause", "ms", SCALE_LOGARITHMIC));
    lines_remark(chart, comparison_failures(comparison));
    for (size_t i = 0; i < count; i++) {
        lines_series(chart, look_of(rows[i]->contender), STROKE_DOTS);
        plot_points(chart, kept_of(rows[i], "pauses"));
    }
    lines_end(chart, gallery, figure_name("timeline", comparison_name(study, comparison)));
}

static void draw(const Study *study, Gallery *gallery) {
    FOR_EACH(const Comparison, comparison, study->comparisons) {
        g_autoptr(GPtrArray) good = g_ptr_array_new();
        FOR_EACH(Row, row, comparison->rows)
            if (!row->failures)
                g_ptr_array_add(good, row);
        size_t figures = (good->len + RUNS_IN_A_FIGURE - 1) / RUNS_IN_A_FIGURE;
        for (size_t i = 0; i < figures; i++) {
            size_t first = good->len * i / figures, end = good->len * (i + 1) / figures;
            draw_runs(study, gallery, (const Row *const *)good->pdata + first, end - first);
        }
    }
}

const FigureKind timeline_figure = {
    .title = "Heap and pauses over time",
    .caption = "The first invocation of each configuration. Occupancy is known only around collections, so the line "
               "between them is the average rate of allocation. Past 500 pauses, the longest of each slice of "
               "the run is drawn, and one other.",
    .absence = "no successful run has events at known times",
    .keep = keep,
    .draw = draw,
};
