/* card_roots.h: finds the pointers into the condemned regions from the rest of the heap.
 * The remembered sets and the logs are first merged into the card table, which removes their duplicates and puts the
 * cards in address order. The work is in proportion to those cards, however large the old generation is. */
#pragma once

#include "kit/evacuator.h"
#include "refinement.h"

/* The start of each member of an evacuation's team. */
typedef struct RegionEvacuator {
    Evacuator base;
    RegionMap map;
} RegionEvacuator;

ALWAYS_INLINE bool has_any_role(void *tracer, Object *object) {
    return roles_at(&CONTAINER_OF(tracer, RegionEvacuator, base.tracer)->map, object);
}

typedef struct CardRoots {
    TraceSource source; /* scans and cleans the merged cards, and traces from the slots whose targets have a role */
    Refinement *refinement;
    RegionList holders; /* the regions that have such cards */
    _Atomic size_t scanned_cards;
} CardRoots;

CardRoots card_roots_create(Refinement *refinement);
void card_roots_destroy(CardRoots *self);

/* Uses up the logs, and the remembered sets of `targets`. Requires that nothing has been copied yet. */
void card_roots_merge(CardRoots *self, const RegionList *targets, Gang *gang);

/* After the trace. Returns how many cards it scanned. */
size_t card_roots_finish(CardRoots *self);
