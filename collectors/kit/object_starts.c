/* object_starts.c: see object_starts.h. */
#include "kit/object_starts.h"

#include <string.h>

/* The lines that memset fills belong to an object that nobody is looking for yet. */
void object_starts_record_long(ObjectStarts *starts, const char *object, size_t bytes) {
    size_t distance = -(uintptr_t)object % START_LINE_BYTES, line = 0;
    size_t line_count = (bytes - distance + START_LINE_BYTES - 1) / START_LINE_BYTES;
    StartEntry *entries = object_starts_entry(starts, object + distance);
    for (; line < line_count && distance / OBJECT_ALIGNMENT <= NEAR_START; line++, distance += START_LINE_BYTES)
        __atomic_store_n(&entries[line], (StartEntry)(distance / OBJECT_ALIGNMENT), __ATOMIC_RELAXED);
    while (line < line_count) {
        unsigned power = 63 - (unsigned)__builtin_clzll(line);
        size_t end = size_min((size_t)2 << power, line_count);
        memset(&entries[line], (int)(NEAR_START + 1 + power), end - line);
        line = end;
    }
}
