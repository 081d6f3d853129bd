/* logging.c: a plug-in whose barrier, side table, per-thread state and option are all its own.
 * It is the kit's generational heap, but the mutators dirty no cards. A barrier logs each old slot that comes to point
 * to a young object, once, in its thread's buffer, and the cards are made from the logs. */
#include "kit/generational_heap.h"

static Option log_capacity = {"LogCapacity",         "slots that a thread logs before it hands them over",
                              .kind = OPTION_NUMBER, .least = 1,
                              .most = MIB,           .number = 256};

typedef struct MutatorState {
    size_t count;
    const char *slots[];
} Log;

static const CollectorType logging_type;
static Generations *spaces;

/* A byte for each place in the old generation that a slot could be: whether it is in some log. */
#define SLOT_UNIT sizeof(uint32_t)
static Range logged;

static _Atomic bool *logged_flag(const char *slot) {
    return (_Atomic bool *)logged.start + (size_t)(slot - spaces->old.extent.start) / SLOT_UNIT;
}

static void flush(Collector *collector, Mutator *mutator) {
    for (Log *log = mutator->state; log->count > 0; log->count--) {
        const char *slot = log->slots[log->count - 1];
        card_dirty(card_table_card(&spaces->cards, slot));
        *logged_flag(slot) = false;
    }
}

static void after_store(Object *holder, Slot slot, Object *old_value, Object *new_value) {
    if (generations_is_young(spaces, holder) || !generations_is_young(spaces, new_value) ||
        atomic_exchange(logged_flag(slot.address), true))
        return;
    Mutator *mutator = host_current_mutator();
    if (mutator->state->count == log_capacity.number)
        flush(NULL, mutator);
    mutator->state->slots[mutator->state->count++] = slot.address;
}

static void attach(Collector *collector, Mutator *mutator) {
    mutator->state = native_allocate(MEMORY_COLLECTOR, sizeof(Log) + log_capacity.number * sizeof(char *));
}

static void detach(Collector *collector, Mutator *mutator) {
    flush(collector, mutator);
    native_free(mutator->state);
}

static const char *check_slot(const Collector *collector, Object *holder, Slot slot) {
    return generational_check_slot(collector, holder, slot) && !*logged_flag(slot.address) ? "missing log entry" : NULL;
}

static Collector *create(const HeapConfig *config, const char **error) {
    static const char *const pool_names[] = {"Eden", "Survivors", "Old"};
    Collector *collector = generational_create(&logging_type, sizeof(GenerationalHeap), 1, pool_names, config, error);
    if (!collector)
        return NULL;
    spaces = &generational_heap(collector)->spaces;
    logged = address_space_reserve(space_max_capacity(&spaces->old) / SLOT_UNIT, ANY_ADDRESS);
    if (!logged.start)
        fatal("logging: no room for the side table");
    collector->barriers = (Barriers){.post_store = POST_STORE_CALL, .after_store = after_store};
    return collector;
}

static void destroy(Collector *collector) {
    address_space_release(logged);
    generational_destroy(collector);
}

static const CollectorType logging_type = {
    .name = "logging",
    .log_name = "Logging",
    .summary = "generational, with a slot-logging barrier of its own",
    .options = (Option *const[]){GENERATION_OPTIONS, &log_capacity, NULL},
    .create = create,
    .destroy = destroy,
    .allocate = generational_allocate,
    .take_buffer = generational_take_buffer,
    .collect = generational_collect,
    .usage = generational_usage,
    .holds = generational_holds,
    .check_slot = check_slot,
    .attach = attach,
    .flush = flush,
    .detach = detach,
};

MIDDEN_PLUG_IN(logging_type);
