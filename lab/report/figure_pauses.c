/* figure_pauses.c: the distribution of pause times, pooled over invocations, on one logarithmic axis for all panels. */
#include "lab/report/figure.h"
#include "lab/report/figures.h"

#include <math.h>

enum { MOST_COLUMNS = 3 }; /* a page's width */

/* A pause too short for the clock still needs a place on a logarithmic axis. */
static double pause_at(const GArray *sorted, size_t index) {
    return in_milliseconds(MAX(1, g_array_index(sorted, Nanoseconds, index)));
}

/* Widens [shortest, longest] to hold the comparison's pauses, and returns whether it has any. */
static bool measure_range(Comparison comparison, double *shortest, double *longest) {
    bool any = false;
    for (size_t i = 0; i < comparison.count; i++) {
        g_autoptr(GArray) sorted = cell_pooled_pauses(&comparison.cells[i]);
        if (sorted->len == 0)
            continue;
        *shortest = fmin(*shortest, pause_at(sorted, 0));
        *longest = fmax(*longest, pause_at(sorted, sorted->len - 1));
        any = true;
    }
    return any;
}

static void add_panel(Figure *figure, Comparison comparison) {
    figure_title(figure, comparison);
    for (size_t i = 0; i < comparison.count; i++) {
        g_autoptr(GArray) sorted = cell_pooled_pauses(&comparison.cells[i]);
        for (size_t j = 0; j < sorted->len; j++) { /* gnuplot's own `steps` would restart the dashes at each */
            figure_point(figure, pause_at(sorted, j), 100.0 * j / sorted->len);
            figure_point(figure, pause_at(sorted, j), 100.0 * (j + 1) / sorted->len);
        }
        figure_end_series(figure, comparison, i, "lines");
    }
    figure_end_panel(figure);
}

bool figure_pauses(const Results *results, const char *folder, bool *drawn, GError **error) {
    g_autoptr(GArray) panels = g_array_new(false, false, sizeof(Comparison));
    double shortest = INFINITY, longest = 0;
    for (size_t i = 0; i < results->comparison_count; i++) {
        Comparison comparison = results_comparison(results, i);
        if (measure_range(comparison, &shortest, &longest))
            g_array_append_val(panels, comparison);
    }
    *drawn = panels->len > 0;
    if (!*drawn)
        return true;

    size_t rows = (panels->len + MOST_COLUMNS - 1) / MOST_COLUMNS, columns = (panels->len + rows - 1) / rows;
    FigureLayout layout = {rows, columns, columns < MOST_COLUMNS ? 3.3 : 2.3, 2.1, "lines"};
    g_autoptr(Figure) figure = figure_new(PAUSE_FIGURE, layout, results->experiment);
    figure_command(figure, "set xlabel 'Pause time (ms)'; set logscale x; set format x '%%g'");
    figure_command(figure, "set xrange [%g:%g]", exp10(ceil(log10(shortest)) - 1), exp10(floor(log10(longest)) + 1));
    figure_command(figure, "set ylabel 'Pauses (cumulative %%)'; set yrange [0:102]; set ytics 0, 25, 100\n");
    for (guint i = 0; i < panels->len; i++)
        add_panel(figure, g_array_index(panels, Comparison, i));
    return figure_draw(figure, folder, error);
}
