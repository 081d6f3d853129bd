/* object_starts.h: finds the object that covers the first byte of a line, so that scanning can begin almost anywhere.
 * Invariant: every object and gap in the covered space has been recorded since it last moved. */
#pragma once

#include "kit/side_table.h"

/* Short enough that a walk from a line's start to any slot passes few objects. */
#define START_LINE_BYTES 128

/* Up to NEAR_START, how far before the line the object starts, in units of OBJECT_ALIGNMENT. NEAR_START + 1 + n says
 * that the same object covers the line 2^n lines earlier. */
typedef uint8_t StartEntry;
#define NEAR_START 127

#define START_BYTES_PER_BLOCK (BLOCK_BYTES / START_LINE_BYTES * sizeof(StartEntry))

typedef struct ObjectStarts {
    SideTable entries;
} ObjectStarts;

static inline ObjectStarts object_starts_create(Range covered) {
    return (ObjectStarts){side_table_create_dense(covered, START_BYTES_PER_BLOCK)};
}
static inline void object_starts_destroy(ObjectStarts *starts) { side_table_destroy(&starts->entries); }

ALWAYS_INLINE char *start_line_of(const char *address) {
    return (char *)align_down((uintptr_t)address, START_LINE_BYTES);
}

ALWAYS_INLINE StartEntry *object_starts_entry(const ObjectStarts *starts, const char *address) {
    return (StartEntry *)starts->entries.base + (uintptr_t)address / START_LINE_BYTES;
}

void object_starts_record_long(ObjectStarts *starts, const char *object, size_t bytes);

/* Threads may record different objects at once: each entry belongs to one object. Others may be finding.
 * Whether a small object reaches the next line cannot be predicted, so its entry is stored either way, somewhere. */
ALWAYS_INLINE void object_starts_record(ObjectStarts *starts, const char *object, size_t bytes) {
    if (UNLIKELY(bytes > START_LINE_BYTES)) {
        object_starts_record_long(starts, object, bytes);
        return;
    }
    size_t distance = -(uintptr_t)object % START_LINE_BYTES;
    StartEntry unwanted, *entry = object_starts_entry(starts, object + distance);
    entry = __builtin_expect_with_probability(distance < bytes, true, 0.5) ? entry : &unwanted;
    __atomic_store_n(entry, (StartEntry)(distance / OBJECT_ALIGNMENT), __ATOMIC_RELAXED);
}

/* Makes a gap of unused memory, unless it is empty. `starts` is optional. */
static inline void gap_format(Range gap, ObjectStarts *starts) {
    if (gap.start == gap.end)
        return;
    object_set_mark((Object *)gap.start, mark_of_gap(range_bytes(gap)));
    if (starts)
        object_starts_record(starts, gap.start, range_bytes(gap));
}

ALWAYS_INLINE Object *object_starts_find(const ObjectStarts *starts, char *line) {
    StartEntry entry;
    while (UNLIKELY((entry = __atomic_load_n(object_starts_entry(starts, line), __ATOMIC_RELAXED)) > NEAR_START))
        line -= (size_t)START_LINE_BYTES << (entry - NEAR_START - 1);
    return (Object *)(line - (size_t)entry * OBJECT_ALIGNMENT);
}
