/* operations.c: -XX:+CountOperations. The interpreter tallies bytecodes and their loads, the heap allocations, and
 * accesses.c the other accesses. This tallies the barriers' slow paths, and makes counters of them all. */
#include "vm/base/options.h"
#include "vm/heap/heap.h"
#include "vm/interpreter/probes.h"
#include "vm/profile/accesses.h"
#include "vm/profile/profile.h"

/* ---- Barriers ---- */

#define COUNTED(name, which, Result, parameters, ...) \
    static Result count_##name parameters {           \
        tally_add(which, 1);                          \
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
    if (accesses_learn_generations())
        add_generations();
    if (access_mode.load != LOAD_BARRIER_NONE)
        add_barrier("load", TALLY_LOADS, TALLY_SLOW_LOADS);
    if (access_mode.pre_store != PRE_STORE_NONE)
        add_barrier("pre_store", TALLY_STORES, TALLY_SLOW_PRE_STORES);
    if (access_mode.post_store != POST_STORE_NONE)
        add_barrier("post_store", TALLY_STORES, TALLY_SLOW_POST_STORES);
    count_slow_paths(&access_barriers);
}

void operation_counts_start(void) {
    static const Sink sink = {.start = begin_counting};
    if (!options.CountOperations.flag)
        return;
    probes_count_operations();
    accesses_observe();
    events_add_sink(&sink);
}
