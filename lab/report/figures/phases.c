/* phases.c: where the time in pauses goes. Each collector has its own phases, and so its own figure. */
#include "lab/report/figures/any_metric.h"

static const char *phase_name(const Metric *metric, const Metric *total) {
    return metric->kind == METRIC_KIND_PHASE ? metric->label : NULL;
}

static void draw(const Study *study, Gallery *gallery) {
    FOR_EACH(const Contender, first, study->contenders) {
        g_autoptr(GPtrArray) alike = contenders_led_by(study, first);
        Stack stack = {.total = METRIC_PAUSED, .rest = "The rest"};
        stack_add_largest(&stack, study, alike, phase_name);
        if (stack.count > 0)
            draw_stacks(study, gallery, figure_name("phases", first->name), alike, &stack);
    }
}

const FigureKind phases_figure = {
    .title = "Phases",
    .caption = "Time paused, split among the longest outermost phases in the key's order, with the 95% interval of the "
               "total. “The rest” includes the time to safepoint. summary.csv has every phase.",
    .absence = "no successful run recorded phases; a HotSpot log has them with -Xlog:gc*",
    .draw = draw,
};
