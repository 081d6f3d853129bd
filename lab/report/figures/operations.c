/* operations.c: the mutators' stores and their barriers' slow paths, from the interpreter's exact counts. */
#include "lab/report/figures/any_metric.h"

typedef struct Part {
    const char *operation, *name;
} Part;

static MetricId rate_of(const Study *study, const char *operation) {
    return metrics_find(&study->metrics, phrase("%s" PER_1000_BYTECODES, operation));
}

/* Whether the parts leave anything of the total in any row, as those of stores do in a heap without generations. */
static bool has_rest(const Study *study, const Stack *stack) {
    FOR_EACH(const Row, row, study->rows) {
        double parts = 0;
        for (size_t i = 0; i < stack->count; i++)
            parts += fmax(0, row_mean(row, stack->parts[i]).value);
        if (parts < row_mean(row, stack->total).value * (1 - 1e-9))
            return true;
    }
    return false;
}

/* `parts` ends with an empty one. */
static void draw_rates(const Study *study, Gallery *gallery, const char *name, const char *total, const Part *parts) {
    Stack stack = {.total = rate_of(study, total)};
    for (const Part *part = parts; part->operation; part++) {
        stack.parts[stack.count] = rate_of(study, part->operation);
        stack.names[stack.count] = part->name;
        stack.count += stack.parts[stack.count] != METRIC_NONE;
    }
    stack.rest = has_rest(study, &stack) ? "No generations" : NULL;
    if (stack.total != METRIC_NONE && stack.count > 0)
        draw_stacks(study, gallery, name, study->contenders, &stack);
}

static void draw(const Study *study, Gallery *gallery) {
    draw_rates(study, gallery, "operations", "reference_stores",
               (const Part[]){{"young_to_young_stores", "Young to young"},
                              {"young_to_old_stores", "Young to old"},
                              {"old_to_young_stores", "Old to young"},
                              {"old_to_old_stores", "Old to old"},
                              {"null_stores", "Null"},
                              {0}});
    draw_rates(study, gallery, "operations-barriers", "barrier_slow_paths",
               (const Part[]){{"load_barrier_slow_paths", "Load"},
                              {"pre_store_barrier_slow_paths", "Before a store"},
                              {"post_store_barrier_slow_paths", "After a store"},
                              {0}});
}

const FigureKind operations_figure = {
    .title = "Operations",
    .caption =
        "Reference stores, by the generation of the object stored into and then of the one stored; and the times "
        "that each barrier took its slow path. Counts are exact, and do not depend on the interpreter's speed.",
    .draw = draw,
};
