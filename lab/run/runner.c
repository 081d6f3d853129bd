/* runner.c: see runner.h. */
#include "lab/run/runner.h"

#include "lab/base/files.h"
#include "lab/run/result_folder.h"

#include <stdio.h>

/* The trace must be whole, and of the run that was asked for: a program's own options come later and would win. */
static void take_trace(Run *run, const Cell *cell, const char *path) {
    Invocation *invocation = &run->invocation;
    if (invocation->vm_name)
        invocation_require_vm(invocation, invocation->vm_name, "Midden");
    g_autoptr(GError) error = NULL;
    run->trace = trace_read(path, &error);
    if (!run->trace) {
        invocation_reject(invocation, "no usable trace: %s", error->message);
        return;
    }
    invocation_require_vm(invocation, run->trace->vm, "Midden");
    if (!g_str_equal(run->trace->collector, cell->collector))
        invocation_reject(invocation, "the VM used the collector %s", run->trace->collector);
    if (run->trace->heap_initial != cell->heap || run->trace->heap_max != cell->heap)
        invocation_reject(invocation, "the VM used a heap of %g to %g MiB: leave -Xms and -Xmx to --heap",
                          in_mebibytes(run->trace->heap_initial), in_mebibytes(run->trace->heap_max));
    if (!run->trace->complete)
        invocation_reject(invocation, "the trace is cut off: it has no end record");
}

/* What the run's other files cannot tell a later reader. It is written last, so it also marks the run as finished. */
static bool write_outcome(const Invocation *invocation, const char *folder, GError **error) {
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_key_file_set_string(keys, "outcome", "status", invocation->failure ? "failed" : "ok");
    if (invocation->failure)
        g_key_file_set_string(keys, "outcome", "cause", invocation->failure);
    g_key_file_set_int64(keys, "outcome", "wall_ns", invocation->wall_time);
    g_autofree char *text = g_key_file_to_data(keys, NULL, NULL);
    return write_file(folder, "outcome.ini", text, error);
}

static bool run_once(const Experiment *experiment, Cell *cell, const char *results_folder, GError **error) {
    g_autofree char *folder =
        result_folder_for_run(results_folder, cell->workload, cell->collector, cell->heap, cell->runs->len + 1);
    g_autofree char *trace_path = g_build_filename(folder, "trace.jsonl", NULL);
    g_autofree char *collector = g_strconcat("-XX:GC=", cell->collector, NULL);
    g_autofree char *initial_heap = g_strconcat("-Xms", cell->heap_name, NULL);
    g_autofree char *max_heap = g_strconcat("-Xmx", cell->heap_name, NULL);
    g_autofree char *trace = g_strconcat("-XX:GCTrace=", trace_path, NULL);
    char *const vm_command[] = {experiment->vm, collector, initial_heap, max_heap, trace, NULL};

    Run run = {0};
    if (!invocation_run(&run.invocation, vm_command, cell->workload, experiment->timeout_seconds, folder, error))
        return false;
    take_trace(&run, cell, trace_path);
    g_array_append_val(cell->runs, run);
    if (run.invocation.failure)
        fprintf(stderr, "FAILED: %s\n", run.invocation.failure);
    else
        fprintf(stderr, "%.2f s, pauses: %u\n", in_seconds(run.invocation.wall_time), run.trace->pauses->len);
    return write_outcome(&run.invocation, folder, error);
}

/* Each round runs every cell once, so that drift in the machine's speed falls on all alike. Each starts one cell
 * further on, so that none always comes first. */
bool runner_run(Results *results, const char *folder, GError **error) {
    const Experiment *experiment = results->experiment;
    size_t started = 0, total = results->cell_count * experiment->invocations;
    for (unsigned round = 0; round < experiment->invocations; round++) {
        for (size_t i = 0; i < results->cell_count; i++) {
            Cell *cell = &results->cells[(round + i) % results->cell_count];
            fprintf(stderr, "[%zu/%zu] %s, %s, %s ... ", ++started, total, cell->workload->name, cell->collector,
                    cell->heap_name);
            if (!run_once(experiment, cell, folder, error))
                return false;
        }
    }
    return true;
}
