/* bars.c: see bars.h. Lengths are in inches, except along the y axis, which counts rows from the top. */
#include "lab/report/chart/bars.h"

#include "lab/base/scratch.h"
#include "lab/report/chart/axis.h"

#include <gsl/gsl_statistics_double.h>

enum { FEWEST_BARS_TO_BREAK = 8 };

static const double axis_height = 0.42, widest_side_label = 1.45, most_rows = 56;

/* Light and dark by turns, so that neighbours differ in greyscale too. None is so dark as to hide an error bar. */
static const char *const part_colours[MOST_PARTS] = {"#A9C5E8", "#C8553D", "#F2D16B", "#3F7D58",
                                                     "#FBF9F0", "#7A5195", "#E3B5C3", "#777777"};

typedef struct Bar {
    const char *heading; /* of the group that it starts; else NULL */
    Look look;
    Estimate total;
    double parts[MOST_PARTS];
    const char *absence;
} Bar;

struct BarChart {
    const char *label;
    double reference;
    GArray *key; /* of KeyEntry: the parts of a stack */
    GArray *bars;
    const char *next_heading;
    double name_width, value_width;
};

BarChart *bars_new(const char *label, double reference) {
    BarChart *chart = g_new(BarChart, 1);
    *chart = (BarChart){.label = label,
                        .reference = reference,
                        .key = g_array_new(false, false, sizeof(KeyEntry)),
                        .bars = g_array_new(false, false, sizeof(Bar))};
    return chart;
}

void bars_name_part(BarChart *chart, const char *name) {
    KeyEntry entry = {name, phrase("boxes fc '%s' lw 0.4", part_colours[chart->key->len])};
    g_array_append_val(chart->key, entry);
}

void bars_group(BarChart *chart, const char *heading) { chart->next_heading = *heading ? heading : NULL; }

static const char *value_text(const Bar *bar) {
    double value = bar->total.value;
    if (isnan(value))
        return "";
    int thousands = fabs(value) < 1e5 ? 0 : fmin(6, log10(fabs(value)) / 3);
    value /= exp10(3 * thousands);
    return phrase("%s%.*s", value >= 1 && value < 10 ? phrase("%.2f", value) : phrase_number(value), thousands > 0,
                  &" kMGTPE"[thousands]);
}

void bars_add(BarChart *chart, Look look, Estimate total, const double *parts, const char *absence) {
    Bar bar = {g_steal_pointer(&chart->next_heading), look, total, {0}, absence};
    for (guint i = 0; i < chart->key->len; i++)
        bar.parts[i] = parts[i];
    g_array_append_val(chart->bars, bar);
    chart->name_width = fmax(chart->name_width, label_width(look.label));
    chart->value_width = fmax(chart->value_width, label_width(value_text(&bar)));
}

/* Names too long to stand beside their bars get a row above. */
static bool names_above(const BarChart *chart) { return chart->name_width > widest_side_label; }

static double rows_of(const BarChart *chart, const Bar *bar) {
    return (bar->heading ? 1.4 : 0) + 1 + names_above(chart);
}

static void write_text(Script *script, double row, const char *text) {
    g_string_append_printf(script->data, "%g %s\n", row, label_quote(text));
}

static void write_span(Script *script, double row, double from, double to) {
    g_string_append_printf(script->data, "%g %.7g %.7g\n", row, from, to);
}

/* A figure's share of the chart. */
typedef struct Page {
    const Bar *bars;
    const double *rows; /* of each bar's middle */
    size_t count;
} Page;

