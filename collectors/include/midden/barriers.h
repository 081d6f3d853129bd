/* barriers.h: what a collector wants done around a mutator's reference accesses.
 * Fast paths are data: a collector names a kind for each of the three independent parts, and the VM runs handlers that
 * have exactly those inlined. Slow paths are functions. No barrier may allocate in the heap or wait for a pause. */
#pragma once

#include <midden/object.h>

typedef enum LoadBarrier { LOAD_BARRIER_NONE, LOAD_BARRIER_CALL } LoadBarrier;
typedef enum PreStoreBarrier { PRE_STORE_NONE, PRE_STORE_CALL } PreStoreBarrier;
typedef enum PostStoreBarrier { POST_STORE_NONE, POST_STORE_CARD, POST_STORE_CALL } PostStoreBarrier;

/* POST_STORE_CARD dirties the card that holds the slot, not the one that holds the object's header. */
#define CARD_SHIFT 9
#define CARD_BYTES ((size_t)1 << CARD_SHIFT)
typedef uint8_t Card;
enum { CARD_CLEAN = 0, CARD_DIRTY = 1 };

typedef struct Barriers {
    LoadBarrier load;
    PreStoreBarrier pre_store;
    PostStoreBarrier post_store;

    uintptr_t card_base; /* POST_STORE_CARD: an address's card is at card_base + (address >> CARD_SHIFT) */

    /* The _CALL kinds. `on_load` returns the reference that the mutator gets, and may heal the slot. */
    Object *(*on_load)(Object *holder, Slot slot);
    void (*before_store)(Object *holder, Slot slot, Object *old_value, Object *new_value);
    void (*after_store)(Object *holder, Slot slot, Object *old_value, Object *new_value);

    /* Optional: replaces the load barrier for a referent or a weak root (whose `holder` is NULL). With `keep_alive`
     * the mutator will hold on to the result; without, it only compares it. */
    Object *(*on_weak_load)(Object *holder, Slot slot, bool keep_alive);

    /* Optional: with both, a copy of `count` slots is one block move between them, not a store for each slot.
     * `before_copy` stands in for the load barrier on `from` and the pre-store barrier on `to`. */
    void (*before_copy)(Object *holder, Slot to, Slot from, size_t count);
    void (*after_copy)(Object *holder, Slot to, size_t count);
} Barriers;

#define BARRIERS_NONE ((Barriers){.load = LOAD_BARRIER_NONE})

ALWAYS_INLINE Card *card_for(uintptr_t card_base, const char *address) {
    return (Card *)(card_base + ((uintptr_t)address >> CARD_SHIFT));
}
