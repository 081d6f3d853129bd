/* workload.h: a Java program with its input, and the output that shows it worked. docs/lab.md describes manifests. */
#pragma once

#include "lab/base/error.h"

typedef struct Workload {
    char *name;
    GStrv arguments;     /* what follows the lab's own options on the VM's command line */
    char *expected_line; /* a whole line that a correct run prints; NULL if any output will do */
} Workload;

/* Whether a user who wrote `text` meant a manifest's path, and not the name of a bundled workload. */
bool workload_is_manifest(const char *text);

/* Reads a manifest, given its path or a bundled workload's name. Fails if a file on its class path is missing. */
Workload *workload_load(const char *name_or_path, const char *size, GError **error);

/* Any program, given as to `java`. If `name` is NULL, it is named after its jar or main class. */
Workload *workload_from_command(char *const *arguments, const char *name, const char *expected_line);

void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)
