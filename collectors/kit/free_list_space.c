/* free_list_space.c: see free_list_space.h. */
#include "kit/free_list_space.h"

#include "kit/free_lists.h"
#include "kit/pages.h"

#include <midden/platform.h>

#define STRIPE_BYTES (64 * KIB)

typedef struct FreeListShard {
    Mutex lock;
    FreeListUsage usage; /* written under the lock, and read without it */
    FreeLists lists;
} Shard;

FreeListSpace free_list_space_create(FreeListConfig config) {
    return (FreeListSpace){.config = config,
                           .shards = native_allocate(MEMORY_COLLECTOR, config.shard_count * sizeof(Shard))};
}

void free_list_space_destroy(FreeListSpace *space) { native_free(space->shards); }

void free_list_space_begin_sweep(FreeListSpace *space, Unswept unswept) {
    for (unsigned i = 0; i < space->config.shard_count; i++) {
        space->shards[i].usage = (FreeListUsage){0};
        space->shards[i].lists = (FreeLists){0};
    }
    space->unswept = unswept;
    space->expected_bytes = 0;
}

static Shard *shard_for(const FreeListSpace *space, size_t thread) {
    return &space->shards[thread % space->config.shard_count];
}

static FreeListUsage usage_of(const Shard *shard) {
    return (FreeListUsage){__atomic_load_n(&shard->usage.listed_bytes, __ATOMIC_RELAXED),
                           __atomic_load_n(&shard->usage.taken_bytes, __ATOMIC_RELAXED)};
}

static void set_usage(Shard *shard, size_t listed_bytes, size_t taken_bytes) {
    __atomic_store_n(&shard->usage.listed_bytes, listed_bytes, __ATOMIC_RELAXED);
    __atomic_store_n(&shard->usage.taken_bytes, taken_bytes, __ATOMIC_RELAXED);
}

FreeListUsage free_list_space_usage(const FreeListSpace *space) {
    FreeListUsage total = {0};
    for (unsigned i = 0; i < space->config.shard_count; i++) {
        FreeListUsage usage = usage_of(&space->shards[i]);
        total.listed_bytes += usage.listed_bytes;
        total.taken_bytes += usage.taken_bytes;
    }
    return total;
}

/* ---- Adding holes ---- */

/* Requires the shard's lock. */
static void list_hole(const FreeListSpace *space, Shard *shard, Range hole) {
    while (hole.start < hole.end) {
        Range part = {hole.start, hole.start + size_min(range_bytes(hole), LARGEST_HOLE_BYTES)};
        gap_format(part, space->config.starts);
        free_lists_add(&shard->lists, part);
        set_usage(shard, shard->usage.listed_bytes + range_bytes(part), shard->usage.taken_bytes);
        hole.start = part.end;
    }
}

void free_list_space_add(FreeListSpace *space, size_t thread, Range hole) {
    Shard *shard = shard_for(space, thread);
    mutex_lock(&shard->lock);
    list_hole(space, shard, hole);
    mutex_unlock(&shard->lock);
}

/* ---- Sweeping ---- */

/* A stripe ends at a marked word, so no hole is cut in two. Empty if nothing is left. */
static Range claim_stripe(Unswept *unswept) {
    Range stripe = {__atomic_load_n(&unswept->range.start, __ATOMIC_RELAXED), unswept->range.end};
    while (stripe.start < unswept->range.end) {
        stripe.end = mark_bitmap_next(unswept->marks, (Range){stripe.start + STRIPE_BYTES, unswept->range.end});
        if (__atomic_compare_exchange_n(&unswept->range.start, &stripe.start, stripe.end, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            return stripe;
    }
    return (Range){0};
}

static void reclaim(const FreeListSpace *space, Shard *shard, Range hole) {
    if (space->config.poisons)
        pages_poison(hole);
    list_hole(space, shard, hole);
}

static bool is_all_claimed(const FreeListSpace *space) {
    return range_bytes(free_list_space_unswept(space).range) == 0;
}

bool free_list_space_sweep_stripe(FreeListSpace *space, size_t thread) {
    if (is_all_claimed(space))
        return false;
    Shard *shard = shard_for(space, thread);
    mutex_lock(&shard->lock);
    Range rest = claim_stripe(&space->unswept);
    size_t found_bytes = 0;
    while (rest.start < rest.end) {
        Range hole = mark_bitmap_next_hole(space->unswept.marks, rest);
        reclaim(space, shard, hole);
        found_bytes += range_bytes(hole);
        rest.start = hole.end;
    }
    if (space->expected_bytes)
        space->expected_bytes -= found_bytes;
    mutex_unlock(&shard->lock);
    return rest.end != NULL;
}

/* A stripe is claimed and swept under some shard's lock. */
bool free_list_space_is_swept(FreeListSpace *space) {
    if (!is_all_claimed(space))
        return false;
    for (unsigned i = 0; i < space->config.shard_count; i++) {
        mutex_lock(&space->shards[i].lock);
        mutex_unlock(&space->shards[i].lock);
    }
    return true;
}

/* ---- Taking ---- */

/* Takes from a hole's end, so that what is left keeps its start, and ObjectStarts stays true. */
static Range take_from(Shard *shard, size_t least, size_t wanted) {
    if (usage_of(shard).listed_bytes < least)
        return (Range){0};
    mutex_lock(&shard->lock);
    Range taken = free_lists_remove(&shard->lists, least);

    if (range_bytes(taken) > wanted) {
        free_lists_add(&shard->lists, (Range){taken.start, taken.end - wanted});
        taken.start = taken.end - wanted;
    }
    set_usage(shard, shard->usage.listed_bytes - range_bytes(taken), shard->usage.taken_bytes + range_bytes(taken));
    mutex_unlock(&shard->lock);
    return taken;
}

Range free_list_space_take(FreeListSpace *space, size_t thread, size_t least, size_t wanted) {
    Range taken = take_from(shard_for(space, thread), least, wanted);
    while (!taken.start && free_list_space_sweep_stripe(space, thread))
        taken = take_from(shard_for(space, thread), least, wanted);
    for (size_t i = 1; !taken.start && i < space->config.shard_count; i++)
        taken = take_from(shard_for(space, thread + i), least, wanted);
    return taken;
}
