/* lines.c: see lines.h. Lengths are in inches. */
#include "lab/report/chart/lines.h"

static const double x_ticks_height = 0.22, x_label_height = 0.19, y_label_width = 0.33, title_width = 2.7;

/* A chart with more looks than CROWD has taller panels, and so fewer in a figure. */
enum { CROWD = 8, PANELS_IN_A_CROWDED_FIGURE = 3, FEWEST_SERIES_TO_SPREAD = 4 };

typedef struct Datum {
    Estimate x, y; /* y is NAN for a gap */
} Datum;

typedef struct Series {
    Look look;
    Stroke stroke;
    GArray *data; /* of Datum; never starts with a gap */

    size_t block; /* these three are known once it is written */
    bool x_intervals, y_intervals;
} Series;

typedef struct Panel {
    const char *title, *remark;
    const char *omission; /* what its scale leaves out, or NULL */
    Axis y;
    GArray *series;
    Extent x_extent, y_extent;
} Panel;

struct LineChart {
    Axis x;
    GArray *panels;
    bool shared_range;
};

#define LAST(array, Type) (&g_array_index(array, Type, (array)->len - 1))

static void series_clear(gpointer series) { g_array_unref(((Series *)series)->data); }
static void panel_clear(gpointer panel) { g_array_unref(((Panel *)panel)->series); }

LineChart *lines_new(Axis x) {
    LineChart *chart = g_new(LineChart, 1);
    *chart = (LineChart){x, g_array_new(false, false, sizeof(Panel)), false};
    g_array_set_clear_func(chart->panels, panel_clear);
    return chart;
}

void lines_panel(LineChart *chart, const char *title, Axis y) {
    Panel panel = {.title = *title ? title : NULL,
                   .y = y,
                   .series = g_array_new(false, false, sizeof(Series)),
                   .x_extent = EXTENT_EMPTY,
                   .y_extent = EXTENT_EMPTY};
    g_array_set_clear_func(panel.series, series_clear);
    g_array_append_val(chart->panels, panel);
}

void lines_share_range(LineChart *chart) { chart->shared_range = true; }

void lines_remark(LineChart *chart, const char *remark) { LAST(chart->panels, Panel)->remark = remark; }

void lines_series(LineChart *chart, Look look, Stroke stroke) {
    Series series = {.look = look, .stroke = stroke, .data = g_array_new(false, false, sizeof(Datum))};
    g_array_append_val(LAST(chart->panels, Panel)->series, series);
}

static bool has_place(const Axis *axis, double value) {
    return isfinite(value) && (value > 0 || axis->scale != SCALE_LOGARITHMIC);
}

void lines_mean(LineChart *chart, double x, Mean y) {
    bool logarithmic = LAST(chart->panels, Panel)->y.scale == SCALE_LOGARITHMIC;
    lines_point(chart, x, logarithmic ? estimate_ratio(y, mean_exact(1)) : mean_interval(y));
}

static void add_datum(Panel *panel, Series *series, Datum datum, bool placed) {
    if (placed) {
        extent_add(&panel->x_extent, datum.x);
        extent_add(&panel->y_extent, datum.y);
        g_array_append_val(series->data, datum);
    } else if (series->data->len > 0 && !isnan(LAST(series->data, Datum)->y.value)) {
        g_array_append_vals(series->data, &(Datum){datum.x, estimate_plain(NAN)}, 1);
    }
}

void lines_estimates(LineChart *chart, Estimate x, Estimate y) {
    Panel *panel = LAST(chart->panels, Panel);
    add_datum(panel, LAST(panel->series, Series), (Datum){x, y},
              has_place(&chart->x, x.value) && has_place(&panel->y, y.value));
}

static void extent_join(Extent *extent, Extent other) {
    extent_add(extent, (Estimate){other.least, other.low, other.high});
    extent_add(extent, estimate_plain(other.most));
}

static Extent y_extent(const LineChart *chart, const Panel *panel) {
    Extent extent = panel->y_extent;
    for (guint i = 0; chart->shared_range && i < chart->panels->len; i++) {
        const Panel *other = &g_array_index(chart->panels, Panel, i);
        if (g_str_equal(other->y.label, panel->y.label))
            extent_join(&extent, other->y_extent);
    }
    return extent;
}

