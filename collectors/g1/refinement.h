/* refinement.h: turns the cards that the region barrier has logged into entries of remembered sets, between pauses.
 * Invariant: a live slot outside the young regions that points into another, tracked region lies on a dirty card or on
 * one in that region's remembered set, unless that set is being rebuilt. */
#pragma once

#include "kit/background.h"
#include "kit/logging_barriers.h"
#include "regions.h"

extern Option option_g1_refinement_threshold;

typedef struct Refinement {
    Background background;
    const Collector *collector;
    Regions *regions;
    LogQueue dirty;
    size_t most_cards; /* with more than this waiting, mutators refine their own */
    /* Since the last pause: the cards refined, and those of them that point into young regions. */
    _Atomic size_t refined_count, young_count;
} Refinement;

void refinement_start(Refinement *self, const Collector *collector, Regions *regions, size_t most_cards);
void refinement_stop(Refinement *self);

/* The barrier's slow path, with the mutator's own log. */
void refinement_remember(Refinement *self, Log *log, Card *card);

/* Sets the refining thread to work, if enough cards are waiting. */
void refinement_consider(Refinement *self);

/* Whether the thread may be between cleaning a card and adding it to a set, where the invariant does not hold. */
static inline bool refinement_is_under_way(const Refinement *self) {
    return self->background.is_busy && !self->background.is_suspended;
}

/* Adds the cards of a range to the remembered sets of the regions with `role` that they point into.
 * The range lies in one tenured region, and starts on a card. For any thread that keeps pauses out.
 * Returns the roles of all those regions. */
Roles refinement_scan(const Refinement *self, Range range, Roles role);

/* ---- In a pause. Entries of remembered sets take a lock, so a pause only dirties cards, and leaves the rest. ---- */

ALWAYS_INLINE void refinement_defer(Refinement *self, Log *log, Card *card) {
    card_dirty(card);
    if (UNLIKELY(log_append(log, card)))
        log_queue_add(&self->dirty, log);
}

/* Keeps the invariant for a slot, in the heap or not, that the collector has pointed at `target`. */
ALWAYS_INLINE void refinement_note_store(Refinement *self, const RegionMap *map, Log *log, Slot slot, Object *target) {
    if (!(roles_at(map, target) & ROLE_TRACKED) || region_map_index(map, slot.address) == map->count)
        return;
    Card *card = card_table_card(&self->regions->cards, slot.address);
    if (__atomic_load_n(card, __ATOMIC_RELAXED) == CARD_CLEAN && crosses_regions(slot, target, map->shift))
        refinement_defer(self, log, card);
}

/* In one that collects the young regions. */
static inline void refinement_begin_afresh(Refinement *self) { self->refined_count = self->young_count = 0; }

/* Drops the logged cards of regions that have been freed. */
void refinement_forget_freed(Refinement *self);
