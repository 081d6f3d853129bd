/* runner.c: see runner.h. */
#include "lab/run/runner.h"

#include "lab/base/scratch.h"
#include "lab/run/characterise.h"
#include "lab/run/environment.h"
#include "lab/run/minheap.h"
#include "lab/run/progress.h"

#include <signal.h>
#include <stdio.h>

static volatile sig_atomic_t was_suspended;

static void note_suspension(int signal) { was_suspended = true; }

static MinheapSearch search_for(const Experiment *experiment, const Workload *workload) {
    return (MinheapSearch){workload, experiment->minheap_configuration, experiment->minheap_step,
                           experiment->timeout_seconds};
}

Bytes runner_known_minimum(const ResultFolder *folder, const Workload *workload) {
    MinheapSearch search = search_for(folder->experiment, workload);
    return result_folder_minimum(folder, workload) ?: minheap_recall(&search);
}

bool runner_settle_minimum(const ResultFolder *folder, const Workload *workload, GError **error) {
    if (!folder->experiment->minheap_configuration || result_folder_minimum(folder, workload) > 0)
        return true;
    MinheapSearch search = search_for(folder->experiment, workload);
    Bytes minimum;
    if (!minheap_find(&search, &minimum, error))
        return false;
    fprintf(stderr, "The minimum heap of %s under %s is %g MiB.\n", workload->name, search.configuration->name,
            in_mebibytes(minimum));
    return result_folder_keep_minimum(folder, workload, minimum, error);
}

static Invocation invocation_for(const Experiment *experiment, const PlannedRun *run, Bytes minimum,
                                 const Entries *extras, const char *folder) {
    return (Invocation){run->workload,
                        run->configuration,
                        plan_heap(experiment, run, minimum),
                        experiment->iterations,
                        experiment->timeout_seconds,
                        extras,
                        folder};
}

static bool run_once(const ResultFolder *folder, const PlannedRun *run, Progress *progress, GError **error) {
    const Experiment *experiment = folder->experiment;
    g_autofree char *path = plan_folder(run, folder->path), *label = plan_label(experiment, run);
    g_autoptr(Entries) extras = experiment_extras(experiment, run->configuration, run->sweep_value, run->invocation);
    Invocation invocation = invocation_for(experiment, run, result_folder_minimum(folder, run->workload), extras, path);
    progress_draw(progress, label);

    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(DataFiles) data_files = data_files_find(run->workload, run->configuration);
    RunStart start = {now, environment_load(), data_files};
    g_auto(RunResult) result = {0};
    do { /* a run that spans a Ctrl-Z has no meaningful time */
        was_suspended = false;
        run_result_clear(&result);
        if (!invocation_run(&invocation, &result, error))
            return false;
    } while (was_suspended);
    if (result.failure_kind == FAILURE_KILLED) /* a shutdown or `scancel` is about to end the lab too: blame no run */
        g_usleep(G_USEC_PER_SEC);
    if (!result_folder_finish(folder, run, &invocation, start, &result, error))
        return false;
    progress_count(progress, run->cell, result.process.wall_time);
    progress_tell(progress, label, result.process.wall_time, result.failure);
    return true;
}

bool runner_run(const ResultFolder *folder, size_t block, GError **error) {
    const Experiment *experiment = folder->experiment;
    g_autoptr(Progress) progress = progress_new(plan_cells(experiment));
    size_t finished_before = 0;
    FinishedRun finished;
    for (size_t i = 0; i < plan_length(experiment); i++) {
        PlannedRun run = plan_run(experiment, i);
        if (block != ALL_BLOCKS && run.block != block)
            continue;
        progress_expect(progress, run.cell);
        if (result_folder_look_up(folder, &run, &finished)) {
            progress_count(progress, run.cell, finished.wall_time);
            finished_before++;
        }
    }
    if (finished_before > 0)
        fprintf(stderr, "Resuming %s. Runs already finished: %zu.\n", folder->shown, finished_before);

    signal(SIGCONT, note_suspension);
    for (size_t i = 0; i < plan_length(experiment); i++) {
        PlannedRun run = plan_run(experiment, i);
        bool is_due = (block == ALL_BLOCKS || run.block == block) && !result_folder_look_up(folder, &run, &finished);
        if (is_due && !run_once(folder, &run, progress, error))
            return false;
    }
    for (guint i = 0; experiment->characterises && i < experiment->workloads->len; i++)
        if ((block == ALL_BLOCKS || block == plan_last_block(experiment, i)) && !characterise(folder, i, error))
            return false;
    return true;
}

void runner_rehearse(const ResultFolder *folder) {
    const Experiment *experiment = folder->experiment;
    SCRATCH(Bytes, minima, experiment->workloads->len);
    for (guint i = 0; experiment->minheap_configuration && i < experiment->workloads->len; i++)
        minima[i] = runner_known_minimum(folder, experiment->workloads->pdata[i]);
    size_t due = 0, length = plan_length(experiment);
    for (size_t i = 0; i < length; i++) {
        PlannedRun run = plan_run(experiment, i);
        if (result_folder_look_up(folder, &run, &(FinishedRun){0}) && result_folder_check_run(folder, &run, NULL))
            continue;
        due++;
        g_autofree char *path = plan_folder(&run, folder->path), *label = plan_label(experiment, &run);
        g_autoptr(Entries) extras = experiment_extras(experiment, run.configuration, run.sweep_value, run.invocation);
        Invocation invocation = invocation_for(experiment, &run, minima[run.workload_index], extras, path);
        g_autofree char *command = invocation.heap > 0 ? invocation_describe(&invocation) : NULL;
        printf("# [%zu/%zu] %s\n%s", i + 1, length, label, command ?: "# after a search for the minimum heap\n");
    }
    printf("# Runs to make: %zu of %zu, into %s\n", due, length, folder->shown);
}