/* An estimate without an interval is written with one of no width, which draws nothing. */
static void write_estimate(GString *data, Estimate estimate, bool with_interval) {
    g_string_append_printf(data, " %.7g", estimate.value);
    if (with_interval)
        g_string_append_printf(data, " %.7g %.7g", fmin(estimate.low, estimate.value),
                               fmax(estimate.high, estimate.value));
}

static void write_series(Script *script, const Panel *panel, Series *series) {
    for (guint i = 0; i < series->data->len; i++) {
        series->x_intervals |= estimate_half_width(g_array_index(series->data, Datum, i).x) > 0;
        series->y_intervals |= series->x_intervals || estimate_half_width(g_array_index(series->data, Datum, i).y) > 0;
    }
    const char *columns = series->x_intervals   ? "x x_low x_high y y_low y_high"
                          : series->y_intervals ? "x y y_low y_high"
                                                : "x y";
    const char *subject = phrase_join(phrase_join(series->look.label, "; ", panel->title ?: ""), "; ", panel->y.label);
    series->block = script_block(script, subject, columns);
    for (guint i = 0; i < series->data->len; i++) {
        Datum datum = g_array_index(series->data, Datum, i);
        if (!isnan(datum.y.value)) {
            write_estimate(script->data, datum.x, series->x_intervals);
            write_estimate(script->data, datum.y, series->y_intervals);
        }
        if (!isnan(datum.y.value) || i + 1 < series->data->len)
            g_string_append_c(script->data, '\n');
    }
}

static const char *stroke_style(Stroke stroke, Look look) {
    switch (stroke) {
    case STROKE_CURVE: return phrase("linespoints ls %zu pointnumber 6", look.number + 1);
    case STROKE_TRACE: return phrase("lines lc rgb colour%zu lw 0.6", look.number + 1);
    case STROKE_DOTS: return phrase("points ls %zu ps marker * 0.7 lw 0.6", look.number + 1);
    default: return phrase("linespoints ls %zu", look.number + 1);
    }
}

/* All intervals come first, so that none covers a line. */
static void plot_panel(Script *script, const Panel *panel) {
    for (guint i = 0; i < panel->series->len; i++) {
        Series *series = &g_array_index(panel->series, Series, i);
        write_series(script, panel, series);
        size_t style = series->look.number + 1;
        if (series->x_intervals)
            script_element(script, "data index %zu using 1:4:2:3:5:6 with xyerrorbars lc rgb colour%zu ps 0 lw 0.6",
                           series->block, style);
        else if (series->y_intervals && series->stroke == STROKE_MEASURED)
            script_element(script, "data index %zu with yerrorbars lc rgb colour%zu ps 0 lw 0.6", series->block, style);
        else if (series->y_intervals)
            script_element(script, "data index %zu using 1:3:4 with filledcurves lc rgb colour%zu", series->block,
                           style);
    }
    for (guint i = 0; i < panel->series->len; i++) {
        const Series *series = &g_array_index(panel->series, Series, i);
        script_element(script, "data index %zu%s with %s", series->block, series->x_intervals ? " using 1:4" : "",
                       stroke_style(series->stroke, series->look));
    }
}

static gint compare_looks(gconstpointer a, gconstpointer b) {
    return (int)((const Look *)a)->number - (int)((const Look *)b)->number;
}

/* The looks that the panels draw, in order. */
static GArray *looks_drawn(const Panel *panels, size_t count) {
    GArray *looks = g_array_new(false, false, sizeof(Look));
    for (size_t p = 0; p < count; p++) {
        for (guint i = 0; i < panels[p].series->len; i++) {
            const Series *series = &g_array_index(panels[p].series, Series, i);
            if (!g_array_binary_search(looks, &series->look, compare_looks, NULL))
                g_array_sort(g_array_append_val(looks, series->look), compare_looks);
        }
    }
    return looks;
}

/* The lines above a panel. */
static GStrv heading_of(const Panel *panel) {
    const char *remarks =
        phrase_join(label_wrap(panel->remark ?: "", title_width), "\n", label_wrap(panel->omission ?: "", title_width));
    return g_strsplit(phrase_join(label_fit(panel->title ?: "", title_width), "\n", remarks), "\n", 0);
}

