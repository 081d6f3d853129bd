/* field_log.c: see field_log.h. */
#include "kit/field_log.h"

/* Logs with old targets cannot be folded into a bitmap. They may take this share of the heap's size. */
#define OLD_TARGETS_SHARE 8

typedef struct FieldLogger {
    FieldLog *owner;
    Log log;
} FieldLogger;

static FieldLogger *logger_of(const Mutator *mutator) { return (FieldLogger *)mutator->state; }

FieldLog field_log_create(Range heap, size_t max_heap_bytes, FieldLogEntries entries) {
    FieldLog log = {side_table_create_dense(heap, FIELD_LOG_ENTRY_BYTES), heap, entries,
                    max_heap_bytes / OLD_TARGETS_SHARE / sizeof(void *)};
    if (entries == LOG_SLOTS)
        log_queue_bound(&log.logs, heap, max_heap_bytes);
    return log;
}

void field_log_destroy(FieldLog *log) {
    log_queue_clear(&log->logs);
    side_table_destroy(&log->armed);
}

/* ---- For mutators ---- */

static NEVER_INLINE void hand_over(FieldLogger *logger) {
    FieldLog *owner = logger->owner;
    if (owner->entries == LOG_SLOTS || owner->logs.entry_count + logger->log.count <= owner->most_entries) {
        log_queue_add(&owner->logs, &logger->log);
        return;
    }
    owner->dropped_count += logger->log.count;
    logger->log.count = 0;
}

ALWAYS_INLINE void append(FieldLogger *logger, void *entry) {
    if (UNLIKELY(!logger->owner->has_logged))
        logger->owner->has_logged = true;
    if (UNLIKELY(log_append(&logger->log, entry)))
        hand_over(logger);
}

static void log_slot(Slot slot) {
    FieldLogger *logger = logger_of(host_current_mutator());
    field_log_disarm(logger->owner, slot);
    append(logger, slot.address);
}

/* No thread stores until the slot is disarmed. So what the thread that disarms it has read before is the old target. */
static void log_slot_and_old_target(Slot slot) {
    FieldLogger *logger = logger_of(host_current_mutator());
    Object *old_target = slot_load(slot);
    uint8_t bit = (uint8_t)(1u << unlogged_bit(slot.address));
    if (!(__atomic_fetch_and(unlogged_byte(logger->owner->armed.base, slot.address), (uint8_t)~bit, __ATOMIC_ACQ_REL) &
          bit))
        return;
    append(logger, slot.address);
    append(logger, old_target);
}

Barriers field_log_barriers(const FieldLog *log) {
    return (Barriers){.pre_store = PRE_STORE_FIELD_LOG,
                      .unlogged_base = log->armed.base,
                      .log_field = log->entries == LOG_SLOTS ? log_slot : log_slot_and_old_target};
}

void field_log_attach(FieldLog *log, Mutator *mutator) {
    mutator->state = native_allocate(MEMORY_COLLECTOR, sizeof(FieldLogger));
    logger_of(mutator)->owner = log;
}

void field_log_flush(Collector *collector, Mutator *mutator) { hand_over(logger_of(mutator)); }

void field_log_detach(Collector *collector, Mutator *mutator) {
    field_log_flush(collector, mutator);
    native_free(mutator->state);
    mutator->state = NULL;
}

/* ---- For pauses ---- */

void field_log_begin_taking(FieldLog *log) {
    static Metric logged_fields = {"logged_fields", "fields", METRIC_COUNTER};
    size_t entry_count = log->logs.entry_count + atomic_exchange(&log->dropped_count, 0);
    host_measure(&logged_fields, entry_count / (log->entries == LOG_SLOTS ? 1 : 2));
    log->has_logged = false;
}

void field_log_reset(FieldLog *log, Range range) {
    field_log_begin_taking(log);
    log_queue_clear(&log->logs);
    side_table_fill(&log->armed, range, FIELD_LOG_ENTRY_BYTES, 0);
}

const char *field_log_check_slot(const FieldLog *log, Slot slot, bool is_watched) {
    if (field_log_is_armed(log, slot))
        return is_watched ? NULL : "armed field in a new object";
    return is_watched && !log->has_logged ? "field of an old object that is neither armed nor logged" : NULL;
}
