/* result_folder.h: a folder holds the results of one experiment, and nothing in it is ever overwritten.
 * docs/lab.md lists its files. */
#pragma once

#include "lab/run/experiment.h"

/* Makes `folder` this experiment's, and describes the experiment in it. Refuses a folder that holds results. */
bool result_folder_claim(const char *folder, const Experiment *experiment, GError **error);

/* The absolute path of the folder for one run, numbered from 1. */
char *result_folder_for_run(const char *folder, const Workload *workload, const char *collector, Bytes heap,
                            unsigned number);
