/* result_folder.h: a folder holds the results of one experiment, on one build, and no finished run in it is
 * overwritten unless it is damaged. docs/result-folder.md lists its files. */
#pragma once

#include "lab/run/data_files.h"
#include "lab/run/invocation.h"
#include "lab/run/plan.h"

typedef struct ResultFolder {
    const Experiment *experiment;
    char *shown; /* its path as the user would write it */
    char *path;  /* absolute */
    char *identity;
} ResultFolder;

/* The folder that the probed experiment names, or its default one. Fails if that holds anything but runs of the same
 * experiment on the same data. Unless the user gave a number of iterations, the experiment takes the folder's. Writes
 * nothing. */
ResultFolder *result_folder_find(Experiment *experiment, GError **error);

/* Keeps other labs out until this one ends, however it ends. Part 0 is for the lab that the user started, and each
 * Slurm task has another. */
bool result_folder_lock(const ResultFolder *folder, size_t part, GError **error);

/* Makes it, locks part 0, and describes the experiment in it. */
bool result_folder_claim(const ResultFolder *folder, GError **error);

/* A workload's minimum heap as the folder has it, or else 0. */
Bytes result_folder_minimum(const ResultFolder *folder, const Workload *workload);
bool result_folder_keep_minimum(const ResultFolder *folder, const Workload *workload, Bytes minimum, GError **error);

/* What a finished run's outcome says, for planning the rest. */
typedef struct FinishedRun {
    bool failed;
    Nanoseconds wall_time;
    const char *host; /* interned */
} FinishedRun;

/* Returns whether the run is finished. */
bool result_folder_look_up(const ResultFolder *folder, const PlannedRun *run, FinishedRun *finished);

/* Fails if the run succeeded, and its files have since been damaged. */
bool result_folder_check_run(const ResultFolder *folder, const PlannedRun *run, GError **error);

/* Makes every such run unfinished, and says so. */
bool result_folder_reopen_damaged(const ResultFolder *folder, GError **error);

/* When, beside how much other work, and with what data a run began. */
typedef struct RunStart {
    GDateTime *time;
    double load;
    DataFiles *data_files;
} RunStart;

/* Writes the outcome that finishes a run, first rejecting it if its answer is not the agreed one. Fails, and leaves it
 * unfinished, if a build, a workload or its data has changed since the folder was found. */
bool result_folder_finish(const ResultFolder *folder, const PlannedRun *run, const Invocation *invocation,
                          RunStart start, RunResult *result, GError **error);

void result_folder_free(ResultFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ResultFolder, result_folder_free)
