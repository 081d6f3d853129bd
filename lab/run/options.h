/* options.h: gathers what the user asked for, from flags and from an experiment file, whose keys have the same names.
 */
#pragma once

#include "lab/run/entry.h"

#define EXPERIMENT_SECTION "experiment"

/* What differs between the commands that take these options. */
typedef struct Usage {
    const char *summary;     /* for --help */
    const char *const *keys; /* the flags that it takes; NULL for all */
} Usage;

/* Reads `arguments`, whose first names the command. A flag replaces the file's key of its name. Beside the documented
 * keys there may be `file`, which gives the experiment file. Every key is known, and only a list's can be repeated.
 * Prints the help and exits if that was asked for. */
Entries *options_parse(char *const *arguments, const Usage *usage, GError **error);
