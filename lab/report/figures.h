/* figures.h: the lab's figures, one source file each. They draw only cells that succeeded, and never an empty plot. */
#pragma once

#include "lab/report/results.h"

#define PAUSE_FIGURE "pauses"

/* The cumulative distribution of pause times, with a panel for each workload and heap. If no successful run paused,
 * there is no figure and `drawn` is false. */
bool figure_pauses(const Results *results, const char *folder, bool *drawn, GError **error);

/* For each workload and heap, timeline-WORKLOAD-HEAP: heap occupancy and pauses during the first invocation. */
bool figure_timelines(const Results *results, const char *folder, GError **error);
