/* lines.c: see lines.h. Lengths are in inches. */
#include "lab/report/chart/lines.h"

static const double x_ticks_height = 0.2, x_label_height = 0.16, y_label_width = 0.33, title_width = 2.7;

typedef struct Datum {
    Estimate x, y; /* y is NAN for a gap */
} Datum;

typedef struct Series {
    Look look;
    Stroke stroke;
    GArray *data; /* of Datum; never starts with a gap */
} Series;

typedef struct Panel {
    const char *title, *remark;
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
    Panel panel = {*title ? title : NULL, NULL,        y, g_array_new(false, false, sizeof(Series)),
                   EXTENT_EMPTY,          EXTENT_EMPTY};
    g_array_set_clear_func(panel.series, series_clear);
    g_array_append_val(chart->panels, panel);
}

void lines_share_range(LineChart *chart) { chart->shared_range = true; }

void lines_remark(LineChart *chart, const char *remark) { LAST(chart->panels, Panel)->remark = remark; }

void lines_series(LineChart *chart, Look look, Stroke stroke) {
    Series series = {look, stroke, g_array_new(false, false, sizeof(Datum))};
    g_array_append_val(LAST(chart->panels, Panel)->series, series);
}

static bool has_place(const Axis *axis, double value) {
    return isfinite(value) && (value > 0 || axis->scale != SCALE_LOGARITHMIC);
}

void lines_estimates(LineChart *chart, Estimate x, Estimate y) {
    Panel *panel = LAST(chart->panels, Panel);
    GArray *data = LAST(panel->series, Series)->data;
    if (has_place(&chart->x, x.value) && has_place(&panel->y, y.value)) {
        extent_add(&panel->x_extent, x);
        extent_add(&panel->y_extent, y);
        g_array_append_vals(data, &(Datum){x, y}, 1);
    } else if (data->len > 0 && !isnan(LAST(data, Datum)->y.value)) {
        g_array_append_vals(data, &(Datum){x, estimate_plain(NAN)}, 1);
    }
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

static void plot_series(Script *script, const Panel *panel, const Series *series, Ruler y) {
    bool x_intervals = false, y_intervals = false;
    for (guint i = 0; i < series->data->len; i++) {
        x_intervals |= estimate_half_width(g_array_index(series->data, Datum, i).x) > 0;
        y_intervals |= estimate_half_width(g_array_index(series->data, Datum, i).y) > 0;
    }
    y_intervals |= x_intervals;
    const char *columns = x_intervals ? "x x_low x_high y y_low y_high" : y_intervals ? "x y y_low y_high" : "x y";
    size_t block =
        script_block(script, phrase("%s; %s; %s", series->look.label, panel->title ?: "", panel->y.label), columns);
    for (guint i = 0; i < series->data->len; i++) {
        Datum datum = g_array_index(series->data, Datum, i);
        if (!isnan(datum.y.value)) {
            write_estimate(script->data, datum.x, x_intervals);
            write_estimate(script->data, datum.y, y_intervals);
        }
        if (!isnan(datum.y.value) || i + 1 < series->data->len)
            g_string_append_c(script->data, '\n');
    }

    size_t style = series->look.number + 1;
    const char *low = panel->y.scale == SCALE_LOGARITHMIC ? phrase("($3 > 0 ? $3 : %g)", y.low) : "3";
    if (x_intervals)
        script_element(script, "data index %zu using 1:4:2:3:5:6 with xyerrorbars ls %zu dt solid lw 0.6", block,
                       style);
    else if (y_intervals && series->stroke == STROKE_MEASURED)
        script_element(script, "data index %zu using 1:2:%s:4 with yerrorbars ls %zu dt solid lw 0.6", block, low,
                       style);
    else if (y_intervals)
        script_element(script, "data index %zu using 1:%s:4 with filledcurves ls %zu", block, low, style);
    static const char *const strokes[][2] = {[STROKE_MEASURED] = {"linespoints", ""},
                                             [STROKE_CURVE] = {"linespoints", " pointnumber 6"},
                                             [STROKE_TRACE] = {"lines", " dt solid lw 0.6"},
                                             [STROKE_DOTS] = {"points", " pointsize marker * 0.6 lw 0.6"}};
    script_element(script, "data index %zu%s with %s ls %zu%s", block, x_intervals ? " using 1:4" : "",
                   strokes[series->stroke][0], style, strokes[series->stroke][1]);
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
            if (series->data->len > 0 && !g_array_binary_search(looks, &series->look, compare_looks, NULL))
                g_array_sort(g_array_append_val(looks, series->look), compare_looks);
        }
    }
    return looks;
}