static void plot_bars(Script *script, const BarChart *chart, Page page) {
    const char *box = "using 2:1:2:3:($1 - 0.36):($1 + 0.36)";
    for (guint part = 0; part < chart->key->len; part++) {
        size_t block = script_block(script, g_array_index(chart->key, KeyEntry, part).label, "row from to");
        for (size_t i = 0; i < page.count; i++) {
            double from = 0;
            for (guint before = 0; before < part; before++)
                from += page.bars[i].parts[before];
            if (!isnan(page.bars[i].total.value))
                write_span(script, page.rows[i], from, from + page.bars[i].parts[part]);
        }
        script_element(script, "data index %zu %s with boxxyerror fc '%s' lw 0.4", block, box, part_colours[part]);
    }
    if (chart->key->len > 0)
        return;
    size_t block = script_block(script, chart->label, "row from to colour");
    for (size_t i = 0; i < page.count; i++)
        if (!isnan(page.bars[i].total.value))
            g_string_append_printf(script->data, "%g 0 %.7g 0x%s\n", page.rows[i], page.bars[i].total.value,
                                   look_colour(page.bars[i].look) + 1);
    script_element(script, "data index %zu %s:4 with boxxyerror lc rgb variable fs solid 0.75 noborder", block, box);
}

static void plot_intervals(Script *script, Page page) {
    size_t block = SIZE_MAX;
    for (size_t i = 0; i < page.count; i++) {
        Estimate total = page.bars[i].total;
        if (!(estimate_half_width(total) > 0))
            continue;
        if (block == SIZE_MAX)
            block = script_block(script, "95% intervals", "row value low high");
        g_string_append_printf(script->data, "%g %.7g %.7g %.7g\n", page.rows[i], total.value, total.low, total.high);
    }
    if (block != SIZE_MAX)
        script_element(script, "data index %zu using 2:1:3:4 with xerrorbars lc 'black' lw 0.7 pointsize 0", block);
}

static void plot_texts(Script *script, const BarChart *chart, Page page, Ruler x, double left) {
    const char *at_left = phrase("using (%g):1:2 with labels", x.low);
    bool above = names_above(chart), headings = false, absences = false;
    size_t block = script_block(script, "names", "row text");
    for (size_t i = 0; i < page.count; i++) {
        write_text(script, page.rows[i] - above * 0.95, label_fit(page.bars[i].look.label, LONGEST_KEY_LABEL));
        headings |= page.bars[i].heading != NULL;
        absences |= isnan(page.bars[i].total.value);
    }
    script_element(script, "data index %zu %s %s", block, at_left,
                   above ? "left offset 0.5, 0" : "right offset -0.7, 0");

    block = script_block(script, "values", "row text");
    for (size_t i = 0; i < page.count; i++)
        write_text(script, page.rows[i], value_text(&page.bars[i]));
    script_element(script, "data index %zu using (%g):1:2 with labels left offset 0.5, 0", block, x.high);

    if (absences) {
        block = script_block(script, "why a bar is missing", "row text");
        for (size_t i = 0; i < page.count; i++)
            if (isnan(page.bars[i].total.value))
                write_text(script, page.rows[i], page.bars[i].absence);
        script_element(script, "data index %zu %s left offset 0.5, 0 textcolor '#666666'", block, at_left);
    }
    if (headings) {
        block = script_block(script, "headings", "row text");
        for (size_t i = 0; i < page.count; i++)
            if (page.bars[i].heading)
                write_text(script, page.rows[i] - 1.05 - above, label_fit(page.bars[i].heading, LONGEST_KEY_LABEL));
        script_element(script, "data index %zu %s left offset screen %.3f, 0 font 'sans Bold'", block, at_left,
                       (0.04 - left) / FIGURE_WIDTH);
    }
}

/* The baseline and the reference line are drawn bar by bar, so that they cross no text. */
static void plot_lines(Script *script, const BarChart *chart, Page page) {
    size_t block = script_block(script, "zero and reference lines", "row x");
    for (size_t i = 0; i < page.count; i++) {
        g_string_append_printf(script->data, "%g 0\n", page.rows[i]);
        if (!isnan(chart->reference) && !isnan(page.bars[i].total.value))
            g_string_append_printf(script->data, "%g %g\n", page.rows[i], chart->reference);
    }
    script_element(script, "data index %zu using 2:($1 - 0.5):(0):(1) with vectors nohead lc '#444444' lw 0.5", block);
}

/* A bar that would dwarf the rest runs off the axis instead: one over WIDE_RATIO times the upper quartile. Stacks are
 * always whole, since their parts have no numbers beside them. */
