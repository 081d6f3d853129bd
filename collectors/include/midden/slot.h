/* slot.h: a place that holds a reference, whatever its encoding.
 * These accesses apply no barrier: they are for collectors. Mutators go through the barriers.
 * A Slot is passed by value, so that where its encoding is a constant the switches below fold away. */
#pragma once

#include <midden/stage.h>

typedef struct Object Object;

/* In every encoding, a slot of zero bits is null. */
typedef enum Encoding {
    ENCODING_NARROW,   /* 32 bits: the address over 8, so the heap lies below NARROW_ADDRESS_LIMIT */
    ENCODING_WIDE,     /* 64 bits: the address. Roots always have this one */
    ENCODING_CUSTOM,   /* 64 bits that only `reference_codec` can read */
    ENCODING_COLOURED, /* 64 bits: the address, with a colour in the low bits that its alignment leaves free */
} Encoding;

#define NARROW_SHIFT 3
#define NARROW_ADDRESS_LIMIT ((uintptr_t)1 << (32 + NARROW_SHIFT))

#define COLOUR_MASK ((uint64_t)7)

/* A collector that picks ENCODING_COLOURED changes these in its pauses. Each store gives a reference the good colour,
 * and LOAD_BARRIER_COLOUR stops at one that has any of the bad bits. */
typedef struct Colours {
    uint64_t good, bad;
} Colours;
extern Colours reference_colours;

/* Set by a collector that picks ENCODING_CUSTOM, when it is created. Neither function sees null.
 * Until then it is ENCODING_COLOURED's, so a loop that is compiled for the one serves the other too. */
typedef struct ReferenceCodec {
    uint64_t (*encode)(Object *object);
    Object *(*decode)(uint64_t bits);
} ReferenceCodec;
extern ReferenceCodec reference_codec;

typedef struct Slot {
    char *address;
    Encoding encoding;
} Slot;

ALWAYS_INLINE unsigned encoding_shift(Encoding encoding) { return encoding == ENCODING_NARROW ? 2 : 3; }
ALWAYS_INLINE size_t encoding_bytes(Encoding encoding) { return (size_t)1 << encoding_shift(encoding); }

ALWAYS_INLINE Word staged_encode(Stage *s, Encoding encoding, Word object) {
    if (encoding == ENCODING_NARROW)
        return word_shift_right(s, object, known(s, NARROW_SHIFT));
    if (encoding == ENCODING_WIDE)
        return object;
    Variable bits = variable_new(s, known(s, 0));
    WHEN(s, object)
        variable_set(s, &bits,
                     encoding == ENCODING_CUSTOM ? CALL_LEAF(s, reference_codec.encode, object)
                                                 : word_or(s, object, LOAD_GLOBAL(s, reference_colours.good)));
    return variable_get(s, bits);
}

ALWAYS_INLINE Word staged_decode(Stage *s, Encoding encoding, Word bits) {
    if (encoding == ENCODING_COLOURED)
        return word_and(s, bits, known(s, ~COLOUR_MASK));
    if (encoding != ENCODING_CUSTOM)
        return word_shift_left(s, bits, known(s, encoding == ENCODING_NARROW ? NARROW_SHIFT : 0));
    Variable object = variable_new(s, bits);
    WHEN(s, bits)
        variable_set(s, &object, CALL_LEAF(s, reference_codec.decode, bits));
    return variable_get(s, object);
}

ALWAYS_INLINE uint64_t reference_encode(Encoding encoding, Object *object) {
    return staged_encode(NULL, encoding, WORD_OF(object)).bits;
}
ALWAYS_INLINE Object *reference_decode(Encoding encoding, uint64_t bits) {
    return (Object *)staged_decode(NULL, encoding, WORD_OF(bits)).bits;
}

ALWAYS_INLINE Slot slot_in(Object *holder, size_t offset, Encoding encoding) {
    return (Slot){(char *)holder + offset, encoding};
}
ALWAYS_INLINE Slot slot_of_root(Object **root) { return (Slot){(char *)root, ENCODING_WIDE}; }
ALWAYS_INLINE Slot slot_advance(Slot slot, size_t count) {
    return (Slot){slot.address + (count << encoding_shift(slot.encoding)), slot.encoding};
}

/* Loads and stores are relaxed atomics: never torn, never ordered. What is read through a published reference is
 * ordered by its dependence on the address. ThreadSanitizer cannot see that, so there a load acquires. */
#if defined(__SANITIZE_THREAD__)
#define SLOT_LOAD_ORDER __ATOMIC_ACQUIRE
#elif defined(__has_feature)
#define SLOT_LOAD_ORDER (__has_feature(thread_sanitizer) ? __ATOMIC_ACQUIRE : __ATOMIC_RELAXED)
#else
#define SLOT_LOAD_ORDER __ATOMIC_RELAXED
#endif

ALWAYS_INLINE Word staged_load_bits(Stage *s, Encoding encoding, Word slot) {
    return word_load_ordered(s, encoding_bytes(encoding), slot, SLOT_LOAD_ORDER);
}

ALWAYS_INLINE uint64_t slot_load_bits(Slot slot) {
    if (slot.encoding == ENCODING_NARROW)
        return __atomic_load_n((uint32_t *)slot.address, SLOT_LOAD_ORDER);
    return __atomic_load_n((uint64_t *)slot.address, SLOT_LOAD_ORDER);
}

ALWAYS_INLINE void slot_store_bits(Slot slot, uint64_t bits) {
    if (slot.encoding == ENCODING_NARROW)
        __atomic_store_n((uint32_t *)slot.address, (uint32_t)bits, __ATOMIC_RELAXED);
    else
        __atomic_store_n((uint64_t *)slot.address, bits, __ATOMIC_RELAXED);
}

/* Sequentially consistent. */
ALWAYS_INLINE bool slot_replace_bits(Slot slot, uint64_t expected, uint64_t bits) {
    if (slot.encoding == ENCODING_NARROW)
        return __sync_bool_compare_and_swap((uint32_t *)slot.address, (uint32_t)expected, (uint32_t)bits);
    return __sync_bool_compare_and_swap((uint64_t *)slot.address, expected, bits);
}

ALWAYS_INLINE Object *slot_load(Slot slot) { return reference_decode(slot.encoding, slot_load_bits(slot)); }
ALWAYS_INLINE void slot_store(Slot slot, Object *value) {
    slot_store_bits(slot, reference_encode(slot.encoding, value));
}

/* A store that releases: whoever finds the object through the slot sees all that was written to it before. */
ALWAYS_INLINE void slot_publish(Slot slot, Object *value) {
    uint64_t bits = reference_encode(slot.encoding, value);
    if (slot.encoding == ENCODING_NARROW)
        __atomic_store_n((uint32_t *)slot.address, (uint32_t)bits, __ATOMIC_RELEASE);
    else
        __atomic_store_n((uint64_t *)slot.address, bits, __ATOMIC_RELEASE);
}
