/* runner.h: carries out an experiment on this machine, one process at a time. */
#pragma once

#include "lab/report/results.h"

/* Fills in every cell, keeping each run's files in the claimed `folder` and showing progress on stderr. It goes on
 * after a run fails; an error means that the lab itself could not. */
bool runner_run(Results *results, const char *folder, GError **error);
