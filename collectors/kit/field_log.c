/* field_log.c: see field_log.h. */
#include "kit/field_log.h"

#define ENTRY_BYTES (BLOCK_BYTES / FIELD_LOG_UNIT / 8)

typedef struct FieldLogger {
    FieldLog *owner;
    Log log;
} FieldLogger;

static FieldLogger *logger_of(const Mutator *mutator) { return (FieldLogger *)mutator->state; }

FieldLog field_log_create(Range heap, FieldLogEntries entries) {
    return (FieldLog){side_table_create_dense(heap, ENTRY_BYTES), heap, entries};
}

void field_log_destroy(FieldLog *log) {
    log_queue_clear(&log->logs);
    side_table_destroy(&log->armed);
}

/* ---- For mutators ---- */

static void log_field(Slot slot) {
    FieldLogger *logger = logger_of(host_current_mutator());
    FieldLog *owner = logger->owner;
    Object *old_target = owner->entries == LOG_SLOTS_AND_OLD_TARGETS ? slot_load(slot) : NULL;
    if (!field_log_disarm(owner->armed.base, slot))
        return;
    if (!owner->has_logged)
        owner->has_logged = true;
    bool is_full = log_append(&logger->log, slot.address);
    if (owner->entries == LOG_SLOTS_AND_OLD_TARGETS)
        is_full = log_append(&logger->log, old_target);
    if (is_full)
        log_queue_add(&owner->logs, &logger->log);
}

Barriers field_log_barriers(const FieldLog *log) {
    return (Barriers){.pre_store = PRE_STORE_FIELD_LOG, .unlogged_base = log->armed.base, .log_field = log_field};
}

void field_log_attach(FieldLog *log, Mutator *mutator) {
    mutator->state = native_allocate(MEMORY_COLLECTOR, sizeof(FieldLogger));
    logger_of(mutator)->owner = log;
}

void field_log_flush(Collector *collector, Mutator *mutator) {
    FieldLogger *logger = logger_of(mutator);
    log_queue_add(&logger->owner->logs, &logger->log);
}

void field_log_detach(Collector *collector, Mutator *mutator) {
    field_log_flush(collector, mutator);
    native_free(mutator->state);
    mutator->state = NULL;
}

/* ---- For pauses ---- */

void field_log_begin_taking(FieldLog *log) {
    static Metric logged_fields = {"logged_fields", "fields", METRIC_COUNTER};
    host_measure(&logged_fields, log->logs.entry_count / (log->entries == LOG_SLOTS ? 1 : 2));
    log->has_logged = false;
}

void field_log_reset(FieldLog *log, Range range) {
    field_log_begin_taking(log);
    log_queue_clear(&log->logs);
    side_table_fill(&log->armed, range, ENTRY_BYTES, 0);
}

const char *field_log_check_slot(const FieldLog *log, Slot slot, bool is_watched) {
    if (field_log_is_armed(log, slot))
        return is_watched ? NULL : "armed field in a new object";
    return is_watched && !log->has_logged ? "field of an old object that is neither armed nor logged" : NULL;
}
