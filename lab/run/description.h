/* description.h: the texts by which a result folder says what it holds (docs/result-folder.md).
 * Each requires an experiment that has been probed. The caller frees each result. */
#pragma once

#include "lab/run/experiment.h"

/* An experiment file that means the same in any folder, and whatever the defaults become. */
char *describe_experiment(const Experiment *experiment);

/* Lines of "WHAT = VALUE". Runs may be compared as one experiment's exactly if these are equal. */
char *describe_identity(const Experiment *experiment);

/* One line for all that decides how a configuration behaves: its build, collector and options. */
char *describe_configuration(const Configuration *configuration);
