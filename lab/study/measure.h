/* measure.h: takes every metric of one run. */
#pragma once

#include "lab/study/observation.h"
#include "lab/study/study.h"

/* The built-in metrics, but for those that need other runs (overheads and pooled percentiles) and the next function's.
 */
void measure_built_in(const Observation *observation, Sample *sample);

/* What the lab measured of the process, which is in real time even if the run's clock is virtual. */
void measure_from_outside(const Outcome *outcome, Sample *sample);

/* In place of all the others, for a log that has lost lines: the little that does not depend on having every event. */
void measure_outline(const Observation *observation, Sample *sample);

/* The metrics that a recording brings with it: the collector's own, its phases, and counters. They join `metrics`. */
void measure_recorded(const Observation *observation, Metrics *metrics, Sample *sample);
