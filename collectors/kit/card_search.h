/* card_search.h: finds the references on a card that point into a range, without scanning its objects.
 *
 * Most of a dirty card is of no interest, and scanning it object by object is a string of branches that cannot be
 * predicted. So each word of the card is first compared with the range, a vector at a time, as if it were a reference.
 * Only for a word that passes is the object found, to learn whether it really is one. */
#pragma once

#include "kit/mark_bitmap.h"
#include "kit/object_starts.h"
#include "kit/scan.h"

/* ---- Suspects: the words that look like references into the range ---- */

#define SUSPECT_BITS 64

typedef uint32_t __attribute__((vector_size(16))) Lanes;
#define LANE_COUNT (sizeof(Lanes) / sizeof(uint32_t))

/* Other threads may be storing to these words. Each is read whole, and a suspect is read again. ThreadSanitizer is not
 * to see that, but the cache model is. Volatile keeps a compiler from moving the read into the caller. */
#ifdef MIDDEN_WATCHED
#define READS_RACILY
#else
#define READS_RACILY __attribute__((no_sanitize("thread")))
#endif

READS_RACILY static inline uint64_t racy_word(const volatile uint64_t *word) { return *word; }
READS_RACILY static inline int32_t racy_length(const volatile Object *object) { return object->length; }
READS_RACILY static inline Object *racy_target(Slot slot) {
    return slot.encoding == ENCODING_NARROW
               ? (Object *)((uintptr_t) * (volatile uint32_t *)slot.address << NARROW_SHIFT)
               : *(Object *volatile *)slot.address;
}

READS_RACILY static inline uint32_t narrow_suspects_among_32(const Lanes *words, Range targets) {
    uint32_t least = (uint32_t)reference_encode(ENCODING_NARROW, (Object *)targets.start);
    uint32_t span = (uint32_t)(range_bytes(targets) >> NARROW_SHIFT);
    Lanes bits = {0};
#pragma GCC unroll 8
    for (unsigned i = 0; i < 32 / LANE_COUNT; i++)
        bits |= (Lanes)(words[i] - least < span) & (Lanes){1, 2, 4, 8} << LANE_COUNT * i;
    return bits[0] | bits[1] | bits[2] | bits[3];
}

/* A bit for each of the SUSPECT_BITS slots from `first` on. A custom encoding may be unable to decode just any word. */
ALWAYS_INLINE uint64_t suspects_from(Slot first, Range targets) {
    if (first.encoding == ENCODING_NARROW) {
        const Lanes *words = (const Lanes *)first.address;
        return narrow_suspects_among_32(words, targets) |
               (uint64_t)narrow_suspects_among_32(words + 32 / LANE_COUNT, targets) << 32;
    }
    uint64_t bits = 0;
    for (unsigned i = 0; i < SUSPECT_BITS; i++) {
        uint64_t word = racy_word((const uint64_t *)first.address + i);
        bits |= (uint64_t)(first.encoding == ENCODING_WIDE ? range_contains(targets, (void *)word) : word != 0) << i;
    }
    return bits;
}

/* ---- Which of them are references ---- */

/* The object that a search has walked to. It only moves up. */
typedef struct ObjectCursor {
    Object *object; /* NULL in a gap */
    char *end;
} ObjectCursor;

/* Without a branch on whether it is an array, which could not be predicted. */
ALWAYS_INLINE size_t walked_object_bytes(const Object *object) {
    const Shape *shape = object_shape(object);
    if (UNLIKELY(shape->kind == SHAPE_EXTENSIBLE))
        return object_bytes(object);
    return shape_array_bytes(shape, (uint32_t)racy_length(object) & -(uint32_t)shape_is_array(shape));
}

/* Requires that `address` is not in a dead object. Nothing of those is read, not even their record of starts. */
ALWAYS_INLINE void cursor_advance(ObjectCursor *cursor, const ObjectStarts *starts, char *address, Unswept unswept) {
    char *line = start_line_of(address);
    if (cursor->end < line)
        cursor->end = unswept_is_dead(unswept, line) ? line : (char *)object_starts_find(starts, line);
    while (cursor->end <= address) {
        Object *object = (Object *)cursor->end;
        if (!object)
            __builtin_unreachable(); /* the heap is not at address 0 */
        if (unswept_is_dead(unswept, object))
            *cursor = (ObjectCursor){
                NULL,
                mark_bitmap_next(unswept.marks, (Range){cursor->end, address_min(address + 1, unswept.range.end)})};
        else if (UNLIKELY(mark_is_gap(object_mark(object))))
            *cursor = (ObjectCursor){NULL, cursor->end + mark_gap_bytes(object_mark(object))};
        else
            *cursor = (ObjectCursor){object, cursor->end + walked_object_bytes(object)};
    }
}

/* For what `near_references` and an array's length cannot settle. Referents do not count. */
bool object_has_unusual_reference_at(const Object *object, size_t offset, Encoding encoding);

ALWAYS_INLINE void scan_if_reference(Scanner scanner, Object *object, Slot slot) {
    const Shape *shape = object_shape(object);
    size_t offset = (size_t)(slot.address - (char *)object);
    bool is_element = offset - shape->base_bytes < (uint32_t)racy_length(object) * encoding_bytes(slot.encoding);
    bool is_near = offset < SHAPE_NEAR_BYTES && shape->near_references >> offset / SHAPE_NEAR_UNIT & 1;
    if (LIKELY(is_near | (is_element & (shape->kind == SHAPE_REFERENCE_ARRAY))) ||
        (!shape_is_array(shape) && object_has_unusual_reference_at(object, offset, slot.encoding)))
        scan_slot(scanner, slot);
    else if (shape->kind == SHAPE_REFERENCE && offset == shape->referent_offset)
        scan_referent(scanner, object, offset);
}

/* A search of one space, for references into `targets`. It may go from one run of cards to any higher one. */
typedef struct CardSearch {
    const ObjectStarts *starts;
    Range targets;
    Unswept unswept;
    ObjectCursor cursor; /* starts as zero */
} CardSearch;

/* Visits the slots in a range that starts on a card, but for those of dead objects. The scanner's filter wants nothing
 * outside `targets`, and bears being asked about any address there. */
ALWAYS_INLINE void card_search(CardSearch *search, Scanner scanner, Range cards) {
    ObjectCursor *cursor = &search->cursor;
    for (Slot first = {cards.start, scanner.encoding}; first.address < cards.end;
         first = slot_advance(first, SUSPECT_BITS)) {
        for (uint64_t suspects = suspects_from(first, search->targets); suspects; suspects &= suspects - 1) {
            Slot slot = slot_advance(first, (size_t)__builtin_ctzll(suspects));
            if (UNLIKELY(slot.address >= cards.end) || unswept_is_dead(search->unswept, slot.address))
                continue;
            if (slot.encoding != ENCODING_CUSTOM && !scanner.wants(scanner.context, racy_target(slot)))
                continue;
            cursor_advance(cursor, search->starts, slot.address, search->unswept);
            if (cursor->object)
                scan_if_reference(scanner, cursor->object, slot);
        }
    }
}
