/* pacer.h: when a cycle starts, and how long it may put off its remark.
 * It reckons in bytes, not in time: a cycle is expected to see as much enter the old generation as recent ones did. */
#pragma once

#include "kit/generational_heap.h"

extern Option option_cms_initiating_occupancy_fraction, option_use_cms_initiating_occupancy_only,
    option_cms_bootstrap_occupancy, option_cms_schedule_remark_eden_size_threshold,
    option_cms_max_abortable_preclean_time;

#define PACER_OPTIONS                                                                     \
    &option_cms_initiating_occupancy_fraction, &option_use_cms_initiating_occupancy_only, \
        &option_cms_bootstrap_occupancy, &option_cms_schedule_remark_eden_size_threshold, \
        &option_cms_max_abortable_preclean_time

typedef struct Pacer {
    const GenerationalHeap *heap;
    _Atomic size_t room_at_start; /* when the latest cycle was asked for */
    Forecast intake;              /* what enters the old generation from then until remark */
    bool has_history;
} Pacer;

/* For any thread, while no cycle is under way. */
bool pacer_should_start(Pacer *self);

/* Whether the remark should go on waiting for a young collection, which empties eden and cleans the cards. */
bool pacer_should_delay_remark(const Pacer *self, uint64_t waited_ns);

/* In a pause, before anything has been freed: marking ends, or is overtaken by a full collection. */
void pacer_observe_finish(Pacer *self);
void pacer_observe_failure(Pacer *self);