static double title_height(const Panel *panel) { return 0.07 + LINE_HEIGHT * (!!panel->title + !!panel->remark); }

static const char *quoted_title(const Panel *panel) {
    const char *title = label_quote(label_fit(panel->title ?: panel->remark ?: "", title_width));
    if (!panel->title || !panel->remark)
        return title;
    return phrase("%s . \"\\n\" . %s", title, label_quote(label_fit(panel->remark, title_width)));
}

static void write_figure(const LineChart *chart, const Panel *panels, size_t count, Gallery *gallery,
                         const char *name) {
    g_autoptr(GArray) looks = looks_drawn(panels, count);
    g_autoptr(GArray) key = g_array_new(false, false, sizeof(KeyEntry));
    for (guint i = 0; i < looks->len; i++) {
        Look look = g_array_index(looks, Look, i);
        g_array_append_vals(key, &(KeyEntry){look.label, phrase("linespoints ls %zu", look.number + 1)}, 1);
    }

    double plot_height = count == 1 ? 1.7 : count == 2 ? 1.4 : 1.2;
    double height = key_height(key) + x_label_height, left = 0;
    Extent x_extent = EXTENT_EMPTY;
    Ruler y[PANELS_IN_A_FIGURE];
    for (size_t p = 0; p < count; p++) {
        y[p] = axis_rule(&panels[p].y, 'y', y_extent(chart, &panels[p]), plot_height);
        left = fmax(left, y_label_width + y[p].label_width);
        height += title_height(&panels[p]) + plot_height + x_ticks_height;
        extent_join(&x_extent, panels[p].x_extent);
    }
    Ruler x = axis_rule(&chart->x, 'x', x_extent, FIGURE_WIDTH - left - 0.3);

    Script script = script_begin(height);
    script_line(&script, "set border 3 lw 0.6; set grid lt 1 lc '#E2E2E2' lw 0.5; set errorbars 0.5");
    script_line(&script, "set style fill transparent solid 0.15 noborder");
    for (guint i = 0; i < looks->len; i++)
        script_line(&script, "%s", look_definition(g_array_index(looks, Look, i)));
    script_line(&script, "%s", x.commands);
    double depth = key_height(key);
    for (size_t p = 0; p < count; p++) {
        const Panel *panel = &panels[p];
        depth += title_height(panel);
        script_margins(&script, left, fmax(0.1, x.label_width / 2 + 0.02), depth, depth + plot_height);
        depth += plot_height + x_ticks_height;
        script_line(&script, "set title %s offset 0, -0.7", quoted_title(panel));
        script_line(&script, "set ylabel %s offset 0.8, 0", label_quote(label_fit(panel->y.label, plot_height + 0.3)));
        script_line(&script, "%s", y[p].commands);
        for (guint i = 0; i < panel->series->len; i++)
            if (g_array_index(panel->series, Series, i).data->len > 0)
                plot_series(&script, panel, &g_array_index(panel->series, Series, i), y[p]);
        if (p + 1 == count) {
            script_line(&script, "set xlabel %s offset 0, 0.5", label_quote(label_fit(chart->x.label, title_width)));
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

void lines_end(LineChart *chart, Gallery *gallery, const char *name) {
    for (guint i = chart->panels->len; i-- > 0;)
        if (isinf(g_array_index(chart->panels, Panel, i).y_extent.least))
            g_array_remove_index(chart->panels, i);
    size_t count = chart->panels->len, figures = (count + PANELS_IN_A_FIGURE - 1) / PANELS_IN_A_FIGURE;
    for (size_t i = 0; i < figures; i++) {
        size_t first = count * i / figures, end = count * (i + 1) / figures;
        Panel *panels = &g_array_index(chart->panels, Panel, first);
        drop_repeated_titles(panels, end - first);
        write_figure(chart, panels, end - first, gallery, name);
    }
    g_array_unref(chart->panels);
    g_free(chart);
}