static double heading_height(const Panel *panel) {
    g_auto(GStrv) lines = heading_of(panel);
    return 0.07 + LINE_HEIGHT * g_strv_length(lines);
}

static const char *quoted_heading(const Panel *panel) {
    g_auto(GStrv) lines = heading_of(panel);
    const char *quoted = label_quote(lines[0] ?: "");
    for (size_t i = 1; lines[0] && lines[i]; i++)
        quoted = phrase("%s . \"\\n\" . %s", quoted, label_quote(lines[i]));
    return quoted;
}

/* Where a y label that is too long for its axis goes on to a second line: at its unit. NULL if it need not. */
static const char *label_break(const char *label, double room) {
    return label_width(label) > room ? g_strrstr(label, " (") : NULL;
}

static const char *quoted_y_label(const char *label, double room) {
    const char *unit = label_break(label, room);
    if (!unit)
        return label_quote(label_fit(label, room));
    return phrase("%s . \"\\n\" . %s", label_quote(label_fit(phrase("%.*s", (int)(unit - label), label), room)),
                  label_quote(label_fit(unit + 1, room)));
}

static void write_figure(const LineChart *chart, const Panel *panels, size_t count, Gallery *gallery,
                         const char *name) {
    g_autoptr(GArray) looks = looks_drawn(panels, count);
    g_autoptr(GArray) key = g_array_new(false, false, sizeof(KeyEntry));
    for (guint i = 0; i < looks->len; i++) {
        Look look = g_array_index(looks, Look, i);
        g_array_append_vals(key, &(KeyEntry){look.label, stroke_style(STROKE_MEASURED, look)}, 1);
    }

    double plot_height = looks->len > CROWD ? (count < PANELS_IN_A_CROWDED_FIGURE ? 2.2 : 1.7)
                         : count == 1       ? 1.7
                         : count == 2       ? 1.4
                                            : 1.2;
    double height = key_height(key) + x_label_height, left = 0, label_room = plot_height + 0.3;
    Extent x_extent = EXTENT_EMPTY;
    Ruler y[PANELS_IN_A_FIGURE];
    for (size_t p = 0; p < count; p++) {
        y[p] = axis_rule(&panels[p].y, 'y', y_extent(chart, &panels[p]), plot_height);
        left =
            fmax(left, y_label_width + y[p].label_width + LINE_HEIGHT * !!label_break(panels[p].y.label, label_room));
        height += heading_height(&panels[p]) + plot_height + x_ticks_height;
        extent_join(&x_extent, panels[p].x_extent);
    }
    Ruler x = axis_rule(&chart->x, 'x', x_extent, FIGURE_WIDTH - left - 0.3);

    Script script = script_begin(height);
    script_line(&script, "set border 3 lw 0.6; set grid lt 1 lc '#E2E2E2' lw 0.5; set errorbars 0.5");
    script_line(&script, "set style fill transparent solid %.2f noborder", fmin(0.15, 0.5 / looks->len));
    for (guint i = 0; i < looks->len; i++)
        script_line(&script, "%s", look_definition(g_array_index(looks, Look, i)));
    script_line(&script, "%s", x.commands);
    double depth = key_height(key);
    for (size_t p = 0; p < count; p++) {
        const Panel *panel = &panels[p];
        depth += heading_height(panel);
        script_margins(&script, left, fmax(0.1, x.label_width / 2 + 0.02), depth, depth + plot_height);
        depth += plot_height + x_ticks_height;
        script_line(&script, "set title %s offset 0, -0.7", quoted_heading(panel));
        script_line(&script, "set ylabel %s offset %g, 0", quoted_y_label(panel->y.label, label_room),
                    label_break(panel->y.label, label_room) ? -1.6 : 0.1);
        script_line(&script, "%s", y[p].commands);
        plot_panel(&script, panel);
        if (p + 1 == count) {
            script_line(&script, "set xlabel %s offset 0, 0.55", label_quote(label_fit(chart->x.label, title_width)));
            script_key(&script, key);
        }
        script_plot(&script);
    }
    script_end(&script, gallery, gallery_add(gallery, name));
}

