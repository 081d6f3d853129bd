/* script.c: see script.h. */
#include "lab/report/chart/script.h"

/* Okabe and Ito's palette for colour-blind readers, five of Tol's, and six that fill the gaps between those. The counts
 * of colours, dashes and markers have no common factor, so that no two of the three repeat together. */
static const char *const colours[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000", "#E69F00",
                                      "#56B4E9", "#882255", "#999933", "#332288", "#888888", "#44AA99",
                                      "#9B4DFF", "#E4002B", "#7A4A12", "#62C400", "#F01FB0", "#0B4F3A"};
static const char *const dashes[] = {"solid", "(12, 8)", "(2, 6)", "(18, 7, 2, 7)", "(28, 8)"};
static const int markers[] = {7, 4, 9, 12, 2, 11, 6, 5, 8, 13, 1, 10, 3};

static const double key_sample_width = 0.42, key_margin = 0.05;

const char *look_colour(Look look) { return colours[look.number % G_N_ELEMENTS(colours)]; }

const char *look_definition(Look look) {
    return phrase(
        "colour%1$zu = '%2$s'; set style line %1$zu lc rgb colour%1$zu dashtype %3$s pointtype %4$d ps marker",
        look.number + 1, look_colour(look), dashes[look.number % G_N_ELEMENTS(dashes)],
        markers[look.number % G_N_ELEMENTS(markers)]);
}

/* The key fills its columns in turn. This is the width of the one that starts with entry `first`. */
static double key_column_width(const GArray *key, size_t first, size_t rows) {
    double widest = 0;
    for (size_t i = first; i < MIN(first + rows, key->len); i++)
        widest = fmax(widest, label_width(g_array_index(key, KeyEntry, i).label));
    return key_sample_width + fmin(widest, LONGEST_KEY_LABEL) + 0.04;
}

static double key_width(const GArray *key, size_t rows) {
    double width = 0;
    for (size_t first = 0; first < key->len; first += rows)
        width += key_column_width(key, first, rows);
    return width;
}

static size_t key_rows(const GArray *key) {
    size_t rows = 1;
    while (rows < key->len && key_width(key, rows) > FIGURE_WIDTH)
        rows++;
    return rows;
}

double key_height(const GArray *key) { return key->len ? key_rows(key) * LINE_HEIGHT + 2 * key_margin : 0; }

/* Each entry is placed here, because gnuplot only guesses how wide its text is, and differently for each format. */
void script_key(Script *script, const GArray *key) {
    size_t rows = key_rows(key);
    double x = fmax(0, (FIGURE_WIDTH - key_width(key, rows)) / 2) + key_sample_width;
    for (guint i = 0; i < key->len; i++) {
        const KeyEntry *entry = &g_array_index(key, KeyEntry, i);
        if (i > 0 && i % rows == 0)
            x += key_column_width(key, i - rows, rows);
        double depth = key_margin + (i % rows + 0.5) * LINE_HEIGHT;
        script_element(script, "keyentry with %s title %s at %.3f, %.3f", entry->style,
                       label_quote(label_fit(entry->label, LONGEST_KEY_LABEL)), x / FIGURE_WIDTH,
                       1 - depth / script->height);
    }
}

Script script_begin(double height) {
    return (Script){height, g_string_new(NULL), g_string_new(NULL), g_string_new(NULL), 0};
}

void script_line(Script *script, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append(script->body, "    ");
    g_string_append_vprintf(script->body, format, arguments);
    g_string_append_c(script->body, '\n');
    va_end(arguments);
}

void script_margins(Script *script, double left, double right, double top, double bottom) {
    g_string_append_c(script->body, '\n');
    script_line(script, "set margins screen %.3f, screen %.3f, screen %.3f, screen %.3f", left / FIGURE_WIDTH,
                1 - right / FIGURE_WIDTH, 1 - bottom / script->height, 1 - top / script->height);
}

size_t script_block(Script *script, const char *subject, const char *columns) {
    g_autofree char *one_line = g_strdelimit(g_strdup(subject), "\r\n", ' ');
    g_string_append_printf(script->data, "%s# index %zu: %s\n# %s\n", script->blocks ? "\n\n" : "", script->blocks,
                           one_line, columns);
    return script->blocks++;
}

void script_element(Script *script, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (script->plot->len)
        g_string_append(script->plot, ", \\\n         ");
    g_string_append_vprintf(script->plot, format, arguments);
    va_end(arguments);
}

void script_plot(Script *script) {
    script_line(script, "plot %s", script->plot->str);
    g_string_truncate(script->plot, 0);
}

void script_end(Script *script, Gallery *gallery, const char *name) {
    g_autofree char *text = g_strdup_printf(
        "# To redraw after editing, run this in its folder: gnuplot %1$s.gp\n"
        "name = '%1$s'; data = name . '.dat'\n"
        "width = %2$.2f; height = %3$.2f # inches\n"
        "font = 'sans,7'; dpi = 200\n"
        "do for [format in 'pdf svg png'] {\n"
        "    reset; set encoding utf8\n"
        "    if (format eq 'pdf') {\n"
        "        set terminal pdfcairo size width, height font font fontscale 0.75 lw 1.8; marker = 0.52\n"
        "    }\n"
        "    if (format eq 'svg') {\n"
        "        set terminal svg size width * 72, height * 72 font font lw 0.9 dashlength 0.6; marker = 0.52\n"
        "    }\n"
        "    if (format eq 'png') {\n"
        "        set terminal pngcairo size width * dpi, height * dpi font font fontscale dpi / 96. lw dpi / 80.\n"
        "        marker = dpi / 175.\n"
        "    }\n"
        "    set termoption noenhanced; set output name . '.' . format; set multiplot\n"
        "    set tics nomirror out scale 0.5, 0.25; set xtics offset 0, 0.3; set key Left reverse samplen 3 "
        "noautotitle\n"
        "%4$s"
        "    unset multiplot; unset output\n"
        "}\n",
        name, FIGURE_WIDTH, script->height, script->body->str);
    gallery_write(gallery, name, "gp", text);
    gallery_write(gallery, name, "dat", script->data->str);
    g_string_free(script->body, true);
    g_string_free(script->data, true);
    g_string_free(script->plot, true);
}
