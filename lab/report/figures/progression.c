/* progression.c: see progression.h. */
#include "lab/report/figures/progression.h"

#include "lab/base/scratch.h"

static void progression_free(gpointer data) {
    Progression *progression = data;
    g_ptr_array_unref(progression->conditions);
    g_array_unref(progression->ticks);
    g_free(progression);
}

/* The axis along which a condition lies, or NULL. */
static const char *axis_label(const Condition *condition, Direction direction) {
    if (direction == ALONG_SWEEP)
        return condition->sweep_option;
    return !isnan(condition->heap_multiple) ? "Heap (× minimum)" : condition->heap ? "Heap (MiB)" : NULL;
}

static const char *held_fixed(const Condition *condition, Direction direction) {
    if (direction == ALONG_HEAP)
        return condition_sweep_name(condition);
    return *condition_heap_name(condition) ? phrase("%s heap", condition_heap_name(condition)) : "";
}

static Tick tick_of(const Condition *condition, Direction direction) {
    if (direction == ALONG_SWEEP)
        return (Tick){condition_sweep_number(condition), condition->sweep_value};
    double heap = isnan(condition->heap_multiple) ? in_mebibytes(condition->heap) : condition->heap_multiple;
    return (Tick){heap, phrase("%g", heap)};
}

/* Values that are not all numbers are spaced evenly, and a wide range gets a logarithmic axis. */
static void choose_scale(Progression *progression) {
    Tick *ticks = (Tick *)progression->ticks->data;
    size_t count = progression->ticks->len;
    bool numeric = true;
    for (size_t i = 0; i < count; i++)
        numeric &= !isnan(ticks[i].at);
    for (size_t i = 0; i < count && !numeric; i++)
        ticks[i].at = i + 1;
    if (numeric && ticks[0].at > 0 && ticks[count - 1].at >= 16 * ticks[0].at)
        progression->axis.scale = SCALE_LOGARITHMIC;
}

static Progression *progression_for(GPtrArray *all, const char *label, const char *fixed) {
    FOR_EACH(Progression, progression, all)
        if (g_str_equal(progression->axis.label, label) && g_str_equal(progression->fixed, fixed))
            return progression;
    Progression *progression = g_new(Progression, 1);
    GArray *ticks = g_array_new(false, false, sizeof(Tick));
    *progression = (Progression){g_ptr_array_new(), ticks, {label, SCALE_LINEAR, ticks}, fixed};
    g_ptr_array_add(all, progression);
    return progression;
}

GPtrArray *progressions_of(const Study *study, Direction direction) {
    GPtrArray *all = g_ptr_array_new_with_free_func(progression_free);
    FOR_EACH(Condition, condition, study->conditions) {
        const char *label = axis_label(condition, direction);
        if (!label)
            continue;
        Progression *progression = progression_for(all, label, held_fixed(condition, direction));
        Tick tick = tick_of(condition, direction);
        g_ptr_array_add(progression->conditions, condition);
        g_array_append_val(progression->ticks, tick);
    }
    for (guint i = all->len; i-- > 0;)
        if (((Progression *)all->pdata[i])->conditions->len < 2)
            g_ptr_array_remove_index(all, i);
    FOR_EACH(Progression, progression, all) {
        choose_scale(progression);
        if (all->len == 1)
            progression->fixed = "";
    }
    return all;
}

static const Row *row_at(const Study *study, const char *workload, const Progression *progression, size_t step,
                         const Contender *contender) {
    return comparison_row(study_comparison(study, workload, progression->conditions->pdata[step]), contender);
}

static double x_at(const Progression *progression, size_t step) {
    return g_array_index(progression->ticks, Tick, step).at;
}

const char *gaps_remark(const Study *study, GPtrArray *conditions, const char *workload) {
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    FOR_EACH(const Row, row, study->rows)
        if (row->failures && (!workload || row->comparison->workload == workload) &&
            g_ptr_array_find(conditions, row->comparison->condition, NULL))
            phrases_add(failed, row->contender->label);
    return failed->len ? phrase("gaps where runs failed: %s", phrase_list(failed, MOST_NAMED_FAILURES)) : NULL;
}

