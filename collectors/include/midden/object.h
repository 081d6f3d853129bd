/* object.h: the object model. Only the accessors here know where a header keeps what.
 *
 *   byte 0        8         12         16
 *        | mark   | shape   | length   | elements...     an array
 *        | mark   | shape   | fields...                  an instance
 *
 * Objects are 8-byte aligned and at least 16 bytes long: HotSpot 17's sizes. Under
 * -XX:-UseCompressedClassPointers, padding follows the header, so an array's `base_bytes` says where its elements are.
 */
#pragma once

#include <midden/slot.h>

#define OBJECT_ALIGNMENT 8
#define OBJECT_LEAST_BYTES 16
#define INSTANCE_HEADER_BYTES 12
#define ARRAY_HEADER_BYTES 16

/* The mark word. A new object's is zero.
 *
 *   bit 63           42 41      11 10           7 6     3         2          1    0
 *       | profiler's   | hash     | collector's  | age   | self-forwarded | state |
 *
 * Only forwarding overwrites it, with the copy's address; the copy carries the original word. */
typedef uint64_t Mark;

typedef enum MarkState { MARK_UNLOCKED, MARK_LOCKED, MARK_HAS_MONITOR, MARK_FORWARDED } MarkState;

#define MARK_STATE_MASK ((Mark)3)
#define MARK_SELF_FORWARDED ((Mark)1 << 2)
#define MARK_AGE_SHIFT 3
#define MARK_AGE_LIMIT 15u
#define MARK_COLLECTOR_SHIFT 7
#define MARK_HASH_SHIFT 11
#define MARK_HASH_MASK 0x7fffffffu
#define MARK_PROFILE_SHIFT 42

static inline MarkState mark_state(Mark mark) { return (MarkState)(mark & MARK_STATE_MASK); }
static inline Mark mark_with_state(Mark mark, MarkState state) { return (mark & ~MARK_STATE_MASK) | state; }
static inline uint32_t mark_hash(Mark mark) { return (mark >> MARK_HASH_SHIFT) & MARK_HASH_MASK; }
static inline unsigned mark_age(Mark mark) { return (mark >> MARK_AGE_SHIFT) & MARK_AGE_LIMIT; }
static inline Mark mark_with_age(Mark mark, unsigned age) {
    return (mark & ~((Mark)MARK_AGE_LIMIT << MARK_AGE_SHIFT)) | (Mark)age << MARK_AGE_SHIFT;
}
static inline bool mark_is_forwarded(Mark mark) { return mark_state(mark) == MARK_FORWARDED; }
static inline Mark mark_forwarding_to(Object *copy) { return (uintptr_t)copy | MARK_FORWARDED; }
static inline Object *mark_forwardee(Mark mark) { return (Object *)(mark & ~MARK_STATE_MASK); }

/* A gap is unused memory in a space that must stay walkable. Its first word, which no object's mark can equal, is its
 * size with these bits set. */
#define MARK_GAP ((Mark)MARK_FORWARDED | MARK_SELF_FORWARDED)

static inline Mark mark_of_gap(size_t bytes) { return bytes | MARK_GAP; }
static inline bool mark_is_gap(Mark mark) { return (mark & MARK_GAP) == MARK_GAP; }
static inline size_t mark_gap_bytes(Mark mark) { return mark & ~MARK_GAP; }

/* What each word of reclaimed memory holds while the verifier is on. It makes no valid header or reference. */
#define POISON UINT64_C(0xdededededededede)

typedef enum __attribute__((packed)) ShapeKind {
    SHAPE_INSTANCE,
    SHAPE_REFERENCE,  /* a java.lang.ref.Reference: an instance whose referent is left out of its map */
    SHAPE_EXTENSIBLE, /* an instance followed by an Extension: a class mirror, with its static fields */
    SHAPE_REFERENCE_ARRAY,
    SHAPE_PRIMITIVE_ARRAY,
} ShapeKind;

