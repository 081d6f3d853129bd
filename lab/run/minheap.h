/* minheap.h: finds the smallest fixed heap in which a workload ends with the right output.
 *
 * It bisects to a multiple of `step`, and then needs 3 successes of 3 there, or tries a step higher. Running out of
 * memory or time means too small. Any other failure is a bug, and stops the search. Every trial is remembered in the
 * user's cache folder, under the content of the workload and the configuration, so none is ever made twice. */
#pragma once

#include "lab/run/configuration.h"
#include "lab/run/workload.h"

typedef struct MinheapSearch {
    const Workload *workload;
    const Configuration *configuration; /* which has been probed */
    Bytes step;
    unsigned timeout_seconds;
} MinheapSearch;

/* What an earlier search found, or 0. */
Bytes minheap_recall(const MinheapSearch *search);

/* Shows each trial on stderr. */
bool minheap_find(const MinheapSearch *search, Bytes *minimum, GError **error);
