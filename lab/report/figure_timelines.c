/* figure_timelines.c: the heap's occupancy over one run, above its pauses. Occupancy is known only around collections
 * and at exit, so the line between those points shows the average rate of allocation. */
#include "lab/base/quote.h"
#include "lab/report/figure.h"
#include "lab/report/figures.h"

/* The trace to draw, or NULL. */
static const Trace *first_trace(const Cell *cell) { return cell_failure(cell) ? NULL : cell_run(cell, 0)->trace; }

static void add_occupancy(Figure *figure, const Trace *trace) {
    figure_point(figure, 0, 0);
    for (guint i = 0; i < trace->collections->len; i++) {
        const Collection *collection = &g_array_index(trace->collections, Collection, i);
        figure_point(figure, in_seconds(collection->start), in_mebibytes(collection->used_before));
        figure_point(figure, in_seconds(collection->start + collection->duration),
                     in_mebibytes(collection->used_after));
    }
    figure_point(figure, in_seconds(trace->end), in_mebibytes(trace->used_at_end));
}

static void add_pauses(Figure *figure, const Trace *trace) {
    for (guint i = 0; i < trace->pauses->len; i++) {
        const Pause *pause = &g_array_index(trace->pauses, Pause, i);
        figure_point(figure, in_seconds(pause->start), in_milliseconds(pause->duration));
    }
}

static void add_panel(Figure *figure, Comparison comparison, void (*add_points)(Figure *, const Trace *),
                      const char *style) {
    for (size_t i = 0; i < comparison.count; i++) {
        const Trace *trace = first_trace(&comparison.cells[i]);
        if (trace)
            add_points(figure, trace);
        figure_end_series(figure, comparison, i, style);
    }
    figure_end_panel(figure);
}

static bool draw_timeline(const Experiment *experiment, Comparison comparison, const char *folder, GError **error) {
    Nanoseconds end = 0;
    bool paused = false;
    for (size_t i = 0; i < comparison.count; i++) {
        const Trace *trace = first_trace(&comparison.cells[i]);
        if (trace) {
            end = MAX(end, trace->end);
            paused |= trace->pauses->len > 0;
        }
    }
    if (end == 0)
        return true;

    g_autofree char *workload = quote_file_name(comparison.cells->workload->name);
    g_autofree char *name = g_strdup_printf("timeline-%s-%s", workload, comparison.cells->heap_name);
    FigureLayout layout = {paused ? 2 : 1, 1, 6.9, 1.9, paused ? "linespoints" : "lines"};
    g_autoptr(Figure) figure = figure_new(name, layout, experiment);
    /* Past the end, so that rounding cannot leave the last point out of range. */
    figure_command(figure, "set xlabel 'Time (s)'; set xrange [0:%g]; set yrange [0:*]\n", 1.01 * in_seconds(end));
    figure_title(figure, comparison);
    figure_command(figure, "set ylabel 'Heap in use (MiB)'");
    add_panel(figure, comparison, add_occupancy, "lines");
    if (paused) {
        figure_command(figure, "unset title; set ylabel 'Pause time (ms)'");
        add_panel(figure, comparison, add_pauses, "points");
    }
    return figure_draw(figure, folder, error);
}

bool figure_timelines(const Results *results, const char *folder, GError **error) {
    for (size_t i = 0; i < results->comparison_count; i++)
        if (!draw_timeline(results->experiment, results_comparison(results, i), folder, error))
            return false;
    return true;
}
