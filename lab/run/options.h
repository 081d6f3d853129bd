/* options.h: the command line of anything that runs an experiment. */
#pragma once

#include "lab/run/experiment.h"

/* What differs between the commands that take these options. */
typedef struct Usage {
    const char *summary; /* for --help */
    unsigned default_invocations;
} Usage;

/* Reads `arguments`, whose first names the command, into an experiment with no empty list and the folder for its
 * results. Touches no result folder. Prints the help and exits if that was asked for. */
Experiment *options_parse(char *const *arguments, const Usage *usage, char **folder, GError **error);
