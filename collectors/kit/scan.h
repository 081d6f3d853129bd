/* scan.h: the one loop over an object's references.
 * Everything here is inlined into its caller. Given a Scanner made of constants, the result is a loop for one encoding
 * with the filter and the visitor inside it, and no call per slot.
 *
 * It goes from the last slot to the first, so that a tracer's stack yields the first slot first. That is the order in
 * which programs tend to allocate, and a trace that follows it streams through memory. */
#pragma once

#include <midden/host.h>

/* Calls `function(constant, ...)` with the constant that `encoding` equals: one instance of it for each encoding. */
#define WITH_CONSTANT_ENCODING(encoding, function, ...)                      \
    do {                                                                     \
        switch (encoding) {                                                  \
        case ENCODING_NARROW: function(ENCODING_NARROW, __VA_ARGS__); break; \
        case ENCODING_WIDE: function(ENCODING_WIDE, __VA_ARGS__); break;     \
        case ENCODING_COLOURED:                                              \
        case ENCODING_CUSTOM: function(ENCODING_CUSTOM, __VA_ARGS__); break; \
        }                                                                    \
    } while (0)

/* `target` is what the slot holds. The filter sees null too, since a test of the address usually rejects it for free.
 * It should not touch the target: that would be a cache miss. */
typedef bool TargetFilter(void *context, Object *target);
typedef void SlotVisitor(void *context, Slot slot, Object *target);
/* Reads a slot in place of slot_load, where that might give an address that is out of date. */
typedef Object *SlotLoader(void *context, Slot slot);

typedef struct Scanner {
    Encoding encoding;
    TargetFilter *wants;
    SlotVisitor *visit; /* sees the slots whose target is wanted */
    void *context;
    ReferenceList *discovered; /* where to offer the host references; with NULL, referents are ordinary fields */
    SlotLoader *load;          /* optional */
} Scanner;

/* The part of an object between two offsets, which are multiples of OBJECT_ALIGNMENT and may lie beyond its end. */
typedef struct Window {
    size_t from, to;
} Window;

#define WHOLE_OBJECT ((Window){0, SIZE_MAX})

ALWAYS_INLINE bool window_contains(Window window, size_t offset) { return offset >= window.from && offset < window.to; }

/* The bits of a Shape's `near_references` that stand for offsets below this one. */
ALWAYS_INLINE uint64_t near_bits_below(size_t offset) {
    return offset >= SHAPE_NEAR_BYTES ? UINT64_MAX : (UINT64_C(1) << offset / SHAPE_NEAR_UNIT) - 1;
}

ALWAYS_INLINE void scan_slot(Scanner scanner, Slot slot) {
    Object *target = scanner.load ? scanner.load(scanner.context, slot) : slot_load(slot);
    if (scanner.wants(scanner.context, target))
        scanner.visit(scanner.context, slot, target);
}

ALWAYS_INLINE void scan_field(Scanner scanner, Object *object, size_t offset) {
    scan_slot(scanner, slot_in(object, offset, scanner.encoding));
}

ALWAYS_INLINE bool line_is_null(const char *line) {
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < CACHE_LINE_BYTES / sizeof bits; i++)
        bits |= __atomic_load_n((const uint64_t *)line + i, __ATOMIC_RELAXED);
    return !bits;
}

/* `count` adjacent slots, the first at `offset`. Long arrays are often mostly null, so those go a line at a time. */
ALWAYS_INLINE void scan_run(Scanner scanner, Object *object, Window window, size_t offset, size_t count) {
    size_t step = encoding_bytes(scanner.encoding), first = size_max(offset, window.from);
    for (size_t end = size_min(offset + count * step, window.to); end > first;) {
        size_t start = size_max(align_down(end - 1, CACHE_LINE_BYTES), first);
        if (end - start == CACHE_LINE_BYTES && line_is_null((const char *)object + start))
            end = start;
        for (; end > start; end -= step)
            scan_field(scanner, object, end - step);
    }
}

static inline bool slot_is_referent(const Object *holder, Slot slot) {
    const Shape *shape = object_shape(holder);
    return shape->kind == SHAPE_REFERENCE && slot.address == (const char *)holder + shape->referent_offset;
}

ALWAYS_INLINE void scan_referent(Scanner scanner, Object *reference, size_t offset) {
    Slot slot = slot_in(reference, offset, scanner.encoding);
    if (slot_load_bits(slot) && !(scanner.discovered && host_discover_reference(scanner.discovered, reference)))
        scan_slot(scanner, slot);
}

ALWAYS_INLINE void scan_object(Scanner scanner, Object *object, Window window) {
    const Shape *shape = object_shape(object);
    uint64_t near = shape->near_references & near_bits_below(window.to) & ~near_bits_below(window.from);
    while (near) {
        unsigned last = 63 ^ (unsigned)__builtin_clzll(near);
        near ^= UINT64_C(1) << last;
        scan_field(scanner, object, (size_t)last * SHAPE_NEAR_UNIT);
    }
    if (LIKELY(shape->kind == SHAPE_INSTANCE && !shape->far_reference_count))
        return;

    for (uint32_t i = 0; i < shape->far_reference_count; i++)
        if (window_contains(window, shape->far_references[i]))
            scan_field(scanner, object, shape->far_references[i]);
    if (shape->kind == SHAPE_REFERENCE_ARRAY)
        scan_run(scanner, object, window, shape->base_bytes, (size_t)array_length(object));
    else if (shape->kind == SHAPE_EXTENSIBLE)
        scan_run(scanner, object, window, shape->base_bytes + sizeof(Extension),
                 object_extension(object)->reference_count);
    else if (shape->kind == SHAPE_REFERENCE && window_contains(window, shape->referent_offset))
        scan_referent(scanner, object, shape->referent_offset);
}

static inline void visit_strong_roots(RootVisitor *visitor) {
    for (size_t part = 0, parts = host_root_part_count(); part < parts; part++)
        host_visit_root_part(part, visitor);
}
