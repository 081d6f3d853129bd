/* measure.h: takes every metric of one run. */
#pragma once

#include "lab/study/observation.h"
#include "lab/study/study.h"

/* The built-in metrics, but for those that need other runs: overheads and pooled percentiles; and process
 * time, which is no part of the observation. */
void measure_built_in(const Observation *observation, Sample *sample);

/* The metrics that a recording brings with it: the collector's own, its phases, and counters. They join `metrics`. */
void measure_recorded(const Observation *observation, Metrics *metrics, Sample *sample);
