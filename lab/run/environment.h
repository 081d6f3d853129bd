/* environment.h: the machine and the builds on which an experiment runs. */
#pragma once

#include "lab/run/experiment.h"

/* Every VM takes options from these environment variables. The list ends with NULL. */
extern const char *const option_variables[];

/* The text of environment.ini. Requires: the experiment has been probed. */
char *environment_describe(const Experiment *experiment);

/* As Slurm names it, if this is one of its nodes. */
const char *environment_host(void);

/* NULL if the kernel does not say. The caller frees it. */
char *environment_cpu_model(void);

/* The load average over the last minute. */
double environment_load(void);
