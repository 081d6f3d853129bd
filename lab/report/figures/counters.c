/* counters.c: CPU time and each counter, split among the mutators, the compiler and the collector. */
#include "lab/report/figures/any_metric.h"

/* The compiler has a place in the key only if it did something. */
static void draw_split(const Study *study, Gallery *gallery, const char *name, Stack stack, MetricId compiler) {
    if (study_exceeds_zero(study, compiler)) {
        stack.parts[stack.count] = compiler;
        stack.names[stack.count++] = "Compiler";
        stack.needs_first = true;
    }
    draw_stacks(study, gallery, name, study->contenders, &stack);
}

static void draw(const Study *study, Gallery *gallery) {
    draw_split(study, gallery, "cpu", (Stack){METRIC_CPU, 1, {METRIC_MUTATOR_CPU}, {"Mutator"}, "GC"},
               METRIC_COMPILER_CPU);
    const Metrics *metrics = &study->metrics;
    for (MetricId id = METRIC_BUILT_IN_COUNT; id < metrics->all->len; id++) {
        const char *name = metric_at(metrics, id)->name;
        if (metric_at(metrics, id)->kind != METRIC_KIND_HARDWARE)
            continue;
        MetricId mutator = metrics_find(metrics, phrase("%s.mutator", name));
        MetricId pause = metrics_find(metrics, phrase("%s.pause", name));
        draw_split(study, gallery, figure_name("counter", name),
                   (Stack){id, 2, {mutator, pause}, {"Mutator", "Pauses"}, "Concurrent GC"},
                   metrics_find(metrics, phrase("%s.compiler", name)));
    }
}

const FigureKind counters_figure = {
    .title = "CPU and counters",
    .caption = "CPU time, and each counter that was asked for, split among the mutators, the compiler and the "
               "collector, with the 95% interval of the total.",
    .absence = "no successful run measured them; a HotSpot log by itself cannot",
    .draw = draw,
};
