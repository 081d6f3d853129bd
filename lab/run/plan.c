/* plan.c: see plan.h. */
#include "lab/run/plan.h"

#include "lab/base/quote.h"
#include "lab/run/digest.h"

#include <math.h>

enum { DEFAULT_HEAP = 256 * MIB, LONGEST_PATH_PART = 120 };

/* Multiples are rounded up. HotSpot would round them further, so with a peer all get its grain. */
enum { HEAP_GRAIN = 64 * KIB, PEER_HEAP_GRAIN = 2 * MIB };

static size_t block_size(const Experiment *experiment) {
    return (size_t)experiment->configurations->len * MAX(experiment->sweep_values->len, 1);
}

size_t plan_blocks(const Experiment *experiment) { return (size_t)experiment->workloads->len * experiment->heaps->len; }
size_t plan_last_block(const Experiment *experiment, guint workload_index) {
    return ((size_t)workload_index + 1) * experiment->heaps->len - 1;
}
size_t plan_cells(const Experiment *experiment) { return plan_blocks(experiment) * block_size(experiment); }
size_t plan_length(const Experiment *experiment) { return plan_cells(experiment) * experiment->invocations; }

PlannedRun plan_run(const Experiment *experiment, size_t position) {
    size_t size = block_size(experiment), round = position / plan_cells(experiment);
    size_t block = position % plan_cells(experiment) / size, within = (position + round) % size;
    PlannedRun run = {
        .block = block,
        .cell = block * size + within,
        .invocation = round + 1,
        .workload_index = block / experiment->heaps->len,
        .configuration_index = within % experiment->configurations->len,
        .heap = g_array_index(experiment->heaps, Heap, block % experiment->heaps->len),
    };
    run.workload = experiment->workloads->pdata[run.workload_index];
    run.configuration = experiment->configurations->pdata[run.configuration_index];
    if (experiment->sweep_option)
        run.sweep_value = entries_at(experiment->sweep_values, within / experiment->configurations->len);
    if (run.heap.bytes == 0 && run.heap.multiple == 0)
        run.heap.bytes = run.workload->heap ?: DEFAULT_HEAP;
    return run;
}

Bytes plan_heap(const Experiment *experiment, const PlannedRun *run, Bytes minimum) {
    Bytes grain = HEAP_GRAIN, exact = llround(run->heap.multiple * (double)minimum);
    for (guint i = 0; i < experiment->configurations->len; i++)
        if (((const Configuration *)experiment->configurations->pdata[i])->peer)
            grain = PEER_HEAP_GRAIN;
    return run->heap.bytes ?: (exact + grain - 1) / grain * grain;
}

char *plan_path_part(const char *name) {
    g_autofree char *quoted = quote_file_name(name), *digest = digest_text(name);
    return strlen(quoted) <= LONGEST_PATH_PART ? g_steal_pointer(&quoted)
                                               : g_strdup_printf("%.*s-%s", LONGEST_PATH_PART, quoted, digest);
}

char *plan_folder(const PlannedRun *run, const char *results) {
    g_autofree char *workload = plan_path_part(run->workload->name), *heap = heap_name(run->heap);
    g_autofree char *configuration = plan_path_part(run->configuration->name);
    g_autofree char *value = run->sweep_value ? plan_path_part(run->sweep_value->value) : NULL;
    return g_strdup_printf("%s/runs/%s/%s/%s%s%s/%u", results, workload, configuration, heap, value ? "-" : "",
                           value ?: "", run->invocation);
}

char *plan_label(const Experiment *experiment, const PlannedRun *run) {
    g_autofree char *heap = heap_name(run->heap);
    GString *label = g_string_new(NULL);
    g_string_printf(label, "%s, %s, %s", run->workload->name, run->configuration->name, heap);
    if (run->sweep_value)
        g_string_append_printf(label, ", %s=%s", experiment->sweep_option, run->sweep_value->value);
    return g_string_free(label, false);
}

char *plan_describe(const Experiment *experiment) {
    GString *text = g_string_new("position,workload,configuration,heap,sweep_value,invocation\n");
    for (size_t i = 0; i < plan_length(experiment); i++) {
        PlannedRun run = plan_run(experiment, i);
        g_autofree char *workload = quote_csv(run.workload->name), *configuration = quote_csv(run.configuration->name);
        g_autofree char *heap = heap_name(run.heap), *value = quote_csv(run.sweep_value ? run.sweep_value->value : "");
        g_string_append_printf(text, "%zu,%s,%s,%s,%s,%u\n", i + 1, workload, configuration, heap, value,
                               run.invocation);
    }
    return g_string_free(text, false);
}
