/* misses.c: misses in the simulated caches, by who made them. Each collector has its own phases, and so its own figure
 * beside the one that compares them all. */
#include "lab/report/figures/any_metric.h"

/* "L1" for simulated_l1_misses; NULL for a metric that is not a level's misses. */
static const char *level_of(const Metric *metric) {
    if (metric->kind != METRIC_KIND_SIMULATED || !g_str_has_suffix(metric->name, "_misses"))
        return NULL;
    g_autofree char *level = g_strndup(metric->name, strlen(metric->name) - strlen("_misses"));
    return phrase_take(g_utf8_strup(strrchr(level, '_') ? strrchr(level, '_') + 1 : level, -1));
}

static MetricId part_of(const Study *study, MetricId total, const char *suffix) {
    return metrics_find(&study->metrics, phrase("%s%s", metric_at(&study->metrics, total)->name, suffix));
}

/* The same parts of another counter. */
static Stack stack_like(const Study *study, const Stack *model, MetricId total) {
    Stack stack = *model;
    stack.total = total;
    size_t stem = strlen(metric_at(&study->metrics, model->total)->name);
    for (size_t i = 0; i < stack.count; i++)
        if (stack.parts[i] != METRIC_NONE)
            stack.parts[i] = part_of(study, total, metric_at(&study->metrics, model->parts[i])->name + stem);
    return stack;
}

static void add_comparison(BarChart *chart, const Study *study, const Comparison *comparison, GPtrArray *contenders,
                           const Stack *model) {
    bool alone = contenders->len == 1; /* its levels then make one group */
    if (alone)
        bars_group(chart, phrase_join(comparison->title, ": ", ((const Contender *)contenders->pdata[0])->label));
    for (MetricId id = model->total; id < study->metrics.all->len; id++) {
        const char *level = level_of(metric_at(&study->metrics, id));
        if (!level)
            continue;
        Stack stack = stack_like(study, model, id);
        if (!alone)
            bars_group(chart, phrase_join(comparison->title, ": ", level));
        FOR_EACH(const Row, row, comparison->rows)
            if (g_ptr_array_find(contenders, row->contender, NULL))
                bars_add_stack(chart, row, (Look){row->contender->index, alone ? level : row->contender->label},
                               &stack);
    }
}

/* `model` is the first level's stack. */
static void draw_levels(const Study *study, Gallery *gallery, const char *name, GPtrArray *contenders,
                        const Stack *model) {
    BarChart *chart = bars_of_stacks("Simulated misses", model);
    FOR_EACH(const Comparison, comparison, study->comparisons)
        add_comparison(chart, study, comparison, contenders, model);
    bars_end(chart, gallery, name);
}

static const char *phase_name(const Metric *metric, const Metric *total) {
    return g_str_has_prefix(metric->name, total->name) && metric->name[strlen(total->name)] == '.' ? metric->phase
                                                                                                   : NULL;
}

static void draw(const Study *study, Gallery *gallery) {
    MetricId first = METRIC_BUILT_IN_COUNT;
    while (first < study->metrics.all->len && !level_of(metric_at(&study->metrics, first)))
        first++;
    if (first == study->metrics.all->len)
        return;
    MetricId mutator = part_of(study, first, ".mutator");
    draw_levels(study, gallery, "simulated-misses", study->contenders,
                &(Stack){first, 2, {mutator, part_of(study, first, ".pause")}, {"Mutator", "Pauses"}, "Concurrent GC"});
    FOR_EACH(const Contender, leader, study->contenders) {
        g_autoptr(GPtrArray) alike = contenders_led_by(study, leader);
        Stack stack = {first, 1, {mutator}, {"Mutator"}, "The rest of GC"};
        stack_add_largest(&stack, study, alike, phase_name);
        if (stack.count > 1)
            draw_levels(study, gallery, figure_name("simulated-misses", leader->name), alike, &stack);
    }
}

const FigureKind misses_figure = {
    .title = "Simulated cache misses",
    .caption =
        "Misses in a model of the caches and the TLB, which sees only accesses to the heap: they are not measured. "
        "The first figure splits them among mutators, pauses and concurrent work, and each other among a "
        "collector's phases. The table “The simulated caches” gives the geometry.",
    .draw = draw,
};
