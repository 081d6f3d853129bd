/* relocation_set.h: which segments a cycle empties, and the memory that it copies their objects to. */
#pragma once

#include "kit/segments.h"

typedef struct RelocationLimits {
    unsigned least_garbage_percent; /* of a segment */
    size_t most_live_bytes;         /* of all together */
    /* Whether to go beyond what pays: a segment pays if copying it frees more for the work than the cycle as
     * a whole. */
    bool is_thorough;
    size_t free_bytes; /* what the mutators could fill if the cycle freed nothing */
} RelocationLimits;

/* Fills `chosen` from the marked segments that have something live, the emptiest first. Returns their live bytes.
 * It takes time in proportion to their number, so a pause can afford it. */
size_t relocation_set_choose(SegmentList *chosen, const SegmentList *marked, RelocationLimits limits);

extern Metric metric_relocated_bytes, metric_relocated_by_mutators_bytes;

/* Memory for a copy, or NULL. A worker has a `buffer`, and leaves it as a gap when it has done; others pass NULL. */
char *copy_memory_refill(Segments *segments, Range *buffer, size_t bytes);

ALWAYS_INLINE char *copy_memory_take(Segments *segments, Range *buffer, size_t bytes) {
    if (!buffer || UNLIKELY(bytes > range_bytes(*buffer)))
        return copy_memory_refill(segments, buffer, bytes);
    buffer->start += bytes;
    return buffer->start - bytes;
}