static void drop_repeated_titles(Panel *panels, size_t count) {
    for (size_t p = count; p-- > 1;)
        if (g_strcmp0(panels[p].title, panels[p - 1].title) == 0)
            panels[p].title = panels[p].remark = NULL;
}

static void drop_empty_panels(GArray *panels) {
    for (guint p = panels->len; p-- > 0;) {
        GArray *series = g_array_index(panels, Panel, p).series;
        for (guint i = series->len; i-- > 0;)
            if (g_array_index(series, Series, i).data->len == 0)
                g_array_remove_index(series, i);
        if (series->len == 0)
            g_array_remove_index(panels, p);
    }
}

static double coordinate(const Datum *datum, char axis) {
    return axis == 'x' && !isnan(datum->y.value) ? datum->x.value : datum->y.value;
}

/* Whether a few large values would press most of a panel's measurements into the first quarter of a linear axis. */
static bool is_flattened(const Panel *panel, char axis) {
    Extent extent = axis == 'x' ? panel->x_extent : panel->y_extent;
    double least = INFINITY, quarter = extent.least + (extent.most - extent.least) / 4;
    size_t count = 0, low = 0;
    for (guint i = 0; i < panel->series->len; i++) {
        const Series *series = &g_array_index(panel->series, Series, i);
        for (guint j = 0; series->stroke == STROKE_MEASURED && j < series->data->len; j++) {
            double value = coordinate(&g_array_index(series->data, Datum, j), axis);
            least = value > 0 ? fmin(least, value) : least;
            count += value > 0;
            low += value > 0 && value < quarter;
        }
    }
    return panel->series->len >= FEWEST_SERIES_TO_SPREAD && extent.least >= 0 && extent.most >= WIDE_RATIO * least &&
           3 * low >= 2 * count;
}

/* Makes a flattened axis logarithmic. A value of 0 then becomes a gap, and `vanished` gains its series' label. */
static void spread_if_flattened(Panel *panel, Axis *axis, char name, GPtrArray *vanished) {
    if (axis->ticks || axis->scale == SCALE_PERCENT || axis->scale == SCALE_LOGARITHMIC || !is_flattened(panel, name))
        return;
    axis->scale = SCALE_LOGARITHMIC;
    panel->x_extent = panel->y_extent = EXTENT_EMPTY;
    for (guint i = 0; i < panel->series->len; i++) {
        Series *series = &g_array_index(panel->series, Series, i);
        g_autoptr(GArray) data = series->data;
        series->data = g_array_new(false, false, sizeof(Datum));
        for (guint j = 0; j < data->len; j++) {
            const Datum *datum = &g_array_index(data, Datum, j);
            if (coordinate(datum, name) == 0)
                phrases_add(vanished, series->look.label);
            add_datum(panel, series, *datum, coordinate(datum, name) > 0);
        }
    }
}

/* An axis that panels share keeps its scale. */
static void spread_flattened_axes(LineChart *chart) {
    for (guint p = 0; p < chart->panels->len && !chart->shared_range; p++) {
        Panel *panel = &g_array_index(chart->panels, Panel, p);
        g_autoptr(GPtrArray) vanished = g_ptr_array_new();
        spread_if_flattened(panel, &panel->y, 'y', vanished);
        if (chart->panels->len == 1)
            spread_if_flattened(panel, &chart->x, 'x', vanished);
        if (vanished->len > 0)
            panel->omission = phrase("0, and so not drawn: %s", phrase_list(vanished, CROWD));
    }
}

void lines_end(LineChart *chart, Gallery *gallery, const char *name) {
    spread_flattened_axes(chart);
    drop_empty_panels(chart->panels);
    size_t count = chart->panels->len;
    g_autoptr(GArray) looks = looks_drawn((const Panel *)chart->panels->data, count);
    size_t most = looks->len > CROWD ? PANELS_IN_A_CROWDED_FIGURE : PANELS_IN_A_FIGURE;
    size_t figures = (count + most - 1) / most;
    for (size_t i = 0; i < figures; i++) {
        size_t first = count * i / figures, end = count * (i + 1) / figures;
        Panel *panels = &g_array_index(chart->panels, Panel, first);
        drop_repeated_titles(panels, end - first);
        write_figure(chart, panels, end - first, gallery, name);
    }
    g_array_unref(chart->panels);
    g_free(chart);
}
