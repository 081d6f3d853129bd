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

/* It changes only in pauses. */
typedef struct Pacer {
    const GenerationalHeap *heap;
    size_t room_at_start; /* when the latest marking began */
    Forecast intake;      /* what enters the old generation while it is marked */
    bool has_history;
} Pacer;

bool pacer_should_start(const Pacer *self);

/* Whether the remark should go on waiting for a young collection, which empties eden and cleans the cards. */
bool pacer_should_delay_remark(const Pacer *self, uint64_t waited_ns);

/* Marking begins; and it ends, before anything has been freed, or is overtaken by a full collection. */
void pacer_observe_start(Pacer *self);
void pacer_observe_finish(Pacer *self);
void pacer_observe_failure(Pacer *self);
