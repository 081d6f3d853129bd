/* experiment.h: what to run. Every workload runs at every heap size under every collector, `invocations` times. */
#pragma once

#include "lab/base/units.h"
#include "lab/run/workload.h"

typedef struct Experiment {
    char *vm;              /* the absolute path of `midden` */
    GPtrArray *workloads;  /* of Workload, with distinct names */
    GArray *heaps;         /* of Bytes, distinct */
    GPtrArray *collectors; /* of distinct names, as -XX:GC= takes them. Only the VM knows which exist. */
    unsigned invocations, timeout_seconds;
} Experiment;

/* An experiment with empty lists. */
Experiment *experiment_new(void);

/* These take lists as people type them: with commas or spaces, in either case. A repeated item counts once. */
void experiment_add_collectors(Experiment *experiment, const char *list);
bool experiment_add_heaps(Experiment *experiment, const char *list, GError **error);
bool experiment_add_workloads(Experiment *experiment, const char *list_or_manifest, const char *size, GError **error);

/* The text of a result folder's experiment.ini: the folder's format version, the experiment and the machine. */
char *experiment_describe(const Experiment *experiment);

void experiment_free(Experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_free)
