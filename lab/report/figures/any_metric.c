/* any_metric.c: see any_metric.h. */
#include "lab/report/figures/any_metric.h"

#include "lab/base/scratch.h"
#include "lab/report/figures/progression.h"

static void plot_against(LineChart *chart, const Study *study, const char *workload, const Contender *contender,
                         MetricId y, MetricId x) {
    lines_series(chart, look_of(contender), STROKE_MEASURED);
    const Condition *last = NULL;
    FOR_EACH(const Condition, condition, study->conditions) {
        const Row *row = comparison_row(study_comparison(study, workload, condition), contender);
        if (!row)
            continue;
        if (last && last->sweep_option && !g_str_equal(condition_heap_name(last), condition_heap_name(condition)))
            lines_point(chart, NAN, estimate_plain(NAN)); /* a sweep has a line for each heap */
        lines_estimates(chart, row_estimate(row, x), row_estimate(row, y));
        last = condition;
    }
}

void draw_metric_against(const Study *study, Gallery *gallery, const char *name, MetricId y, MetricId x) {
    FOR_EACH(const char, workload, study->workloads) {
        LineChart *chart = lines_new(metric_axis(study, x, SCALE_LINEAR));
        lines_panel(chart, workload, metric_axis(study, y, SCALE_LINEAR));
        lines_remark(chart, gaps_remark(study, study->conditions, workload));
        FOR_EACH(const Contender, contender, study->contenders)
            plot_against(chart, study, workload, contender, y, x);
        lines_end(chart, gallery, figure_name(name, workload));
    }
}

/* What a comparison's bars are divided by: the baseline's mean, or with none, 1. The baseline's own bar is divided by
 * a constant, and so shows how well it is known. */
static Mean divisor(const Study *study, const Comparison *comparison, const Contender *contender,
                    const Contender *baseline, MetricId metric) {
    if (!baseline)
        return mean_exact(1);
    const Row *row = comparison_row(comparison, baseline);
    bool comparable = rows_comparable(row, comparison_row(comparison, contender), metric_at(&study->metrics, metric));
    Mean mean = row_mean(comparable ? row : NULL, metric);
    return contender == baseline ? mean_exact(mean.value) : mean;
}

static void add_geomean_group(BarChart *chart, const Study *study, const Condition *condition,
                              const Contender *baseline, MetricId metric) {
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    FOR_EACH(Comparison, comparison, study->comparisons) {
        if (comparison->condition == condition && divisor(study, comparison, NULL, baseline, metric).value > 0)
            g_ptr_array_add(kept, comparison);
        else if (comparison->condition == condition)
            phrases_add(dropped, comparison->workload);
    }
    if (kept->len < 2)
        return;
    bars_group(chart, dropped->len ? phrase("Geomean without %s", phrase_list(dropped, 2)) : "Geomean");
    SCRATCH(Mean, divisors, kept->len);
    SCRATCH(Mean, means, kept->len);
    FOR_EACH(const Contender, contender, study->contenders) {
        const char *absence = "0 in a workload";
        for (guint i = 0; i < kept->len; i++) {
            means[i] = row_mean(comparison_row(kept->pdata[i], contender), metric);
            divisors[i] = divisor(study, kept->pdata[i], contender, baseline, metric);
            absence = isnan(means[i].value) ? "incomplete" : isnan(divisors[i].value) ? "no baseline" : absence;
        }
        bars_add(chart, look_of(contender), estimate_geomean_of_ratios(means, divisors, kept->len), NULL, absence);
    }
}

static void add_comparison_group(BarChart *chart, const Study *study, const Comparison *comparison,
                                 const Contender *baseline, MetricId metric) {
    bars_group(chart, comparison->title);
    FOR_EACH(const Row, row, comparison->rows) {
        Mean mean = row_mean(row, metric), by = divisor(study, comparison, row->contender, baseline, metric);
        const char *absence = isnan(mean.value) ? row_absence(row) : by.value == 0 ? "baseline is 0" : "no baseline";
        bars_add(chart, look_of(row->contender), baseline ? estimate_ratio(mean, by) : mean_interval(mean), NULL,
                 absence);
    }
}

static bool baseline_can_divide(const Study *study, const Condition *condition, MetricId metric) {
    FOR_EACH(const Comparison, comparison, study->comparisons)
        if (comparison->condition == condition && divisor(study, comparison, NULL, study->baseline, metric).value > 0)
            return study->contenders->len > 1;
    return false;
}

