/* plan.h: an experiment's runs, their order, and their places in the result folder.
 *
 * A cell is what is invoked repeatedly. A block is the cells of one workload and heap, which are compared with each
 * other. Each round runs every cell once, so that drift in the machine's speed falls on all alike. Within a block each
 * round starts one cell further on, so that none always comes first. */
#pragma once

#include "lab/run/experiment.h"

typedef struct PlannedRun {
    size_t block, cell;  /* each counts through the whole plan */
    unsigned invocation; /* from 1 */
    guint workload_index, configuration_index;
    const Workload *workload;
    const Configuration *configuration;
    Heap heap;                /* never the default, which has become a size */
    const Entry *sweep_value; /* NULL if there is no sweep */
} PlannedRun;

size_t plan_blocks(const Experiment *experiment);
size_t plan_last_block(const Experiment *experiment, guint workload_index);
size_t plan_cells(const Experiment *experiment);
size_t plan_length(const Experiment *experiment);

/* The run at that place in the order. More invocations leave the order of the earlier ones alone. */
PlannedRun plan_run(const Experiment *experiment, size_t position);

/* Its heap's size, given its workload's minimum. Every configuration gets the same. */
Bytes plan_heap(const Experiment *experiment, const PlannedRun *run, Bytes minimum);

/* The folder of a run within `results`. */
char *plan_folder(const PlannedRun *run, const char *results);

/* A name as one part of a path. */
char *plan_path_part(const char *name);

/* "h2, g1, 2x" */
char *plan_label(const Experiment *experiment, const PlannedRun *run);

/* The text of order.csv. */
char *plan_describe(const Experiment *experiment);
