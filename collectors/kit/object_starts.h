/* object_starts.h: finds the object that covers a card's first byte, so that scanning can begin at any card.
 * Invariant: every object and gap in the covered space has been recorded since it last moved. */
#pragma once

#include "kit/side_table.h"

/* How far before the card the object starts, in units of OBJECT_ALIGNMENT. No Java array is too long for it. */
typedef uint32_t StartDistance;

typedef struct ObjectStarts {
    SideTable distances;
} ObjectStarts;

static inline ObjectStarts object_starts_create(Range covered) {
    return (ObjectStarts){side_table_create(covered, sizeof(StartDistance))};
}
static inline void object_starts_destroy(ObjectStarts *starts) { side_table_destroy(&starts->distances); }

ALWAYS_INLINE StartDistance *object_starts_entry(const ObjectStarts *starts, const char *card_start) {
    return side_table_entry(&starts->distances, card_start, sizeof(StartDistance));
}

/* Threads may record different objects at once: each entry belongs to one object. Others may be finding. */
ALWAYS_INLINE void object_starts_record(ObjectStarts *starts, const char *object, size_t bytes) {
    for (const char *card = block_ceiling(object); UNLIKELY(card < object + bytes); card += CARD_BYTES)
        __atomic_store_n(object_starts_entry(starts, card), (StartDistance)((size_t)(card - object) / OBJECT_ALIGNMENT),
                         __ATOMIC_RELAXED);
}

/* Makes a gap of unused memory, unless it is empty. `starts` is optional. */
static inline void gap_format(Range gap, ObjectStarts *starts) {
    if (gap.start == gap.end)
        return;
    object_set_mark((Object *)gap.start, mark_of_gap(range_bytes(gap)));
    if (starts)
        object_starts_record(starts, gap.start, range_bytes(gap));
}

ALWAYS_INLINE Object *object_starts_find(const ObjectStarts *starts, char *card_start) {
    size_t distance = __atomic_load_n(object_starts_entry(starts, card_start), __ATOMIC_RELAXED);
    return (Object *)(card_start - distance * OBJECT_ALIGNMENT);
}
