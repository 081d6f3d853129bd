/* marking.h: marks, beside the mutators, the tenured objects that were live when a snapshot was taken.
 * Whatever lies above its region's `snapshot_top`, young objects included, counts as live and is never marked. So the
 * marker's work holds only objects that young pauses do not move. */
#pragma once

#include "kit/trace_team.h"
#include "refinement.h"

typedef struct Marking {
    Regions *regions;
    Refinement *refinement;
    Snapshot snapshot;
    TraceTeam team;
    const Background *yields_to; /* NULL inside a pause */
    /* The survivor regions of the snapshot are roots, and must be scanned before they are next evacuated. */
    Range *unscanned_roots;
    size_t root_region_count;
    Log dirtied; /* by reference processing */
} Marking;

void g1_marking_create(Marking *self, Refinement *refinement, Gang *gang);
void g1_marking_destroy(Marking *self);

/* Whether the object is in the snapshot's regions and has not been marked. For any thread. */
ALWAYS_INLINE bool g1_marking_has_missed(const Regions *regions, const Object *object) {
    return (const char *)object < region_at(regions, object)->snapshot_top &&
           !mark_bitmap_test(&regions->marks, object);
}

/* Takes the snapshot, at the end of a young pause. Requires clear marks. */
void g1_marking_begin(Marking *self, const RegionList *survivors);

/* Each works until it is done, and then returns true, or until `background` should yield. That is NULL in a pause. */
bool g1_marking_scan_root_regions(Marking *self, const Background *background);
bool g1_marking_trace(Marking *self, const Background *background);

/* In a pause: finishes the trace, processes references, weak roots and classes, and sets each region's `live_bytes`. */
void g1_marking_finish(Marking *self);

/* In a pause: forgets the snapshot and all work, but leaves the marks. */
void g1_marking_abandon(Marking *self);
