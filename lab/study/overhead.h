/* overhead.h: lower-bound overheads (Cai et al., 2022). A run's distilled cost is its cost less what is plainly the
 * collector's. The least mean distilled cost of a workload, over all contenders and conditions, is at least what it
 * would cost with an ideal collector. So a run's cost over that is at most its true overhead.
 * Each mutator has its own baseline: against a compiler's, an interpreter would be counted as the cost of collection.
 */
#pragma once

#include "lab/study/study.h"

/* Gives every run its METRIC_WALL_LBO and METRIC_CPU_LBO. */
void overheads_add(Study *study);
