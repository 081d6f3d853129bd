/* barriers.h: what a collector wants done around a mutator's reference accesses.
 * Fast paths are data: a collector names a kind for each of the three independent parts, and the VM runs handlers that
 * have exactly those inlined. Slow paths are functions. No barrier may allocate in the heap or wait for a pause. */
#pragma once

#include <midden/object.h>

struct Collector;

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

/* A collector's own barriers, in the notation of stage.h. `slot` is the slot's address. */
typedef Word StagedLoadBarrier(Stage *s, Encoding encoding, Word holder, Word slot);
typedef void StagedStoreBarrier(Stage *s, Encoding encoding, Word holder, Word slot, Word old_value, Word new_value);

/* Each makes the plain function `name` from a staged one, so that the two cannot differ. */
#define PLAIN_LOAD_BARRIER(name, staged)                                                           \
    static Object *name(Object *holder, Slot slot) {                                               \
        return (Object *)staged(NULL, slot.encoding, WORD_OF(holder), WORD_OF(slot.address)).bits; \
    }
#define PLAIN_STORE_BARRIER(name, staged)                                                                            \
    static void name(Object *holder, Slot slot, Object *old_value, Object *new_value) {                              \
        staged(NULL, slot.encoding, WORD_OF(holder), WORD_OF(slot.address), WORD_OF(old_value), WORD_OF(new_value)); \
    }

/* The barriers that compiled code may leave out. An object is *fresh* from its allocation until its thread next reaches
 * a safepoint, so no pause has seen it. */
typedef struct Elisions {
    bool fresh_pre_store, fresh_post_store; /* at a store into a fresh object */
    bool null_post_store;                   /* at a store of null */
    /* Optional: false for a new object that needs those two barriers all the same, such as one that is born old. It
     * must be true of all that a buffer can hold. */
    bool (*allows)(const struct Collector *collector, const Object *fresh);
} Elisions;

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

    /* Optional: the same three, staged. Compiled code then has them inline, and does not call those. */
    StagedLoadBarrier *staged_on_load;
    StagedStoreBarrier *staged_before_store, *staged_after_store;

    /* Optional: replaces the load barrier for a referent or a weak root (whose `holder` is NULL). With `keep_alive`
     * the mutator will hold on to the result; without, it only compares it. */
    Object *(*on_weak_load)(Object *holder, Slot slot, bool keep_alive);

    /* Optional: with both, a copy of `count` slots is one block move between them, not a store for each slot.
     * `before_copy` stands in for the load barrier on `from` and the pre-store barrier on `to`. */
    void (*before_copy)(Object *holder, Slot to, Slot from, size_t count);
    void (*after_copy)(Object *holder, Slot to, size_t count);

    Elisions may_skip; /* optional */
} Barriers;

#define BARRIERS_NONE ((Barriers){.load = LOAD_BARRIER_NONE})

/* ---- The side tables ---- */

ALWAYS_INLINE Word staged_table_entry(Stage *s, uintptr_t base, unsigned shift, Word address) {
    return word_add(s, known(s, base), word_shift_right(s, address, known(s, shift)));
}

ALWAYS_INLINE Card *card_for(uintptr_t card_base, const char *address) {
    return (Card *)staged_table_entry(NULL, card_base, CARD_SHIFT, WORD_OF(address)).bits;
}

ALWAYS_INLINE Word staged_is_condemned(Stage *s, const Barriers *barriers, Word object) {
    return word_load(s, 1, staged_table_entry(s, barriers->condemned_base, barriers->condemned_shift, object));
}
ALWAYS_INLINE bool is_in_condemned_region(const Barriers *barriers, const Object *object) {
    return staged_is_condemned(NULL, barriers, WORD_OF(object)).bits;
}

#define FIELD_LOG_UNIT_SHIFT __builtin_ctz(FIELD_LOG_UNIT)

ALWAYS_INLINE Word staged_unlogged_byte(Stage *s, uintptr_t unlogged_base, Word address) {
    return staged_table_entry(s, unlogged_base, FIELD_LOG_UNIT_SHIFT + 3, address);
}
ALWAYS_INLINE Word staged_unlogged_bit(Stage *s, Word address) {
    return word_and(s, word_shift_right(s, address, known(s, FIELD_LOG_UNIT_SHIFT)), known(s, 7));
}
ALWAYS_INLINE uint8_t *unlogged_byte(uintptr_t unlogged_base, const char *address) {
    return (uint8_t *)staged_unlogged_byte(NULL, unlogged_base, WORD_OF(address)).bits;
}
ALWAYS_INLINE unsigned unlogged_bit(const char *address) { return staged_unlogged_bit(NULL, WORD_OF(address)).bits; }

