/* compactor.h: sliding compaction in one pass over the live objects (after Kermany and Petrank's Compressor, 2006).
 * An object's new address is its block's entry in a table, plus the marked bytes before it in the block. So nothing is
 * written in headers, dead objects are never looked at, and a space may have gaps. */
#pragma once

#include "kit/mark_bitmap.h"
#include "kit/object_starts.h"
#include "kit/space.h"

/* A space to compact. */
typedef struct CompactedSpace {
    Space *space;
    ObjectStarts *starts; /* optional: learns of each object that ends up in the space */
    size_t live_bytes;    /* a result: how much of what it held was live */
    char *new_top;        /* the compactor's own */
} CompactedSpace;

typedef struct Compactor {
    SideTable destinations;
} Compactor;

Compactor compactor_create(Range heap);
void compactor_destroy(Compactor *compactor);

/* Slides what a Marker has marked towards the start of the first space, keeping its order, and updates all roots and
 * slots. Each space fills its whole extent, whatever its capacity, before the next is used.
 * `spaces` are all that hold objects, in address order. Leaves the bitmap clear, and returns the bytes moved. */
size_t compactor_compact(Compactor *compactor, MarkBitmap *bitmap, Encoding encoding, CompactedSpace spaces[],
                         size_t count);
