/* probe.h: asks a VM what it is and whether it takes a command line, so that a mistake is found before any run. */
#pragma once

#include "lab/run/configuration.h"

/* Starts the VM with the configuration's options and then `extras`, if any, and fills in what the configuration lacks.
 * An error names the place of the collector, option or counter at fault, and the nearest match.
 * `ignored`, if not NULL, gains the names of the options that mean nothing to this collector. */
bool probe_configuration(Configuration *configuration, const Entries *extras, GPtrArray *ignored, GError **error);

/* The built-in collectors of a Midden: a name, its description, the next name and so on. */
GStrv probe_collectors(const char *executable, GError **error);
