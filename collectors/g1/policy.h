/* policy.h: G1's decisions: how large the heap and eden are, when to mark, and which old regions a pause takes.
 * They rest on a prediction of the next pause: a fixed cost, and a cost for each byte copied and card scanned.
 * Everything here is called in a pause. */
#pragma once

#include "evacuation.h"
#include "kit/forecast.h"

extern Option option_g1_pause_goal_millis, option_g1_initiating_occupancy, option_g1_reserve_percent,
    option_g1_heap_waste_percent, option_g1_live_threshold_percent, option_g1_mixed_count_target;

/* A quantity's recent mean, and how far it has been straying from that. */
typedef struct Estimate {
    double mean, deviation;
} Estimate;

typedef enum PolicyStage {
    STAGE_YOUNG_ONLY,
    STAGE_PREPARE_MIXED, /* there are candidates, but eden was sized to use the whole pause */
    STAGE_MIXED,
} PolicyStage;

typedef struct Policy {
    Regions *regions;
    size_t least_capacity;
    PolicyStage stage;

    Estimate fixed_ns, ns_per_byte;
    Estimate survival, young_cards; /* the share of young bytes that a pause copies, and the cards that it scans */

    Forecast promotions;

    RegionList candidates; /* after Cleanup, the one that frees most for its cost is last */
    size_t least_per_pause;
    size_t tenured_at_start, live_regions; /* of the last cycle */
    size_t marking_threshold;              /* in tenured regions; 0 until a cycle has shown what it should be */

    /* Its decisions for the next pause. */
    size_t eden_regions, survivor_regions;
    size_t expected_survivor_regions, expected_old_regions; /* that the pause will fill */
    Tenuring tenuring;
} Policy;

void policy_create(Policy *self, Regions *regions);
void policy_destroy(Policy *self);

/* How many dirty cards a pause can be left with. */
size_t policy_most_waiting_cards(void);

/* Condemns the old regions that the coming pause has time and room for, and returns how many. */
size_t policy_condemn_old(Policy *self, Evacuation *evacuation);

/* Each learns from a collection, resizes the heap, and plans the next. `waiting_bytes` are about to be allocated. */
void policy_observe_evacuation(Policy *self, const EvacuationReport *report, uint64_t pause_ns, size_t waiting_bytes);
void policy_observe_full(Policy *self, size_t waiting_bytes);

/* ---- The cycle ---- */

bool policy_wants_cycle(const Policy *self, size_t waiting_bytes);
void policy_begin_cycle(Policy *self);

/* At Remark: the old regions that are worth evacuating. */
const RegionList *policy_choose_candidates(Policy *self);

/* At Cleanup, when their remembered sets show what each would cost. */
void policy_end_cycle(Policy *self);
