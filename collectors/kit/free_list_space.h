/* free_list_space.h: the holes between objects that do not move, and the sweep that finds them.
 *
 * A sweep reads only the mark bitmap. It goes up the heap a stripe at a time, driven by whoever needs a hole (lazy
 * sweeping), by a thread of its own (concurrent sweeping), or by both. Holes are listed in shards, each with its own
 * lock, and a thread turns to the others' only when its own has nothing and all is swept.
 * Invariant: no listed hole lies in the unswept range, so a new object needs no mark to survive the sweep. */
#pragma once

#include "kit/mark_bitmap.h"
#include "kit/object_starts.h"

#include <midden/collector.h>

typedef struct FreeListConfig {
    unsigned shard_count;
    ObjectStarts *starts; /* optional: learns of each hole, so that the space can be scanned from any card */
    bool poisons;
} FreeListConfig;

typedef struct FreeListSpace {
    FreeListConfig config;
    struct FreeListShard *shards;
    Unswept unswept;
    _Atomic size_t expected_bytes; /* what the sweep is known to have left to find */
} FreeListSpace;

/* It has no holes yet. */
FreeListSpace free_list_space_create(FreeListConfig config);
void free_list_space_destroy(FreeListSpace *space);

/* Forgets every hole, and starts to sweep a range, which may be empty. No other thread may be using the space.
 * The marks must stay as they are until it is swept, or the next sweep begins. */
void free_list_space_begin_sweep(FreeListSpace *space, Unswept unswept);

/* Optional, straight after that: exactly how much of the range is unmarked, so that it can count as free at once. */
static inline void free_list_space_expect(FreeListSpace *space, size_t dead_bytes) {
    space->expected_bytes = dead_bytes;
}

/* ---- For any thread, at any time. `thread` is any number that tends to differ between threads. ---- */

/* As much of `wanted` as a good fit for `least` holds, or an empty range. It sweeps as far as it must,
 * but does not wait for a stripe that another thread is sweeping. */
Range free_list_space_take(FreeListSpace *space, size_t thread, size_t least, size_t wanted);

/* Lists memory that is new to the space, or was taken and not used. */
void free_list_space_add(FreeListSpace *space, size_t thread, Range hole);

/* False if nothing was left to sweep. */
bool free_list_space_sweep_stripe(FreeListSpace *space, size_t thread);

/* What no thread has begun to sweep. */
static inline Unswept free_list_space_unswept(const FreeListSpace *space) {
    char *start = __atomic_load_n(&space->unswept.range.start, __ATOMIC_RELAXED);
    return (Unswept){space->unswept.marks, {start, space->unswept.range.end}};
}

/* Waits for the stripes that are being swept, if they are the last. After true, no thread reads the marks. */
bool free_list_space_is_swept(FreeListSpace *space);

typedef struct FreeListUsage {
    size_t listed_bytes; /* with the gaps that are too small for a list */
    size_t taken_bytes;  /* since the sweep began */
} FreeListUsage;

FreeListUsage free_list_space_usage(const FreeListSpace *space);