/* How firmly a reference holds its referent. */
typedef enum __attribute__((packed)) Strength {
    STRENGTH_STRONG,
    STRENGTH_SOFT,
    STRENGTH_WEAK,
    STRENGTH_FINAL,
    STRENGTH_PHANTOM,
} Strength;

#define SHAPE_ADDRESS_LIMIT ((uintptr_t)1 << 32)
#define SHAPE_NEAR_UNIT 4
#define SHAPE_NEAR_BYTES (64 * SHAPE_NEAR_UNIT)

/* All that a collector knows of a class. It lies below SHAPE_ADDRESS_LIMIT, so a header holds its plain address. */
typedef struct Shape {
    uint32_t base_bytes; /* an instance's size, aligned; an array's header */
    ShapeKind kind;
    uint8_t element_shift;        /* arrays: log2 of an element's size */
    Strength strength;            /* SHAPE_REFERENCE */
    uint64_t near_references;     /* bit i is set if there is a reference at offset i * SHAPE_NEAR_UNIT */
    uint32_t referent_offset;     /* SHAPE_REFERENCE */
    uint32_t far_reference_count; /* references at SHAPE_NEAR_BYTES or beyond */
    const uint32_t *far_references;
    /* NULL for a class that never dies. Otherwise the root cell of an object that each live instance keeps alive.
     * A tracer that follows anchors marks or evacuates what the cell holds, but never writes the cell. */
    Object **anchor;
    const char *name;
} Shape;

/* Lies `base_bytes` into a SHAPE_EXTENSIBLE object. Its references follow it directly. */
typedef struct Extension {
    uint32_t object_bytes;
    uint32_t reference_count;
} Extension;

struct Object {
    Mark mark;
    uint32_t shape;
    int32_t length; /* arrays only */
};

static inline Mark object_mark(const Object *object) { return __atomic_load_n(&object->mark, __ATOMIC_RELAXED); }
static inline void object_set_mark(Object *object, Mark mark) {
    __atomic_store_n(&object->mark, mark, __ATOMIC_RELAXED);
}
/* Sequentially consistent. */
static inline bool object_replace_mark(Object *object, Mark expected, Mark mark) {
    return __sync_bool_compare_and_swap(&object->mark, expected, mark);
}

static inline const Shape *object_shape(const Object *object) { return (const Shape *)(uintptr_t)object->shape; }
static inline int32_t array_length(const Object *array) { return array->length; }
static inline char *array_elements(const Object *array) { return (char *)array + object_shape(array)->base_bytes; }
static inline Extension *object_extension(const Object *object) {
    return (Extension *)((char *)object + object_shape(object)->base_bytes);
}

/* Each turns zeroed memory into an object. */
static inline Object *object_format(char *memory, const Shape *shape) {
    Object *object = (Object *)memory;
    object->shape = (uint32_t)(uintptr_t)shape;
    return object;
}
static inline Object *array_format(char *memory, const Shape *shape, int32_t length) {
    Object *array = object_format(memory, shape);
    array->length = length;
    return array;
}

static inline bool shape_is_array(const Shape *shape) { return shape->kind >= SHAPE_REFERENCE_ARRAY; }
static inline size_t shape_array_bytes(const Shape *shape, size_t length) {
    return align_up(shape->base_bytes + (length << shape->element_shift), OBJECT_ALIGNMENT);
}

ALWAYS_INLINE size_t object_bytes(const Object *object) {
    const Shape *shape = object_shape(object);
    if (LIKELY(shape->kind < SHAPE_EXTENSIBLE))
        return shape->base_bytes;
    if (shape->kind == SHAPE_EXTENSIBLE)
        return object_extension(object)->object_bytes;
    return shape_array_bytes(shape, (size_t)array_length(object));
}

ALWAYS_INLINE Slot array_slot(Object *array, size_t index, Encoding encoding) {
    return slot_advance((Slot){array_elements(array), encoding}, index);
}
