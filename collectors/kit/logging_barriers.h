/* logging_barriers.h: the collector's side of the two barriers that keep logs. Their fast paths are in barriers.h.
 * A collector gives each thread a Log for each, and its `keep` and `remember` call the functions here with them. */
#pragma once

#include "kit/log_queue.h"

#include <midden/barriers.h>

/* ---- PRE_STORE_SNAPSHOT (Yuasa, 1990) ----
 * Invariant: while it is active, whatever was reachable when it became so is reachable from a marked object, from the
 * marker's work, or from a log. */

typedef struct Snapshot {
    bool is_active;
    LogQueue kept; /* of Object pointers */
} Snapshot;

static inline void snapshot_install(const Snapshot *snapshot, Barriers *barriers, void (*keep)(Object *object)) {
    barriers->pre_store = PRE_STORE_SNAPSHOT;
    barriers->is_marking = &snapshot->is_active;
    barriers->keep = keep;
    barriers->may_skip.fresh_pre_store = true; /* the object was not in the snapshot */
}

ALWAYS_INLINE void snapshot_keep(Snapshot *snapshot, Log *log, Object *object) {
    if (UNLIKELY(log_append(log, object)))
        log_queue_add(&snapshot->kept, log);
}

/* ---- POST_STORE_REGION (Detlefs, Flood, Heller and Printezis, 2004) ----
 * Invariant: each dirty card is in a log. A mutator stores and then reads the card; a cleaner cleans the card and then
 * reads the slots. Either the cleaner must see the store, or the mutator a clean card, which takes a fence on both
 * sides. The cleaner pays for both, once for many cards, so the barrier has none. A card may be logged twice. */

static inline void region_barrier_install(Barriers *barriers, uintptr_t card_base, unsigned region_shift,
                                          void (*remember)(Card *card)) {
    barriers->post_store = POST_STORE_REGION;
    barriers->card_base = card_base;
    barriers->region_shift = region_shift;
    barriers->remember = remember;
    barriers->may_skip.null_post_store = true;
}

ALWAYS_INLINE void card_set(Card *card, Card value) {
    _Atomic Card *shared = (_Atomic Card *)card;
    atomic_store_explicit(shared, value, memory_order_release);
}

/* True if the log, of Card pointers, is now full. */
ALWAYS_INLINE bool logged_card_dirty(Card *card, Log *log) {
    card_set(card, CARD_DIRTY);
    return log_append(log, card);
}

/* True if the card was dirty, in which case the caller must scan it, once it has published its cleaning. */
ALWAYS_INLINE bool logged_card_clean(Card *card) {
    bool is_dirty = __atomic_load_n(card, __ATOMIC_ACQUIRE) == CARD_DIRTY;
    if (is_dirty)
        card_set(card, CARD_CLEAN);
    return is_dirty;
}

static inline void logged_cards_publish_cleaning(void) { fence_every_thread(); }
