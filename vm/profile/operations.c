/* operations.c: -XX:+CountOperations. The interpreter tallies bytecodes and their loads, and the heap allocations. This
 * tallies the other accesses and the barriers' slow paths, and makes counters of them all. */
#include "vm/base/options.h"
#include "vm/base/watch.h"
#include "vm/heap/heap.h"
#include "vm/interpreter/probes.h"
#include "vm/profile/profile.h"

static void tally(Tally which) { own_tallies->counts[which]++; }

/* ---- References ---- */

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
    tally(TALLY_LOADS);
    watch_for_caches((char *)holder + offset, encoding_bytes(access_mode.encoding));
}

static void observe_store(Object *holder, size_t offset, Object *value) {
    watch_for_caches((char *)holder + offset, encoding_bytes(access_mode.encoding));
    watch_barrier_tables((char *)holder + offset);
    if (!probes.counts)
        return;
    tally(TALLY_STORES);
    tally(value ? TALLY_OLD_TO_OLD + 2 * is_young(holder) + is_young(value) : TALLY_NULL_STORES);
}

static void observe_copy(size_t count) { own_tallies->counts[TALLY_COPIED_REFERENCES] += count; }

void references_observe(void) {
    static const AccessObserver observer = {observe_load, observe_store, observe_copy};
    access_observer = &observer;
}

/* ---- Barriers ---- */

#define COUNTED(name, which, Result, parameters, ...) \
    static Result count_##name parameters {           \
        tally(which);                                 \
        return collector->barriers.name(__VA_ARGS__); \
    }

/* clang-format off */
COUNTED(heal, TALLY_SLOW_LOADS, Object *, (Slot slot, uint64_t bits), slot, bits)
COUNTED(on_load, TALLY_SLOW_LOADS, Object *, (Object *holder, Slot slot), holder, slot)
COUNTED(keep, TALLY_SLOW_PRE_STORES, void, (Object *object), object)
COUNTED(log_field, TALLY_SLOW_PRE_STORES, void, (Slot slot), slot)
COUNTED(before_store, TALLY_SLOW_PRE_STORES, void, (Object *holder, Slot slot, Object *old_value, Object *value),
        holder, slot, old_value, value)
COUNTED(remember, TALLY_SLOW_POST_STORES, void, (Card *card), card)
COUNTED(after_store, TALLY_SLOW_POST_STORES, void, (Object *holder, Slot slot, Object *old_value, Object *value),
        holder, slot, old_value, value)
/* clang-format on */

static void count_slow_paths(Barriers *barriers) {
    barriers->heal = count_heal;
    barriers->on_load = count_on_load;
    barriers->keep = count_keep;
    barriers->log_field = count_log_field;
    barriers->before_store = count_before_store;
    barriers->remember = count_remember;
    barriers->after_store = count_after_store;
}

/* ---- Counters ---- */

static void add_counter(const char *name, Tally which) { counters_add_tallied(name, SOURCE_COUNTED, which, NO_TALLY); }

static void add_barrier(const char *name, Tally runs, Tally slow_runs) {
    counters_add_tallied(text_format("%s_barrier_fast_paths", name), SOURCE_COUNTED, runs, slow_runs);
    add_counter(text_format("%s_barrier_slow_paths", name), slow_runs);
}

static void add_generations(void) {
    Pools pools = heap_pools();
    bool has_young = false;
    for (size_t i = 0; i < pools.count && collector->type->pool_of; i++)
        has_young |= pool_is_young[i] = pools.items[i].is_young;
    if (!has_young)
        return;
    add_counter("young_to_young_stores", TALLY_YOUNG_TO_YOUNG);
    add_counter("young_to_old_stores", TALLY_YOUNG_TO_OLD);
    add_counter("old_to_young_stores", TALLY_OLD_TO_YOUNG);
    add_counter("old_to_old_stores", TALLY_OLD_TO_OLD);
}

static void begin_counting(const StartEvent *event) {
    add_counter("bytecodes", TALLY_BYTECODES);
    add_counter("allocations", TALLY_ALLOCATIONS);
    add_counter("reference_loads", TALLY_LOADS);
    add_counter("reference_stores", TALLY_STORES);
    add_counter("copied_references", TALLY_COPIED_REFERENCES);
    add_counter("null_stores", TALLY_NULL_STORES);
    add_generations();
    if (access_mode.load != LOAD_BARRIER_NONE)
        add_barrier("load", TALLY_LOADS, TALLY_SLOW_LOADS);
    if (access_mode.pre_store != PRE_STORE_NONE)
        add_barrier("pre_store", TALLY_STORES, TALLY_SLOW_PRE_STORES);
    if (access_mode.post_store != POST_STORE_NONE)
        add_barrier("post_store", TALLY_STORES, TALLY_SLOW_POST_STORES);
    count_slow_paths(&access_barriers);
}

const char *operation_counts_start(void) {
    static const Sink sink = {.start = begin_counting};
    if (options.CountOperations.flag) {
        probes_count_operations();
        references_observe();
        events_add_sink(&sink);
    }
    return NULL;
}
