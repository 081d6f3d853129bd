/* experiment.h: what to run. Every workload runs at every heap size, in every configuration, with every value of the
 * sweep, `invocations` times. */
#pragma once

#include "lab/run/configuration.h"
#include "lab/run/workload.h"

/* A size, or a multiple of the workload's minimum. If both are 0, it is the workload's own default. */
typedef struct Heap {
    Bytes bytes;
    double multiple;
} Heap;

typedef enum Backend { BACKEND_LOCAL, BACKEND_SLURM } Backend;

extern const char *const backend_names[]; /* by Backend; ends with NULL */

typedef struct Experiment {
    Entries *entries;          /* that it was made from */
    GPtrArray *workloads;      /* of Workload, with distinct names; never empty */
    GPtrArray *configurations; /* of Configuration, likewise */
    GArray *heaps;             /* of Heap, likewise */
    char *sweep_option;        /* NULL if there is no sweep */
    Entries *sweep_values;
    Entries *counters; /* nothing, or the option that turns them on */
    char *size;
    unsigned iterations; /* 0 until the experiment is probed, unless the user gave it */
    unsigned invocations, timeout_seconds;
    Configuration *minheap_configuration; /* NULL if no heap is a multiple */
    Bytes minheap_step;
    bool characterises; /* see characterise.h */
    Backend backend;
    GPtrArray *slurm_options; /* of words */
} Experiment;

/* Takes over what options_parse returned. Starts no VM, and writes nothing. */
Experiment *experiment_new(Entries *entries, GError **error);

/* Has each VM try its collector, options, counters and values of the sweep. Warns of options that do nothing.
 * The VMs say whether they compile, which settles the number of iterations. */
bool experiment_probe(Experiment *experiment, GError **error);

/* The last entry with that key outside any configuration, or NULL. */
const Entry *experiment_entry(const Experiment *experiment, const char *key);

/* The options that instruments, counters and a value of the sweep, which may be NULL, add to a configuration's. */
Entries *experiment_extras(const Experiment *experiment, const Configuration *configuration, const Entry *sweep_value,
                           unsigned invocation);

/* "64m", "1.5x" or "default". */
char *heap_name(Heap heap);

void experiment_free(Experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_free)
