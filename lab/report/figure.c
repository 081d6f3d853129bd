/* figure.c: see figure.h. */
#include "lab/report/figure.h"

#include "lab/base/files.h"
#include "lab/base/process.h"
#include "lab/base/quote.h"

#include <math.h>

enum { PNG_DOTS_PER_INCH = 200, GNUPLOT_TIMEOUT_SECONDS = 600 };

/* In inches, at the size of the font. */
static const double character_width = 0.07, key_sample_width = 0.6, key_row_height = 0.16;

/* Okabe and Ito's palette, for colour-blind readers. Dashes and point shapes tell series apart in greyscale, and
 * their periods have no common factor with the palette's, so that looks do not repeat when colours do. */
static const char *const colours[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000", "#E69F00", "#56B4E9"};
static const char *const dashes[] = {"solid", "(10, 6)", "(2, 6)", "(18, 6, 2, 6)", "(24, 8)"};
static const int point_types[] = {6, 2, 8, 4, 1, 10};

struct Figure {
    char *name;
    FigureLayout layout;
    const GPtrArray *collectors;
    size_t key_rows;
    double width, height; /* in inches */

    GString *script, *data;
    GString *points; /* of the series being built */
    GString *plot;   /* the plot command of the panel being built */
    bool *in_key;    /* for each collector: it has been drawn */
    size_t series_count, panel_count;
};

bool figure_check_gnuplot(GError **error) {
    g_autofree char *gnuplot = g_find_program_in_path("gnuplot");
    return gnuplot || fail(error, "gnuplot is missing: install the Debian package gnuplot-nox");
}

void figure_command(Figure *figure, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append(figure->script, "    ");
    g_string_append_vprintf(figure->script, format, arguments);
    g_string_append_c(figure->script, '\n');
    va_end(arguments);
}

static size_t count_key_rows(const GPtrArray *collectors, double width) {
    size_t longest = 0;
    for (guint i = 0; i < collectors->len; i++)
        longest = MAX(longest, strlen(g_ptr_array_index(collectors, i)));
    double columns = fmax(1, floor(width / (key_sample_width + longest * character_width)));
    return ceil(collectors->len / columns);
}

/* Opens the loop over output formats, whose body is the rest of the script. */
static void begin_script(Figure *figure) {
    g_string_append_printf(
        figure->script,
        "# To redraw after editing, run `gnuplot %1$s.gp` in this folder.\n"
        "name = '%1$s'; data = name . '.dat'\n"
        "width = %2$.2f; height = %3$.2f # inches\n"
        "dpi = %4$d\n"
        "set encoding utf8\n"
        "do for [format in 'pdf png'] {\n"
        "    if (format eq 'pdf') {\n"
        "        set terminal pdfcairo noenhanced font 'sans,8' fontscale 0.75 linewidth 1.5 size width, height\n"
        "    } else {\n"
        "        set terminal pngcairo noenhanced font 'sans,8' fontscale dpi / 96.0 linewidth dpi / 96.0 \\\n"
        "            pointscale dpi / 96.0 size width * dpi, height * dpi\n"
        "    }\n",
        figure->name, figure->width, figure->height, PNG_DOTS_PER_INCH);
    figure_command(figure, "set output name . '.' . format");
    figure_command(figure, "reset; set multiplot");
    figure_command(figure, "set border 3; set tics nomirror out scale 0.6; set grid linetype 1 linecolor '#E4E4E4'");
    figure_command(figure, "set lmargin 8; set rmargin 2.5; set ylabel offset 0.5, 0; set xlabel offset 0, 0.3");
    for (guint i = 0; i < figure->collectors->len; i++)
        figure_command(figure, "set style line %u linecolor '%s' linewidth 1.3 dashtype %s pointtype %d pointsize 0.5",
                       i + 1, colours[i % G_N_ELEMENTS(colours)], dashes[i % G_N_ELEMENTS(dashes)],
                       point_types[i % G_N_ELEMENTS(point_types)]);
}

Figure *figure_new(const char *name, FigureLayout layout, const Experiment *experiment) {
    double width = layout.columns * layout.panel_width;
    size_t key_rows = count_key_rows(experiment->collectors, width);
    Figure *figure = g_new(Figure, 1);
    *figure = (Figure){.name = g_strdup(name),
                       .layout = layout,
                       .collectors = experiment->collectors,
                       .key_rows = key_rows,
                       .width = width,
                       .height = layout.rows * layout.panel_height + (key_rows + 0.5) * key_row_height,
                       .script = g_string_new(NULL),
                       .data = g_string_new(NULL),
                       .points = g_string_new(NULL),
                       .plot = g_string_new(NULL),
                       .in_key = g_new0(bool, experiment->collectors->len)};
    begin_script(figure);
    return figure;
}

/* `text` as a gnuplot string that fits a panel. It keeps the end, where class names differ and the heap is given. */
static char *quote_to_fit(const Figure *figure, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    glong excess = g_utf8_strlen(valid, -1) - (glong)((figure->layout.panel_width - 0.4) / character_width);
    g_autofree char *fitted = excess > 0 ? g_strconcat("…", g_utf8_offset_to_pointer(valid, excess + 1), NULL) : NULL;
    return quote_gnuplot(fitted ?: valid);
}

void figure_title(Figure *figure, Comparison comparison) {
    const Cell *first = &comparison.cells[0];
    g_autofree char *title = g_strdup_printf("%s, %s heap", first->workload->name, first->heap_name);
    g_autoptr(GString) failed = g_string_new(NULL);
    for (size_t i = 0; i < comparison.count; i++)
        if (cell_failure(&comparison.cells[i]))
            g_string_append_printf(failed, "%s%s", failed->len ? ", " : "", comparison.cells[i].collector);

    g_autofree char *quoted_title = quote_to_fit(figure, title);
    if (failed->len == 0) {
        figure_command(figure, "set title %s offset 0, -0.5", quoted_title);
        return;
    }
    g_autofree char *quoted_failed = quote_to_fit(figure, g_string_append(failed, " failed")->str);
    figure_command(figure, "set title %s . \"\\n\" . %s offset 0, -0.5", quoted_title, quoted_failed);
}

void figure_point(Figure *figure, double x, double y) { g_string_append_printf(figure->points, "%.9g %.9g\n", x, y); }

void figure_end_series(Figure *figure, Comparison comparison, size_t index, const char *style) {
    if (figure->points->len == 0)
        return;
    const Cell *cell = &comparison.cells[index];
    g_autofree char *workload = quote_gnuplot(cell->workload->name), *collector = quote_gnuplot(cell->collector);
    g_string_append_printf(figure->data, "# index %zu: %s %s %s\n%s\n\n", figure->series_count, workload, collector,
                           cell->heap_name, figure->points->str);
    g_string_append_printf(figure->plot, "%sdata index %zu with %s linestyle %zu notitle",
                           figure->plot->len ? ", \\\n         " : "", figure->series_count, style, index + 1);
    g_string_truncate(figure->points, 0);
    figure->in_key[index] = true;
    figure->series_count++;
}

void figure_end_panel(Figure *figure) {
    size_t row = figure->panel_count / figure->layout.columns, column = figure->panel_count % figure->layout.columns;
    double width = figure->layout.panel_width / figure->width, height = figure->layout.panel_height / figure->height;
    figure_command(figure, "set origin %.4f, %.4f; set size %.4f, %.4f", column * width, 1 - (row + 1) * height, width,
                   height);
    figure_command(figure, "plot %s\n", figure->plot->str);
    g_string_truncate(figure->plot, 0);
    figure->panel_count++;
}

/* The key is an empty plot over the whole figure, so that it never covers data. */
static void end_script(Figure *figure) {
    figure_command(figure,
                   "unset title; unset xlabel; unset ylabel; unset tics; unset grid; unset border; unset logscale");
    figure_command(figure, "set origin 0, 0; set size 1, 1; set margins 0, 0, 0, 0");
    figure_command(figure, "set key bottom center vertical maxrows %zu Left reverse samplen 3", figure->key_rows);
    figure_command(figure, "plot [0:1] [0:1] \\");
    for (guint i = 0; i < figure->collectors->len; i++) {
        g_autofree char *name = quote_gnuplot(g_ptr_array_index(figure->collectors, i));
        if (figure->in_key[i])
            figure_command(figure, "     keyentry with %s linestyle %u title %s, \\", figure->layout.key_style, i + 1,
                           name);
    }
    figure_command(figure, "     -1 notitle");
    figure_command(figure, "unset multiplot; unset output");
    g_string_append(figure->script, "}\n");
}

bool figure_draw(Figure *figure, const char *folder, GError **error) {
    end_script(figure);
    g_autofree char *data = g_strconcat(figure->name, ".dat", NULL), *script = g_strconcat(figure->name, ".gp", NULL);
    ProcessRequest gnuplot = {.arguments = (char *[]){"gnuplot", "--default-settings", script, NULL},
                              .directory = folder,
                              .timeout_seconds = GNUPLOT_TIMEOUT_SECONDS};
    ProcessResult result;
    return make_folder(folder, error) && write_file(folder, data, figure->data->str, error) &&
           write_file(folder, script, figure->script->str, error) && process_run(&gnuplot, &result, error) &&
           (process_succeeded(&result) || fail(error, "gnuplot could not draw %s/%s", folder, script));
}

void figure_free(Figure *figure) {
    g_free(figure->name);
    g_string_free(figure->script, true);
    g_string_free(figure->data, true);
    g_string_free(figure->points, true);
    g_string_free(figure->plot, true);
    g_free(figure->in_key);
    g_free(figure);
}
