/* results.h: an experiment's runs, laid out for comparison. The runner fills it in; tables and figures read it. */
#pragma once

#include "lab/read/trace.h"
#include "lab/run/experiment.h"
#include "lab/run/invocation.h"

typedef struct Run {
    Invocation invocation;
    Trace *trace; /* complete, unless the invocation failed */
} Run;

/* One workload at one heap size under one collector: a row of the summary. */
typedef struct Cell {
    const Workload *workload;
    Bytes heap;
    char *heap_name; /* as in -Xmx */
    const char *collector;
    GArray *runs; /* of Run: the invocations so far */
} Cell;

/* The cells that differ only in their collector, which a figure draws together. Every comparison has the experiment's
 * collectors in the same order, so a cell's index identifies its collector. */
typedef struct Comparison {
    const Cell *cells;
    size_t count;
} Comparison;

typedef struct Results {
    const Experiment *experiment;
    Cell *cells; /* by workload, then heap, then collector */
    size_t cell_count, comparison_count;
} Results;

/* Every cell of `experiment`, with no runs yet. The experiment must outlive the results. */
Results *results_new(const Experiment *experiment);

Comparison results_comparison(const Results *results, size_t index);

static inline const Run *cell_run(const Cell *cell, size_t index) { return &g_array_index(cell->runs, Run, index); }

/* The cause of its first failed run, or NULL. A cell with any failed run has no numbers: the others are biased. */
const char *cell_failure(const Cell *cell);

/* The duration of every pause in every run, sorted: an array of Nanoseconds. Empty if the cell failed. */
GArray *cell_pooled_pauses(const Cell *cell);

void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)
