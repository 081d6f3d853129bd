/* ergonomics.h: how the parallel collector adapts to what its collections cost. It is arithmetic on measurements, and
 * reads no clock or heap itself. The goals, in order: short enough pauses, enough throughput, a small footprint. */
#pragma once

#include "kit/evacuator.h"
#include "kit/forecast.h"

extern Option option_use_adaptive_size_policy, option_pause_goal_millis, option_gc_time_ratio,
    option_initial_tenuring_threshold, option_use_gc_overhead_limit, option_gc_time_limit, option_gc_heap_free_limit;

typedef struct Interval {
    uint64_t start_ns, end_ns;
} Interval;

/* What one kind of collection has been costing. Averages favour the recent. */
typedef struct Cost {
    double share; /* of the time from the end of one such collection to the end of the next */
    double pause_ns;
    uint64_t last_end_ns, last_period_ns;
} Cost;

typedef struct Ergonomics {
    GenerationSizes bounds;
    Cost young, full;
    Forecast survivors;
    unsigned futile_collections; /* full ones in a row that were over the overhead limit */

    /* Its decisions. */
    size_t young_bytes, survivor_bytes;
    unsigned tenuring_threshold;
} Ergonomics;

Ergonomics ergonomics_create(GenerationSizes bounds, uint64_t now_ns);

/* Each learns from a collection, and revises the decisions. */
void ergonomics_observe_young(Ergonomics *self, Interval pause, const EvacuationResult *result);
void ergonomics_observe_full(Ergonomics *self, Interval pause);

/* After observing a full collection: whether to give up. */
Outcome ergonomics_judge_overhead(Ergonomics *self, const CollectionRequest *request, HeapUsage after);
