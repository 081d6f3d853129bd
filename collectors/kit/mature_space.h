/* mature_space.h: a space that owns a heap's memory, and can collect all of it. By itself it makes a collector
 * (space_heap.h). It can also lend its free pages to a nursery, and take in the survivors (nursery.h). */
#pragma once

#include "kit/gang.h"
#include "kit/pages.h"

typedef struct MatureSpace MatureSpace;

/* Where a space could put more objects. */
typedef struct Room {
    size_t lendable_bytes;
    size_t other_bytes; /* still there when all of those have been lent. It may be a guess */
} Room;

typedef struct MatureSpaceType {
    void (*destroy)(MatureSpace *self); /* all but the reservation, the gang, and its own memory */

    /* Between `least` and `wanted` bytes, or an empty range. Callers that run at once give different workers.
     * A space with size classes gives cells for objects of `least` bytes, and needs no `give_back`. */
    Range (*take)(MatureSpace *self, unsigned worker, size_t least, size_t wanted);
    /* The unused end of what the worker took, which is not empty. */
    void (*give_back)(MatureSpace *self, unsigned worker, Range unused);

    /* Collects the heap, of which nothing is lent, and sizes it. Sets `used_bytes`, and returns the bytes it moved. */
    size_t (*collect)(MatureSpace *self, const CollectionRequest *request);
    bool (*holds)(const MatureSpace *self, const Object *object);

    /* For any mutator: has the host prepare the pages that taking so many more bytes would fault in during a pause. */
    void (*prepare)(MatureSpace *self, size_t bytes);

    /* Loans are of whole pages, and for one thread at a time. `room` requires that there is none. They all end in one
     * pause, by either of the last two. A space without `adopt` must be able to take in as much as it has lent. */
    Room (*room)(const MatureSpace *self);
    Range (*lend)(MatureSpace *self, size_t least, size_t wanted);
    void (*take_back)(MatureSpace *self, Range loan);
    /* Keeps the objects where they are: one large one, or else small ones among rubbish that `collect` must
     * now clear. */
    void (*adopt)(MatureSpace *self, Range loan, bool is_large_object);

    /* Optional: `take` for a mutator, which may be refused where a pause would not be. */
    Range (*allocate)(MatureSpace *self, const Mutator *mutator, size_t least, size_t wanted);
} MatureSpaceType;

/* The first member of each space's own state. */
struct MatureSpace {
    const MatureSpaceType *type;
    const Collector *owner; /* whose encoding it follows */
    Reservation reservation;
    Gang *gang;
    size_t buffer_limit_bytes;          /* as in Collector */
    SizeClasses size_classes;           /* as in Collector */
    size_t capacity_bytes, limit_bytes; /* as in HeapUsage */
    _Atomic size_t used_bytes;          /* between collections, whoever takes memory adds it */
    Range survivors;                    /* all that the last collection kept lies in it */
};

/* The start of a space's state of `state_bytes`, the rest of which is zeroed. Fails as a CollectorType's `create`. */
MatureSpace *mature_space_create(const MatureSpaceType *type, size_t state_bytes, unsigned workers,
                                 const HeapConfig *config, const char **error);
void mature_space_destroy(MatureSpace *space);

/* Counts the range as used, and returns it. */
static inline Range mature_space_grant(MatureSpace *space, Range range) {
    space->used_bytes += range_bytes(range);
    return range;
}

/* Counting bytes that are in use on its loans. */
HeapUsage mature_space_usage(const MatureSpace *space, size_t borrowed_bytes);

/* For a collector whose usual collections leave old garbage behind: whether that has taken so much of the room which
 * the last full collection left that it is time for another. */
static inline bool full_collection_is_due(size_t room_bytes, size_t room_after_full_bytes) {
    return room_bytes <= room_after_full_bytes / 4;
}
