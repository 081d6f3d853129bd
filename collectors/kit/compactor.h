/* compactor.h: sliding compaction in one pass over the live objects (after Kermany and Petrank's Compressor, 2006).
 * An object's new address is its block's entry in a table, plus the marked bytes before it in the block. So nothing is
 * written in headers, dead objects are never looked at, a space may have gaps, and any worker can move any part. */
#pragma once

#include "kit/marker.h"
#include "kit/object_starts.h"
#include "kit/space.h"

/* A space, or a region, to compact. */
typedef struct CompactedSpace {
    Range used;           /* starts on a multiple of SPACE_ALIGNMENT */
    char *end;            /* how far it may be filled */
    ObjectStarts *starts; /* optional: learns of each object that ends up in the space */
    /* Optional, and then for every space: its objects slide to this address, which is not above its start, and it gets
     * no others. So whole regions can close up. */
    char *home;
    bool is_pinned; /* all of `used` is live, and stays where it is: a humongous object, say */
    /* No object goes from this space or a later one to an earlier one. Each group is planned by one worker, which must
     * read the objects where a space fills up: a heap of many small regions should make a group for each worker. */
    bool starts_group;

    size_t live_bytes; /* a result: how much of what it held was live */
    char *new_top;     /* a result: where its objects end now */
} CompactedSpace;

static inline CompactedSpace compacted_space(const Space *space, ObjectStarts *starts) {
    return (CompactedSpace){.used = space_used(space), .end = space->extent.end, .starts = starts};
}

typedef struct Compactor {
    SideTable destinations;
} Compactor;

Compactor compactor_create(Range heap);
void compactor_destroy(Compactor *compactor);

/* Slides what the marker has marked towards the first space, keeping its order, and updates all roots and slots.
 * `spaces` are all that hold objects, in address order, and each is filled before the next is used.
 * Works with the marker's gang, leaves the marker clear, and returns the bytes moved. */
size_t compactor_compact(Compactor *compactor, Marker *marker, Encoding encoding, CompactedSpace spaces[],
                         size_t count);