/* To follow a store. */
ALWAYS_INLINE Word staged_card_is_clean(Stage *s, Word card) {
    atomic_signal_fence(memory_order_seq_cst);
    return word_is(s, word_load(s, sizeof(Card), card), known(s, CARD_CLEAN));
}
ALWAYS_INLINE bool card_is_clean(const Card *card) { return staged_card_is_clean(NULL, WORD_OF(card)).bits; }

ALWAYS_INLINE Word staged_crosses_regions(Stage *s, Word slot, Word value, unsigned region_shift) {
    return word_shift_right(s, word_xor(s, slot, value), known(s, region_shift));
}
ALWAYS_INLINE bool crosses_regions(Slot slot, const Object *value, unsigned region_shift) {
    return staged_crosses_regions(NULL, WORD_OF(slot.address), WORD_OF(value), region_shift).bits;
}

/* ---- The fast paths, for a host to inline. Each `kind` is the barriers' own, and may be a constant. ---- */

ALWAYS_INLINE Word staged_load_barrier(Stage *s, const Barriers *barriers, LoadBarrier kind, Encoding encoding,
                                       Word holder, Word slot) {
    if (kind == LOAD_BARRIER_CALL)
        return s && barriers->staged_on_load ? barriers->staged_on_load(s, encoding, holder, slot)
                                             : CALL_LEAF(s, barriers->on_load, holder, slot, known(s, encoding));
    Word bits = staged_load_bits(s, encoding, slot), found = staged_decode(s, encoding, bits);
    Variable object = variable_new(s, found);
    if (kind == LOAD_BARRIER_COLOUR) {
        RARELY(s, word_and(s, bits, LOAD_GLOBAL(s, reference_colours.bad)))
            variable_set(s, &object, CALL_LEAF(s, barriers->heal, slot, known(s, encoding), bits));
    } else if (kind == LOAD_BARRIER_FORWARDING) {
        RARELY(s, LOAD_GLOBAL(s, *barriers->is_forwarding))
            WHEN(s, found)
                WHEN(s, staged_is_condemned(s, barriers, found))
                    variable_set(s, &object, CALL_LEAF(s, barriers->heal, slot, known(s, encoding), bits));
    }
    return variable_get(s, object);
}

ALWAYS_INLINE Object *load_barrier(const Barriers *barriers, LoadBarrier kind, Object *holder, Slot slot) {
    return (Object *)staged_load_barrier(NULL, barriers, kind, slot.encoding, WORD_OF(holder), WORD_OF(slot.address))
        .bits;
}

ALWAYS_INLINE Word staged_is_marking(Stage *s, const Barriers *barriers) {
    return LOAD_GLOBAL(s, *barriers->is_marking);
}

ALWAYS_INLINE void staged_keep(Stage *s, const Barriers *barriers, Word object) {
    WHEN(s, object)
        CALL_LEAF(s, barriers->keep, object);
}

ALWAYS_INLINE void staged_snapshot_barrier(Stage *s, const Barriers *barriers, Word object) {
    RARELY(s, staged_is_marking(s, barriers))
        staged_keep(s, barriers, object);
}
ALWAYS_INLINE void snapshot_barrier(const Barriers *barriers, Object *object) {
    staged_snapshot_barrier(NULL, barriers, WORD_OF(object));
}

/* The load acquires, so a thread that finds the bit clear stores after the one that cleared it has read the slot. */
ALWAYS_INLINE void staged_field_log_barrier(Stage *s, const Barriers *barriers, Encoding encoding, Word slot) {
    Word bits = word_acquire(s, 1, staged_unlogged_byte(s, barriers->unlogged_base, slot));
    RARELY(s, word_and(s, word_shift_right(s, bits, staged_unlogged_bit(s, slot)), known(s, 1)))
        CALL_LEAF(s, barriers->log_field, slot, known(s, encoding));
}
ALWAYS_INLINE void field_log_barrier(const Barriers *barriers, Slot slot) {
    staged_field_log_barrier(NULL, barriers, slot.encoding, WORD_OF(slot.address));
}

ALWAYS_INLINE void staged_card_barrier(Stage *s, const Barriers *barriers, Word slot) {
    word_release(s, sizeof(Card), staged_table_entry(s, barriers->card_base, CARD_SHIFT, slot), known(s, CARD_DIRTY));
}

/* The card is tested first, because most stores are to young objects and that branch is the easiest to predict. */
ALWAYS_INLINE void staged_region_barrier(Stage *s, const Barriers *barriers, Word slot, Word value) {
    Word card = staged_table_entry(s, barriers->card_base, CARD_SHIFT, slot);
    RARELY(s, staged_card_is_clean(s, card))
        WHEN(s, value)
            WHEN(s, staged_crosses_regions(s, slot, value, barriers->region_shift))
                CALL_LEAF(s, barriers->remember, card);
}
ALWAYS_INLINE void region_barrier(const Barriers *barriers, Slot slot, const Object *value) {
    staged_region_barrier(NULL, barriers, WORD_OF(slot.address), WORD_OF(value));
}
