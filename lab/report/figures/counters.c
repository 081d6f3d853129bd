/* counters.c: CPU time and each counter, split between the mutators and the collector. */
#include "lab/report/figures/any_metric.h"

static void draw(const Study *study, Gallery *gallery) {
    draw_stacks(study, gallery, "cpu", study->contenders,
                &(Stack){METRIC_CPU, 1, {METRIC_MUTATOR_CPU}, {"Mutator"}, "GC"});
    const Metrics *metrics = &study->metrics;
    for (MetricId id = METRIC_BUILT_IN_COUNT; id < metrics->all->len; id++) {
        const char *name = metric_at(metrics, id)->name;
        if (metric_at(metrics, id)->kind != METRIC_KIND_HARDWARE)
            continue;
        MetricId mutator = metrics_find(metrics, phrase("%s.mutator", name));
        MetricId pause = metrics_find(metrics, phrase("%s.pause", name));
        draw_stacks(study, gallery, figure_name("counter", name), study->contenders,
                    &(Stack){id, 2, {mutator, pause}, {"Mutator", "Pauses"}, "Concurrent GC"});
    }
}

const FigureKind counters_figure = {
    .title = "CPU and counters",
    .caption = "CPU time, and each counter that was asked for, split between the mutators and the collector, with the "
               "95% interval of the total.",
    .absence = "no successful run measured them; a HotSpot log by itself cannot",
    .draw = draw,
};