static double longest_whole_bar(const BarChart *chart, const Bar *bars, size_t count) {
    SCRATCH(double, lengths, count);
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        if (bars[i].total.value > 0)
            lengths[known++] = bars[i].total.value;
    if (chart->key->len > 0 || known < FEWEST_BARS_TO_BREAK)
        return INFINITY;
    return WIDE_RATIO * gsl_stats_select(lengths, 1, known, known * 3 / 4);
}

static void plot_breaks(Script *script, Page page, Ruler x) {
    size_t block = SIZE_MAX;
    for (size_t i = 0; i < page.count; i++) {
        if (!(page.bars[i].total.value > x.high))
            continue;
        if (block == SIZE_MAX)
            block = script_block(script, "bars that run off the axis", "row");
        g_string_append_printf(script->data, "%g\n", page.rows[i]);
    }
    double slant = (x.high - x.low) / 50;
    for (int stroke = 3; block != SIZE_MAX && stroke <= 4; stroke++)
        script_element(script,
                       "data index %zu using (%g):($1 + 0.45):(%g):(-0.9) with vectors nohead lc 'white' lw 1.4", block,
                       x.high - 1.5 * stroke * slant, slant);
}

static void write_figure(const BarChart *chart, const Bar *bars, size_t count, Gallery *gallery, const char *name) {
    SCRATCH(double, rows, count);
    double row = 0, longest = longest_whole_bar(chart, bars, count);
    Extent extent = EXTENT_EMPTY;
    for (size_t i = 0; i < count; i++) {
        rows[i] = row += rows_of(chart, &bars[i]);
        if (bars[i].total.value <= longest)
            extent_add(&extent, bars[i].total);
    }
    if (!(extent.most > 0 || extent.least < 0))
        return;
    extent_add(&extent, estimate_plain(chart->reference));
    Page page = {bars, rows, count};
    double left = 0.14 + (names_above(chart) ? 0 : chart->name_width), right = 0.12 + chart->value_width;
    double top = key_height(chart->key) + 0.02, bottom = top + (row + 0.4) * LINE_HEIGHT;
    Ruler x = axis_rule(&(Axis){.scale = SCALE_FROM_ZERO}, 'x', extent, FIGURE_WIDTH - left - right);

    Script script = script_begin(bottom + axis_height);
    script_line(&script, "set border 1 lw 0.6; unset ytics; set errorbars 0.6; set style fill solid border lc 'black'");
    script_margins(&script, left, right, top, bottom);
    script_line(&script, "%s", x.commands);
    script_line(&script, "set yrange [%g:0.4]", row + 0.8);
    script_line(&script, "set xlabel %s offset screen %.3f, character 0.5",
                label_quote(label_fit(chart->label, FIGURE_WIDTH - 0.1)),
                label_width(chart->label) > FIGURE_WIDTH - left - right ? (right - left) / 2 / FIGURE_WIDTH : 0);
    plot_bars(&script, chart, page);
    plot_breaks(&script, page, x);
    plot_lines(&script, chart, page);
    plot_intervals(&script, page);
    plot_texts(&script, chart, page, x, left);
    script_key(&script, chart->key);
    script_plot(&script);
    script_end(&script, gallery, gallery_add(gallery, name));
}

/* A figure ends before the group that would overfill it. A group that is too tall by itself stays whole. */
static size_t figure_end(const BarChart *chart, size_t first) {
    size_t last_break = 0;
    double rows = 0;
    for (size_t i = first; i < chart->bars->len; i++) {
        const Bar *bar = &g_array_index(chart->bars, Bar, i);
        if (bar->heading && i > first)
            last_break = i;
        rows += rows_of(chart, bar);
        if (rows > most_rows && last_break)
            return last_break;
    }
    return chart->bars->len;
}

void bars_end(BarChart *chart, Gallery *gallery, const char *name) {
    for (size_t first = 0, end; first < chart->bars->len; first = end) {
        end = figure_end(chart, first);
        write_figure(chart, &g_array_index(chart->bars, Bar, first), end - first, gallery, name);
    }
    g_array_unref(chart->key);
    g_array_unref(chart->bars);
    g_free(chart);
}
