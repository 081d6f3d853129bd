/* scavenger.h: two generations, and the collection of the young one (Ungar, 1984), by any number of workers.
 *
 *     | old                              | survivor | eden            | survivor |
 *
 * With eden in the middle, eden and either survivor space make one range, so one comparison tells what is condemned.
 * Invariants: `old` is a run of objects and gaps, all recorded in the card table's object starts; and each of its live
 * slots that points to a young object lies on a dirty card. */
#pragma once

#include "kit/card_table.h"
#include "kit/evacuator.h"
#include "kit/free_list_space.h"
#include "kit/space.h"

typedef struct Generations {
    Space old, eden;
    Space from, to; /* the survivor spaces: `to` is empty unless the rest of the heap has overflowed into it */
    CardTable cards;
    FreeListSpace *holes; /* optional, for an old generation that is swept: these are filled before `old` grows */
} Generations;

ALWAYS_INLINE bool generations_is_young(const Generations *heap, const void *address) {
    return (const char *)address >= heap->old.extent.end;
}

/* For any thread: a hole, or else the top of `old`. The taker records what it puts there. */
Range generations_take_old(Generations *heap, size_t thread, size_t least, size_t wanted);

/* Workers call it at once, with each run of objects that they have promoted. These may not have been scanned yet. */
typedef struct PromotionObserver {
    void (*observe)(struct PromotionObserver *self, unsigned worker, Range objects);
} PromotionObserver;

typedef struct Scavenger {
    Generations *heap;
    TraceTeam team;
    Destination survivors, old;
    PromotionObserver *observer; /* optional */
} Scavenger;

Scavenger scavenger_create(Generations *heap, Gang *gang);
void scavenger_destroy(Scavenger *scavenger);

/* Copies what is live in eden and `from` to `to`, which must be empty, or to `old`, which grows as far as it must and
 * can. Then `from` holds the survivors, and the other two are empty.
 * If promotion fails, nothing is freed and all three may hold live objects, but the heap is consistent. */
EvacuationResult scavenger_collect(Scavenger *scavenger, Encoding encoding, unsigned tenuring_threshold);