void draw_metric_bars(const Study *study, Gallery *gallery, const char *name, MetricId metric, BarScale scale) {
    const Metric *about = metric_at(&study->metrics, metric);
    FOR_EACH(const Condition, condition, study->conditions) {
        bool divided = scale == BARS_TO_BASELINE && baseline_can_divide(study, condition, metric);
        bool ratios = divided || scale == BARS_OF_RATIOS;
        const Contender *baseline = divided ? study->baseline : NULL;
        const char *label =
            divided ? phrase("%s, relative to %s", metric_title(about), baseline->label) : metric_heading(about);
        BarChart *chart = bars_new(label, ratios ? 1 : NAN);
        FOR_EACH(const Comparison, comparison, study->comparisons)
            if (comparison->condition == condition)
                add_comparison_group(chart, study, comparison, baseline, metric);
        if (ratios)
            add_geomean_group(chart, study, condition, baseline, metric);
        bars_end(chart, gallery, figure_name(name, condition_name(study, condition)));
    }
}

void bars_add_stack(BarChart *chart, const Row *row, Look look, const Stack *stack) {
    Estimate total = row_estimate(row, stack->total);
    double parts[MOST_PARTS], rest = total.value;
    bool split = total.value == 0;
    for (size_t i = 0; i < stack->count; i++) {
        double part = row_mean(row, stack->parts[i]).value;
        split |= !isnan(part) && (i == 0 || !stack->needs_first);
        parts[i] = fmax(0, part);
        rest -= parts[i];
    }
    parts[stack->count] = fmax(0, rest);
    bars_add(chart, look, split ? total : estimate_plain(NAN), parts, row_absence(row));
}

BarChart *bars_of_stacks(const char *label, const Stack *stack) {
    BarChart *chart = bars_new(label, NAN);
    for (size_t i = 0; i < stack->count + (stack->rest != NULL); i++)
        bars_name_part(chart, i < stack->count ? stack->names[i] : stack->rest);
    return chart;
}

void draw_stacks(const Study *study, Gallery *gallery, const char *name, const GPtrArray *contenders,
                 const Stack *stack) {
    BarChart *chart = bars_of_stacks(metric_heading(metric_at(&study->metrics, stack->total)), stack);
    const Contender *only = contenders->len == 1 && study->comparisons->len > 1 ? contenders->pdata[0] : NULL;
    if (only)
        bars_group(chart, only->label);
    FOR_EACH(const Comparison, comparison, study->comparisons) {
        if (!only)
            bars_group(chart, comparison->title);
        FOR_EACH(const Contender, contender, contenders) {
            const Row *row = comparison_row(comparison, contender);
            if (row)
                bars_add_stack(chart, row, (Look){contender->index, only ? comparison->title : contender->label},
                               stack);
        }
    }
    bars_end(chart, gallery, name);
}

GPtrArray *contenders_led_by(const Study *study, const Contender *first) {
    GPtrArray *alike = g_ptr_array_new();
    FOR_EACH(Contender, contender, study->contenders)
        if (contender->collector == first->collector && contender->vm == first->vm)
            g_ptr_array_add(alike, contender);
    if (alike->pdata[0] != first)
        g_ptr_array_set_size(alike, 0);
    return alike;
}

typedef struct Share {
    MetricId part;
    double sum;
} Share;

static gint compare_shares(gconstpointer a, gconstpointer b) {
    const Share *left = a, *right = b;
    return COMPARE(right->sum, left->sum);
}

void stack_add_largest(Stack *stack, const Study *study, GPtrArray *contenders, PartName *name_of) {
    g_autoptr(GArray) shares = g_array_new(false, false, sizeof(Share));
    const Metric *total = metric_at(&study->metrics, stack->total);
    for (MetricId id = METRIC_BUILT_IN_COUNT; id < study->metrics.all->len; id++) {
        if (!name_of(metric_at(&study->metrics, id), total))
            continue;
        Share share = {id, 0};
        FOR_EACH(const Row, row, study->rows)
            if (g_ptr_array_find(contenders, row->contender, NULL))
                share.sum += fmax(0, row_mean(row, id).value);
        if (share.sum > 0)
            g_array_append_val(shares, share);
    }
    g_array_sort(shares, compare_shares);
    for (guint i = 0; i < shares->len && stack->count < MOST_PARTS - 1; i++) {
        MetricId part = stack->parts[stack->count] = g_array_index(shares, Share, i).part;
        stack->names[stack->count++] = name_of(metric_at(&study->metrics, part), total);
    }
}
