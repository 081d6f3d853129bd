/* workload.h: a Java program with its input, and the output that shows how far it has come and that it worked. */
#pragma once

#include "lab/base/units.h"
#include "lab/run/entry.h"

typedef struct Workload {
    char *name; /* with the parameters that the user set: "binary-trees:depth=18" */
    char *size;
    char *reference;      /* what an experiment file anywhere would call it; NULL if it has no manifest */
    char *directory;      /* where it starts */
    Entries *options;     /* for the VM, one word each */
    GPtrArray *arguments; /* the words from the class path onwards */
    Bytes heap;           /* a comfortable one; 0 if nobody said */

    char *expected;                        /* a glob for a line that a correct run prints; NULL if any output will do */
    bool must_agree;                       /* nobody knows that line in advance, so all runs must print the same one */
    char *iteration_start, *iteration_end; /* line patterns; both NULL if it marks no iterations */
    bool iterates;                         /* the lab can tell it how many iterations to make */
    bool serves_requests;
} Workload;

/* What differs between runs of a workload. */
typedef struct RunValues {
    unsigned iterations;
    const char *folder; /* the run's */
} RunValues;

#define LATENCY_FILE "latencies.csv"

/* Loads what `item` names: a bundled workload or a manifest's path, with any number of ":PARAMETER=VALUE" after it.
 * `size` is the experiment's, or NULL for the default. Fails if a file on its class path is missing. */
Workload *workload_load(const Entry *item, const Entry *size, GError **error);

/* Any program, given as to `java`. If `name` is NULL, it is named after its jar or main class. */
Workload *workload_from_program(const GPtrArray *words, const char *name, const char *expected, const char *directory);

/* One of its options or arguments as a run gets it. */
char *workload_fill(const Workload *workload, const char *word, const RunValues *values);

/* The indices in `arguments` of the words that say where its code is: class and module paths, a jar, a source file. */
GArray *workload_code_arguments(const Workload *workload);

void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)
