/* evacuation.h: the work of a young or mixed pause. It copies what is live out of the collection set, and frees those
 * regions and the humongous arrays that nothing points to.
 * An object that there is no room to copy stays where it is, and its region becomes an old one. */
#pragma once

#include "card_roots.h"

typedef struct RegionDestination {
    Destination base;
    RegionCursor cursor;
} RegionDestination;

typedef struct Evacuation {
    Regions *regions;
    Refinement *refinement;
    MarkBitmap *stranded; /* borrowed, and clear between pauses */
    TraceTeam team;
    CardRoots card_roots;
    RegionDestination survivors, old;
    RegionList examined; /* the collection set, and the suspects */
    RegionList failed;
} Evacuation;

typedef struct EvacuationReport {
    EvacuationResult result;
    size_t young_bytes; /* what the young regions held before */
    size_t scanned_cards, reclaimed_humongous;
    uint64_t trace_ns;
} EvacuationReport;

void evacuation_create(Evacuation *self, Refinement *refinement, MarkBitmap *stranded, Gang *gang);
void evacuation_destroy(Evacuation *self);

/* Adds to the collection set, which always has the survivor regions. The region's remembered set must be complete. */
void evacuation_condemn(Evacuation *self, Region *region);

/* Requires that all the mutators' logs are in the queue, and that no other thread is at work in the heap. */
EvacuationReport evacuation_run(Evacuation *self, size_t most_survivor_regions, unsigned tenuring_threshold);

static inline const RegionList *evacuation_survivors(const Evacuation *self) { return &self->survivors.cursor.taken; }

/* Promotion goes on from one pause to the next in the same region, until this is called. */
static inline void evacuation_leave_old_region(Evacuation *self) { self->old.cursor.current = NULL; }

/* For a full collection, which leaves no survivor regions. */
void evacuation_forget_regions(Evacuation *self);
