/* scavenger.h: the serial collector's generations, and the collection of the young one (Ungar, 1984).
 *
 *     | old                              | survivor | eden            | survivor |
 *
 * With eden in the middle, eden and either survivor space make one range, so one comparison tells what is condemned.
 * Invariants: `old` is a gapless run of objects, all recorded in the card table's object starts; and each of its slots
 * that points to a young object lies on a dirty card. */
#pragma once

#include "kit/card_table.h"
#include "kit/generations.h"
#include "kit/space.h"

typedef struct Generations {
    Space old, eden;
    Space from, to; /* the survivor spaces: `to` is empty unless the rest of the heap has overflowed into it */
    CardTable cards;
} Generations;

ALWAYS_INLINE bool generations_is_young(const Generations *heap, const void *address) {
    return (const char *)address >= heap->old.extent.end;
}

/* Starts as zeroed memory, but for `heap` and `tenuring_threshold`. */
typedef struct Scavenger {
    Generations heap;
    unsigned tenuring_threshold; /* objects of this age are promoted */
    Tracer tracer;
    Range condemned;
    AgeTable ages;
    WorkStack stranded; /* the objects that there was no room to copy */
} Scavenger;

/* Copies what is live in eden and `from` to `to`, which must be empty, or to `old`, which grows as far as it must and
 * can. Then `from` holds the survivors, and the other two are empty.
 * If promotion fails, nothing is freed and all three may hold live objects, but the heap is consistent. */
CollectionWork scavenger_collect(Scavenger *scavenger, Encoding encoding);

void scavenger_destroy(Scavenger *scavenger);
