/* command_run.c: `midden-lab run` checks all that it can, makes the runs that are not yet made, and reports. */
#include "lab/commands.h"
#include "lab/report/report.h"
#include "lab/run/options.h"
#include "lab/run/runner.h"
#include "lab/run/slurm.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static const Usage usage = {
    .summary = "Runs each workload in each configuration at each heap size, then writes a report.\n"
               "A WORKLOAD is a name from `midden-lab list` or the path of a manifest, with any :PARAMETER=VALUE.\n"
               "An experiment file has the same keys as the options below. The same command resumes.\n"
               "\n"
               "  midden-lab run --gc serial,g1,hotspot:g1 --heap 1.5x,2x,4x --out DIR h2 binary-trees:depth=18\n"
               "  midden-lab run --gc semispace,serial --heap 64m --out DIR -- -cp app.jar Main args\n"
               "  midden-lab run study.ini",
};

/* There is nothing to tidy: the VM dies with the lab, and a run counts only once its outcome is written. */
static void on_interruption(int number) {
    static const char message[] = "\nInterrupted. The same command resumes.\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    signal(number, SIG_DFL);
    raise(number);
}

static bool run_here(const ResultFolder *folder, GError **error) {
    const GPtrArray *workloads = folder->experiment->workloads;
    for (guint i = 0; i < workloads->len; i++)
        if (!runner_settle_minimum(folder, workloads->pdata[i], error))
            return false;
    return runner_run(folder, ALL_BLOCKS, error);
}

static bool has_failed_run(const ResultFolder *folder) {
    for (size_t i = 0; i < plan_length(folder->experiment); i++) {
        PlannedRun run = plan_run(folder->experiment, i);
        FinishedRun finished;
        if (!result_folder_look_up(folder, &run, &finished) || finished.failed)
            return true;
    }
    return false;
}

int command_run(char *const *arguments) {
    g_autoptr(GError) error = NULL;
    Entries *entries = options_parse(arguments, &usage, &error);
    g_autoptr(Experiment) experiment = entries ? experiment_new(entries, &error) : NULL;
    g_autoptr(ResultFolder) folder =
        experiment && experiment_probe(experiment, &error) ? result_folder_find(experiment, &error) : NULL;
    if (!folder)
        return complain(error, EXIT_USAGE);
    if (experiment_entry(experiment, "dry-run")) {
        runner_rehearse(folder);
        return EXIT_SUCCESS;
    }
    const Entry *task = experiment_entry(experiment, "task");
    if (task)
        return slurm_do_task(folder, task->value, &error) ? EXIT_SUCCESS : complain(error, EXIT_FAILURE);

    bool on_slurm = experiment->backend == BACKEND_SLURM;
    if (!report_check_tools(&error) || (on_slurm && !slurm_check_tools(&error)) || !result_folder_claim(folder, &error))
        return complain(error, EXIT_USAGE);
    signal(SIGINT, on_interruption);
    ReportRequest report = {.inputs = (char *[]){folder->shown, NULL}, .out = folder->shown};
    if (!result_folder_reopen_damaged(folder, &error) || !(on_slurm ? slurm_run : run_here)(folder, &error) ||
        !report_write(&report, &error))
        return complain(error, EXIT_FAILURE);
    return has_failed_run(folder) ? EXIT_FAILURE : EXIT_SUCCESS;
}
