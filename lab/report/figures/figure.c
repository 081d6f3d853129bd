/* figure.c: see figure.h. */
#include "lab/report/figures/figure.h"

static const FigureKind *const kinds[] = {
#define X(name) &name##_figure,
    FIGURE_KINDS(X)
#undef X
};

void figures_keep(const Observation *observation, Sample *sample) {
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (kinds[i]->keep)
            kinds[i]->keep(observation, sample);
}

void figures_draw(const Study *study, Gallery *gallery) {
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        gallery_open_section(gallery, kinds[i]->title, kinds[i]->caption, kinds[i]->absence);
        kinds[i]->draw(study, gallery);
    }
}

Axis metric_axis(const Study *study, MetricId metric, Scale scale) {
    return (Axis){metric_heading(metric_at(&study->metrics, metric)), scale, NULL};
}

const char *figure_name(const char *kind, const char *part) { return phrase_join(kind, "-", part); }

const char *comparison_name(const Study *study, const Comparison *comparison) {
    return figure_name(comparison->workload, condition_name(study, comparison->condition));
}

void plot_rows(LineChart *chart, const Comparison *comparison, const char *title, Axis y, RowPlotter *plot) {
    lines_panel(chart, title, y);
    lines_remark(chart, comparison_failures(comparison));
    FOR_EACH(const Row, row, comparison->rows) {
        lines_series(chart, look_of(row->contender), STROKE_CURVE);
        if (!row->failures)
            plot(chart, row);
    }
}

void draw_comparisons(const Study *study, Gallery *gallery, const char *name, Axis x, Axis y, RowPlotter *plot) {
    bool together = study->comparisons->len <= PANELS_IN_A_FIGURE;
    LineChart *chart = NULL;
    for (guint i = 0; i < study->comparisons->len; i++) {
        const Comparison *comparison = study->comparisons->pdata[i];
        const Comparison *next = i + 1 < study->comparisons->len ? study->comparisons->pdata[i + 1] : NULL;
        chart = chart ?: lines_new(x);
        plot_rows(chart, comparison, comparison->title, y, plot);
        if (!next || (!together && next->workload != comparison->workload))
            lines_end(g_steal_pointer(&chart), gallery, figure_name(name, together ? "" : comparison->workload));
    }
}

void plot_points(LineChart *chart, const GArray *points) {
    for (guint i = 0; i < points->len; i++)
        lines_point(chart, g_array_index(points, Point, i).x, estimate_plain(g_array_index(points, Point, i).y));
}

void plot_mean_curve(LineChart *chart, const Row *row, const char *curve, double from_x) {
    guint length = G_MAXUINT;
    FOR_EACH(Sample, sample, row->samples)
        length = MIN(length, sample_curve(sample, curve)->len);
    g_autofree double *values = g_new(double, row->samples->len);
    for (guint i = 0; i < length; i++) {
        Point point = {0};
        for (guint j = 0; j < row->samples->len; j++) {
            point = g_array_index(sample_curve(row->samples->pdata[j], curve), Point, i);
            values[j] = point.y;
        }
        Estimate mean = estimate_mean(values, row->samples->len);
        if (!isnan(mean.value) && point.x >= from_x)
            lines_point(chart, point.x, mean);
    }
}
