/* slurm.h: carries out an experiment as Slurm job arrays. The nodes must see the same files at the same paths.
 *
 * A task is the lab itself, run on the folder's experiment.ini. It makes all the runs of one block, or one search for
 * a minimum heap, on a node that it has to itself. The queue is the only record of what has been submitted, so a lab
 * that is killed loses nothing, and the next one waits for the same jobs. */
#pragma once

#include "lab/run/result_folder.h"

/* Fails, naming the package, if there is no sbatch. */
bool slurm_check_tools(GError **error);

/* Submits what is unfinished in the claimed folder, and returns when all is finished. A block that was begun goes back
 * to the same node. */
bool slurm_run(const ResultFolder *folder, GError **error);

/* Does the task that a job script names: "search:N" or "compare:N". */
bool slurm_do_task(const ResultFolder *folder, const char *task, GError **error);