void plot_progression(LineChart *chart, const Study *study, const Progression *progression, const char *workload,
                      RowValue *value, MetricId metric) {
    lines_remark(chart, gaps_remark(study, progression->conditions, workload));
    FOR_EACH(const Contender, contender, study->contenders) {
        const Row *first = row_at(study, workload, progression, 0, contender);
        lines_series(chart, look_of(contender), STROKE_MEASURED);
        for (guint step = 0; step < progression->conditions->len; step++)
            lines_point(chart, x_at(progression, step),
                        value(row_at(study, workload, progression, step, contender), first, metric));
    }
}

static Estimate plain_value(const Row *row, const Row *first, MetricId metric) { return row_estimate(row, metric); }

/* The least positive mean of a workload under any contender and condition, or NAN. */
static double best_mean(const Study *study, const char *workload, MetricId metric) {
    double best = NAN;
    FOR_EACH(const Row, row, study->rows)
        if (row->comparison->workload == workload && row_mean(row, metric).value > 0)
            best = fmin(best, row_mean(row, metric).value);
    return best;
}

/* A metric with a unit is taken relative to each workload's best. A workload that has no best is dropped for everyone,
 * and named; of the rest, a point needs all. */
static void plot_geomean(LineChart *chart, const Study *study, const Progression *progression, MetricId metric) {
    const Metric *about = metric_at(&study->metrics, metric);
    if (study->clocks == CLOCKS_MIXED && about->clock && *about->unit)
        return; /* real and virtual times have no best in common */
    g_autoptr(GPtrArray) workloads = g_ptr_array_new();
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    SCRATCH(Mean, bests, study->workloads->len);
    SCRATCH(Mean, means, study->workloads->len);
    FOR_EACH(char, workload, study->workloads) {
        double best = best_mean(study, workload, metric);
        bests[workloads->len] = mean_exact(*about->unit ? best : 1);
        g_ptr_array_add(isnan(best) ? dropped : workloads, workload);
    }
    const char *title = dropped->len ? phrase("Geomean without %s", phrase_list(dropped, 2))
                                     : phrase("Geomean of %u workloads", workloads->len);
    lines_panel(
        chart, phrase_join(title, ", ", progression->fixed),
        (Axis){.label = metric_qualify(about, *about->unit ? phrase("%s / best", about->label) : about->label)});
    lines_remark(chart, gaps_remark(study, progression->conditions, NULL));
    FOR_EACH(const Contender, contender, study->contenders) {
        lines_series(chart, look_of(contender), STROKE_MEASURED);
        for (guint step = 0; step < progression->conditions->len; step++) {
            for (guint i = 0; i < workloads->len; i++)
                means[i] = row_mean(row_at(study, workloads->pdata[i], progression, step, contender), metric);
            lines_point(chart, x_at(progression, step), estimate_geomean_of_ratios(means, bests, workloads->len));
        }
    }
}

static void draw_workload(const Study *study, Gallery *gallery, const char *name, const Progression *progression,
                          const char *workload, const MetricId *metrics) {
    LineChart *chart = lines_new(progression->axis);
    for (const MetricId *metric = metrics; *metric != METRIC_NONE; metric++) {
        bool may_vanish = *metric == METRIC_PAUSED || *metric == METRIC_LONGEST_PAUSE;
        lines_panel(chart, phrase_join(workload, ", ", progression->fixed),
                    metric_axis(study, *metric, may_vanish ? SCALE_FROM_ZERO : SCALE_LINEAR));
        plot_progression(chart, study, progression, workload, plain_value, *metric);
    }
    lines_end(chart, gallery, figure_name(figure_name(name, workload), progression->fixed));
}

bool draw_progressions(const Study *study, Gallery *gallery, const char *name, Direction direction,
                       const MetricId *metrics) {
    g_autoptr(GPtrArray) all = progressions_of(study, direction);
    FOR_EACH(const Progression, progression, all) {
        LineChart *suite = lines_new(progression->axis);
        for (const MetricId *metric = metrics; *metric != METRIC_NONE && study->workloads->len > 1; metric++)
            plot_geomean(suite, study, progression, *metric);
        lines_end(suite, gallery, figure_name(figure_name(name, "geomean"), progression->fixed));
        FOR_EACH(const char, workload, study->workloads)
            draw_workload(study, gallery, name, progression, workload, metrics);
    }
    return all->len > 0;
}
