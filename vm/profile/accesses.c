/* accesses.c: see accesses.h. */
#include "vm/profile/accesses.h"

#include "vm/base/watch.h"
#include "vm/heap/heap.h"
#include "vm/interpreter/probes.h"

static bool pool_is_young[MOST_HEAP_POOLS];

static bool is_young(const Object *object) {
    UNWATCHED;
    return pool_is_young[heap_pool_of(object)];
}

/* What a barrier's fast path reads or writes beside the slot. */
static void watch_barrier_tables(const char *address) {
    if (access_mode.post_store == POST_STORE_CARD || access_mode.post_store == POST_STORE_REGION)
        watch_for_caches(card_for(access_barriers.card_base, address), sizeof(Card));
    if (access_mode.pre_store == PRE_STORE_FIELD_LOG)
        watch_for_caches(unlogged_byte(access_barriers.unlogged_base, address), 1);
}

static void observe_load(Object *holder, size_t offset) {
    tally_add(TALLY_LOADS, 1);
    watch_for_caches((char *)holder + offset, encoding_bytes(access_mode.encoding));
}

static void observe_store(Object *holder, size_t offset, Object *value) {
    watch_for_caches((char *)holder + offset, encoding_bytes(access_mode.encoding));
    watch_barrier_tables((char *)holder + offset);
    if (!probes.counts)
        return;
    tally_add(TALLY_STORES, 1);
    tally_add(value ? TALLY_OLD_TO_OLD + 2 * is_young(holder) + is_young(value) : TALLY_NULL_STORES, 1);
}

static void observe_copy(size_t count) { tally_add(TALLY_COPIED_REFERENCES, count); }

void accesses_observe(void) {
    static const AccessObserver observer = {observe_load, observe_store, observe_copy};
    access_observer = &observer;
}

bool accesses_learn_generations(void) {
    Pools pools = heap_pools();
    bool has_young = false;
    for (size_t i = 0; i < pools.count && collector->type->pool_of; i++)
        has_young |= pool_is_young[i] = pools.items[i].is_young;
    return has_young;
}
