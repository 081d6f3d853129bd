/* results.c: see results.h. */
#include "lab/report/results.h"

static void run_clear(gpointer element) {
    Run *run = element;
    invocation_clear(&run->invocation);
    g_clear_pointer(&run->trace, trace_free);
}

Results *results_new(const Experiment *experiment) {
    size_t heaps = experiment->heaps->len, collectors = experiment->collectors->len;
    Results *results = g_new(Results, 1);
    results->experiment = experiment;
    results->comparison_count = experiment->workloads->len * heaps;
    results->cell_count = results->comparison_count * collectors;
    results->cells = g_new(Cell, results->cell_count);
    for (size_t i = 0; i < results->cell_count; i++) {
        Cell *cell = &results->cells[i];
        cell->workload = g_ptr_array_index(experiment->workloads, i / collectors / heaps);
        cell->heap = g_array_index(experiment->heaps, Bytes, i / collectors % heaps);
        cell->heap_name = heap_size_format(cell->heap);
        cell->collector = g_ptr_array_index(experiment->collectors, i % collectors);
        cell->runs = g_array_new(false, false, sizeof(Run));
        g_array_set_clear_func(cell->runs, run_clear);
    }
    return results;
}

Comparison results_comparison(const Results *results, size_t index) {
    size_t collectors = results->experiment->collectors->len;
    return (Comparison){&results->cells[index * collectors], collectors};
}

const char *cell_failure(const Cell *cell) {
    for (guint i = 0; i < cell->runs->len; i++)
        if (cell_run(cell, i)->invocation.failure)
            return cell_run(cell, i)->invocation.failure;
    return NULL;
}

static gint compare_times(gconstpointer a, gconstpointer b) {
    const Nanoseconds *left = a, *right = b;
    return (*left > *right) - (*left < *right);
}

GArray *cell_pooled_pauses(const Cell *cell) {
    GArray *durations = g_array_new(false, false, sizeof(Nanoseconds));
    if (cell_failure(cell))
        return durations;
    for (guint i = 0; i < cell->runs->len; i++) {
        const GArray *pauses = cell_run(cell, i)->trace->pauses;
        for (guint j = 0; j < pauses->len; j++)
            g_array_append_val(durations, g_array_index(pauses, Pause, j).duration);
    }
    g_array_sort(durations, compare_times);
    return durations;
}

void results_free(Results *results) {
    for (size_t i = 0; i < results->cell_count; i++) {
        g_free(results->cells[i].heap_name);
        g_array_unref(results->cells[i].runs);
    }
    g_free(results->cells);
    g_free(results);
}
