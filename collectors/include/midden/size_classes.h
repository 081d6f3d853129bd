/* size_classes.h: the allocation fast path of a collector that keeps objects in cells of a few fixed sizes.
 * The collector describes the sizes. The host keeps a buffer for each, which is a run of adjacent free cells. */
#pragma once

#include <midden/object.h>

/* Zeroed memory describes a collector that has none. */
typedef struct SizeClasses {
    size_t most_bytes;          /* a larger object has no class */
    const uint8_t *by_size;     /* an object's class is by_size[bytes / OBJECT_ALIGNMENT] */
    const uint32_t *cell_bytes; /* by class */
    unsigned count;
} SizeClasses;

ALWAYS_INLINE unsigned size_class_for(const SizeClasses *classes, size_t bytes) {
    return classes->by_size[bytes / OBJECT_ALIGNMENT];
}

/* `buffers` has a run for each class. NULL if the object has no class, or its class's run is used up. */
ALWAYS_INLINE char *cell_allocate(const SizeClasses *classes, Range buffers[], size_t bytes) {
    if (bytes > classes->most_bytes)
        return NULL;
    unsigned size_class = size_class_for(classes, bytes);
    char *cell = buffers[size_class].start;
    if (UNLIKELY(cell == buffers[size_class].end))
        return NULL;
    buffers[size_class].start = cell + classes->cell_bytes[size_class];
    return cell;
}
