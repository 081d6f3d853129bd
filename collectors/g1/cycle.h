/* cycle.h: the concurrent cycle, which finds out where the old generation's garbage is.
 *
 *   Concurrent Start  a young pause takes the snapshot
 *   mark              the survivor regions, and then all that the roots reach
 *   Remark            finishes marking, frees the regions with nothing live, and picks candidates for mixed pauses
 *   rebuild           makes gaps of dead objects, and fills the candidates' remembered sets
 *   Cleanup           ranks the candidates
 *   clear             the marks, for next time */
#pragma once

#include "evacuation.h"
#include "marking.h"
#include "policy.h"

typedef struct Cycle {
    Background background;
    void (*start_pause)(Background *background); /* the Concurrent Start of a cycle that no pause has begun */
    Regions *regions;
    Refinement *refinement;
    Evacuation *evacuation;
    Policy *policy;
    Gang *gang;
    Marking marking;
    RegionList tenured; /* as of Remark */
    bool rebuilds_sets;
} Cycle;

void g1_cycle_create(Cycle *self, Evacuation *evacuation, Policy *policy, void (*start_pause)(Background *background));
void g1_cycle_destroy(Cycle *self);

/* ---- In a pause, with the background suspended ---- */

static inline bool g1_cycle_is_running(const Cycle *self) { return self->background.is_busy; }

/* After an evacuation. Requires that none is running, or else that this is its `start_pause`. */
void g1_cycle_start(Cycle *self);

/* Before an evacuation, and before a full collection. */
static inline void g1_cycle_prepare_for_evacuation(Cycle *self) { g1_marking_scan_root_regions(&self->marking, NULL); }
void g1_cycle_abandon(Cycle *self);
