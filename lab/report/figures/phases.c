/* phases.c: where the time in pauses goes. Each collector has its own phases, and so its own figure. */
#include "lab/report/figures/any_metric.h"

typedef struct Share {
    MetricId phase;
    double time;
} Share;

static gint compare_shares(gconstpointer a, gconstpointer b) {
    const Share *left = a, *right = b;
    return COMPARE(right->time, left->time);
}

/* The phases that take most of these contenders' time, longest first. */
static Stack longest_phases(const Study *study, GPtrArray *contenders) {
    g_autoptr(GArray) shares = g_array_new(false, false, sizeof(Share));
    for (MetricId id = METRIC_BUILT_IN_COUNT; id < study->metrics.all->len; id++) {
        if (metric_at(&study->metrics, id)->kind != METRIC_KIND_PHASE)
            continue;
        Share share = {id, 0};
        FOR_EACH(const Row, row, study->rows)
            if (g_ptr_array_find(contenders, row->contender, NULL))
                share.time += fmax(0, row_mean(row, id).value);
        if (share.time > 0)
            g_array_append_val(shares, share);
    }
    g_array_sort(shares, compare_shares);
    Stack stack = {.total = METRIC_PAUSED, .count = MIN(shares->len, MOST_PARTS - 1), .rest = "The rest"};
    for (size_t i = 0; i < stack.count; i++) {
        stack.parts[i] = g_array_index(shares, Share, i).phase;
        stack.names[i] = metric_at(&study->metrics, stack.parts[i])->label;
    }
    return stack;
}

static void draw(const Study *study, Gallery *gallery) {
    FOR_EACH(const Contender, first, study->contenders) {
        g_autoptr(GPtrArray) alike = g_ptr_array_new();
        FOR_EACH(Contender, contender, study->contenders)
            if (contender->collector == first->collector && contender->vm == first->vm)
                g_ptr_array_add(alike, contender);
        if (alike->pdata[0] != first)
            continue;
        Stack stack = longest_phases(study, alike);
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
