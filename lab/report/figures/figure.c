/* figure.c: see figure.h. */
#include "lab/report/figures/figure.h"

#include "lab/base/scratch.h"

enum { SLICES = 250 };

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

Axis time_axis(const Study *study, const char *label, const char *unit, Scale scale) {
    return (Axis){phrase("%s (%s)", label, study_time_unit(study, unit)), scale, NULL};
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
    for (guint i = 0; i < (together ? 1 : study->workloads->len); i++) {
        const char *workload = study->workloads->pdata[i];
        LineChart *chart = lines_new(x);
        FOR_EACH(const Comparison, comparison, study->comparisons)
            if (together || comparison->workload == workload)
                plot_rows(chart, comparison, comparison->title, y, plot);
        lines_end(chart, gallery, figure_name(name, together ? "" : workload));
    }
}

void points_thin(GArray *kept, const GArray *points, double length, Companion companion) {
    const Point *all = (const Point *)points->data;
    if (points->len <= 2 * SLICES) {
        g_array_append_vals(kept, all, points->len);
        return;
    }
    for (size_t first = 0, end; first < points->len; first = end) {
        size_t other = first, highest = first;
        double slice_end = (floor(all[first].x / length * SLICES) + 1) * length / SLICES;
        for (end = first + 1; end < points->len && all[end].x < slice_end; end++) {
            other = companion == LOWEST && all[end].y < all[other].y ? end : other;
            highest = all[end].y > all[highest].y ? end : highest;
        }
        g_array_append_vals(kept, &all[MIN(other, highest)], 1);
        g_array_append_vals(kept, &all[MAX(other, highest)], other != highest);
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
    SCRATCH(double, values, row->samples->len);
    for (guint i = 0; i < length; i++) {
        Point point = {0};
        for (guint j = 0; j < row->samples->len; j++) {
            point = g_array_index(sample_curve(row->samples->pdata[j], curve), Point, i);
            values[j] = point.y;
        }
        Mean mean = mean_of(values, row->samples->len);
        if (!isnan(mean.value) && point.x >= from_x)
            lines_mean(chart, point.x, mean);
    }
}
