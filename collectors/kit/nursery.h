/* nursery.h: a space for new objects, on pages that a MatureSpace lends it, whose survivors are all promoted at once.
 * A field-logging barrier finds the old slots that point into it. It runs on the mature space's workers.
 *
 * A large object has a loan of its own. If the mature space can adopt loans, such an object is promoted where it is,
 * and so is the whole nursery if a small survivor is pinned or finds no room.
 * Invariants: no young slot is armed; each old slot is armed or logged; and none that is armed points to the young. */
#pragma once

#include "kit/field_log.h"
#include "kit/promoter.h"

/* Which pages are young. */
typedef struct YoungMap {
    Range span;     /* has them all, and so spares most other addresses the table */
    uintptr_t base; /* an address's entry is the bool at base + address / PAGE_BYTES */
} YoungMap;

typedef struct Nursery {
    MatureSpace *mature;
    FieldLog fields;
    TraceTeam team;
    Promoter promoter;
    bool *young_pages;
    Range *cell_buffers; /* for each worker and each size class of the mature space */
    size_t budget_bytes; /* how much it may borrow */
    bool is_bypassed;    /* small objects are born old */
    Mutex lock;          /* guards the rest */
    YoungMap young;
    Range unused;                       /* of the last loan for small objects */
    WorkStack small_loans, large_loans; /* each by its start and end */
    size_t borrowed_bytes;
    _Atomic size_t used_bytes;
} Nursery;

ALWAYS_INLINE bool young_map_contains(const YoungMap *young, const void *address) {
    return range_contains(young->span, address) && *(const bool *)(young->base + (uintptr_t)address / PAGE_BYTES);
}

/* It has no budget yet. */
Nursery nursery_create(MatureSpace *mature);
void nursery_destroy(Nursery *self);

/* For any thread: between `least` and `wanted` bytes, or an empty range. An empty nursery grants one request beyond
 * its budget, and if it can borrow nothing, it has the object born old. */
Range nursery_take(Nursery *self, const Mutator *mutator, size_t least, size_t wanted);

/* The same for cells of the mature space, which it grants only while it is bypassed. */
Range nursery_take_cells(Nursery *self, const Mutator *mutator, size_t least, size_t wanted);

/* Empties it. After a failed promotion the heap is consistent, but the mature space must be collected. */
CollectionWork nursery_evacuate(Nursery *self);

/* Tells an empty nursery that the mature space has been collected, and so may have moved its objects. */
void nursery_watch_survivors(Nursery *self);

/* As in CollectorType. */
const char *nursery_check_slot(const Nursery *self, Object *holder, Slot slot);
