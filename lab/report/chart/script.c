/* script.c: see script.h. */
#include "lab/report/chart/script.h"

/* Okabe and Ito's palette for colour-blind readers, then five of Tol's. The counts of dashes and markers have no common
 * factor, so that looks do not repeat when colours do. */
static const char *const colours[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000", "#E69F00",
                                      "#56B4E9", "#882255", "#999933", "#332288", "#888888", "#44AA99"};
static const char *const dashes[] = {"solid", "(8, 4)", "(2, 4)", "(12, 4, 2, 4)", "(18, 6)"};
static const int markers[] = {7, 4, 9, 12, 2, 11, 6, 5, 8, 13, 1, 10};

static const double key_sample_width = 0.42, key_margin = 0.05;

const char *look_colour(Look look) { return colours[look.number % G_N_ELEMENTS(colours)]; }

const char *look_definition(Look look) {
    return phrase("set style line %zu linecolor '%s' dashtype %s pointtype %d pointsize marker", look.number + 1,
                  look_colour(look), dashes[look.number % G_N_ELEMENTS(dashes)],
                  markers[look.number % G_N_ELEMENTS(markers)]);
}

static double key_column_width(const GArray *key) {
    double widest = 0;
    for (guint i = 0; i < key->len; i++)
        widest = fmax(widest, label_width(g_array_index(key, KeyEntry, i).label));
    return key_sample_width + fmin(widest, LONGEST_KEY_LABEL) + 0.06;
}

static size_t key_rows(const GArray *key) {
    size_t columns = MAX(1, (FIGURE_WIDTH - key_margin) / key_column_width(key));
    return (key->len + columns - 1) / columns;
}

double key_height(const GArray *key) { return key->len ? key_rows(key) * LINE_HEIGHT + 2 * key_margin : 0; }

/* Each entry is placed here, because gnuplot only guesses how wide its text is, and differently for each format. */
void script_key(Script *script, const GArray *key) {
    if (key->len == 0)
        return;
    size_t rows = key_rows(key), columns = (key->len + rows - 1) / rows;
    double width = key_column_width(key), left = fmax(0, (FIGURE_WIDTH - columns * width) / 2);
    for (guint i = 0; i < key->len; i++) {
        const KeyEntry *entry = &g_array_index(key, KeyEntry, i);
        size_t column = i / rows, row = i % rows;
        double x = left + column * width + key_sample_width, depth = key_margin + (row + 0.5) * LINE_HEIGHT;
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
        "# To redraw after editing, run `gnuplot %1$s.gp` in this folder.\n"
        "name = '%1$s'; data = name . '.dat'\n"
        "width = %2$.2f; height = %3$.2f # inches\n"
        "font = 'sans,7'; dpi = 200\n"
        "do for [format in 'pdf svg png'] {\n"
        "    reset; set encoding utf8\n"
        "    if (format eq 'pdf') { set terminal pdfcairo font font fontscale 0.75 linewidth 1.8 size width, height; "
        "marker = 0.45 }\n"
        "    if (format eq 'svg') { set terminal svg font font . '' linewidth 0.9 size width * 72, height * 72; "
        "marker = 0.45 }\n"
        "    if (format eq 'png') { set terminal pngcairo font font fontscale dpi / 96.0 linewidth dpi / 80.0 \\\n"
        "                               size width * dpi, height * dpi; marker = dpi / 200.0 }\n"
        "    set termoption noenhanced; set output name . '.' . format; set multiplot\n"
        "    set tics nomirror out scale 0.5, 0.25; set key Left reverse samplen 3 noautotitle\n"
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
