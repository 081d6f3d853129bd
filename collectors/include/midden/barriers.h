/* barriers.h: what a collector wants done around a mutator's reference accesses.
 * Fast paths are data: a collector names a kind for each of the three independent parts, and the VM runs handlers that
 * have exactly those inlined. Slow paths are functions. No barrier may allocate in the heap or wait for a pause. */
#pragma once

#include <midden/object.h>

typedef enum LoadBarrier {
    LOAD_BARRIER_NONE,
    LOAD_BARRIER_FORWARDING,
    LOAD_BARRIER_COLOUR,
    LOAD_BARRIER_CALL
} LoadBarrier;
typedef enum PreStoreBarrier {
    PRE_STORE_NONE,
    PRE_STORE_SNAPSHOT,
    PRE_STORE_FIELD_LOG,
    PRE_STORE_CALL
} PreStoreBarrier;
typedef enum PostStoreBarrier { POST_STORE_NONE, POST_STORE_CARD, POST_STORE_REGION, POST_STORE_CALL } PostStoreBarrier;

/* A barrier dirties the card that holds the slot, not the one that holds the object's header. */
#define CARD_SHIFT 9
#define CARD_BYTES ((size_t)1 << CARD_SHIFT)
typedef uint8_t Card;
enum { CARD_CLEAN = 0, CARD_DIRTY = 1, CARD_YOUNG = 2 /* POST_STORE_REGION ignores stores here */ };

#define FIELD_LOG_UNIT 4

typedef struct Barriers {
    LoadBarrier load;
    PreStoreBarrier pre_store;
    PostStoreBarrier post_store;

    uintptr_t card_base; /* POST_STORE_CARD and _REGION: an address's card is at card_base + (address >> CARD_SHIFT) */

    /* LOAD_BARRIER_FORWARDING, Shenandoah's load-reference barrier. While the flag is set, `heal` gets each reference
     * into a region whose byte is set in a table. The flag changes only in pauses. */
    const bool *is_forwarding;
    uintptr_t condemned_base; /* an address's byte is at condemned_base + (address >> condemned_shift) */
    unsigned condemned_shift;

    /* That barrier, and LOAD_BARRIER_COLOUR: returns the object that the bits stand for, and repairs the slot unless it
     * has changed since they were read. */
    Object *(*heal)(Slot slot, uint64_t bits);

    /* PRE_STORE_SNAPSHOT. While the flag is set, `keep` gets each reference that is overwritten, and each that a weak
     * load gives a mutator to hold. The flag changes only in pauses. */
    const bool *is_marking;
    void (*keep)(Object *object);

    /* PRE_STORE_FIELD_LOG (Blackburn, 2019). A side table has a bit for each FIELD_LOG_UNIT bytes. While a slot's bit
     * is set, a store first gives it to `log_field`, which clears the bit. So a new object's slots are never logged. */
    uintptr_t unlogged_base;
    void (*log_field)(Slot slot);

    /* POST_STORE_REGION. `remember` gets the clean card of each slot that has been pointed into another region. Regions
     * are aligned to their size. */
    unsigned region_shift;
    void (*remember)(Card *card);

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

/* ---- The fast paths, for a host to inline ---- */

ALWAYS_INLINE bool is_in_condemned_region(const Barriers *barriers, const Object *object) {
    return *(const bool *)(barriers->condemned_base + ((uintptr_t)object >> barriers->condemned_shift));
}

/* `kind` is the barriers' own, which a caller may know as a constant. */
ALWAYS_INLINE Object *load_barrier(const Barriers *barriers, LoadBarrier kind, Object *holder, Slot slot) {
    if (kind == LOAD_BARRIER_CALL)
        return barriers->on_load(holder, slot);
    uint64_t bits = slot_load_bits(slot);
    if (kind == LOAD_BARRIER_COLOUR && UNLIKELY(bits & reference_colours.bad))
        return barriers->heal(slot, bits);
    Object *object = reference_decode(slot.encoding, bits);
    if (kind == LOAD_BARRIER_FORWARDING && UNLIKELY(*barriers->is_forwarding) && object &&
        is_in_condemned_region(barriers, object))
        return barriers->heal(slot, bits);
    return object;
}

ALWAYS_INLINE void snapshot_barrier(const Barriers *barriers, Object *object) {
    if (UNLIKELY(*barriers->is_marking) && object)
        barriers->keep(object);
}

ALWAYS_INLINE uint8_t *unlogged_byte(uintptr_t unlogged_base, const char *address) {
    return (uint8_t *)(unlogged_base + (uintptr_t)address / FIELD_LOG_UNIT / 8);
}
ALWAYS_INLINE unsigned unlogged_bit(const char *address) { return (uintptr_t)address / FIELD_LOG_UNIT % 8; }

/* The load acquires, so that a thread which finds the bit clear stores after the one that cleared it has read the slot.
 */
ALWAYS_INLINE void field_log_barrier(const Barriers *barriers, Slot slot) {
    uint8_t bits = __atomic_load_n(unlogged_byte(barriers->unlogged_base, slot.address), __ATOMIC_ACQUIRE);
    if (UNLIKELY(bits >> unlogged_bit(slot.address) & 1))
        barriers->log_field(slot);
}

/* To follow a store. */
ALWAYS_INLINE bool card_is_clean(const Card *card) {
    atomic_signal_fence(memory_order_seq_cst);
    return __atomic_load_n(card, __ATOMIC_RELAXED) == CARD_CLEAN;
}
ALWAYS_INLINE bool crosses_regions(Slot slot, const Object *value, unsigned region_shift) {
    return ((uintptr_t)slot.address ^ (uintptr_t)value) >> region_shift;
}

/* The card is tested first, because most stores are to young objects and that branch is the easiest to predict. */
ALWAYS_INLINE void region_barrier(const Barriers *barriers, Slot slot, const Object *value) {
    Card *card = card_for(barriers->card_base, slot.address);
    if (UNLIKELY(card_is_clean(card)) && value && crosses_regions(slot, value, barriers->region_shift))
        barriers->remember(card);
}
