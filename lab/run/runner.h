/* runner.h: carries out an experiment, or a part of one, on this machine, one process at a time. */
#pragma once

#include "lab/run/result_folder.h"

#define ALL_BLOCKS SIZE_MAX

/* The workload's minimum heap if the folder or the user's cache has it, or else 0. Requires: a heap is a multiple. */
Bytes runner_known_minimum(const ResultFolder *folder, const Workload *workload);

/* Sees that the folder has the workload's minimum heap, if any is needed, searching if it must. */
bool runner_settle_minimum(const ResultFolder *folder, const Workload *workload, GError **error);

/* Makes the unfinished runs of one block, or of all. It goes on after a run fails; an error means that the lab itself
 * could not. Requires: the folder is locked, and their minimum heaps are settled. */
bool runner_run(const ResultFolder *folder, size_t block, GError **error);

/* Prints the runs that remain, and their commands. */
void runner_rehearse(const ResultFolder *folder);
