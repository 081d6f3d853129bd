/* field_log.h: the collector's side of PRE_STORE_FIELD_LOG (Blackburn, 2019). Its fast path is in barriers.h.
 * A collector arms the slots that it wants to hear about. The first store to an armed slot disarms it and logs it.
 * Invariant: a slot that the collector has armed is still so, or is in a log, unless the log has overflowed. */
#pragma once

#include "kit/bit_run.h"
#include "kit/log_queue.h"
#include "kit/side_table.h"

#include <midden/collector.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the barrier reads bytes of a table that is filled by words");
_Static_assert(LOG_CAPACITY % 2 == 0, "a slot and its old target stay in one log");

#define FIELD_LOG_ENTRY_BYTES (BLOCK_BYTES / FIELD_LOG_UNIT / 8) /* of its side table */

/* What a log has for each slot. */
typedef enum FieldLogEntries {
    LOG_SLOTS,                 /* its address. This takes no atomic operation, so racing threads may log it twice */
    LOG_SLOTS_AND_OLD_TARGETS, /* that, and then what it pointed to when it was armed, exactly once */
} FieldLogEntries;

typedef struct FieldLog {
    SideTable armed;
    Range heap;
    FieldLogEntries entries;
    size_t most_entries;          /* with old targets */
    _Atomic bool has_logged;      /* since the collector last took the logs */
    _Atomic size_t dropped_count; /* of entries, since then */
    LogQueue logs;                /* in a pause, all of them */
} FieldLog;

/* Nothing is armed. `heap` may have spare addresses; the logs are kept to a share of `max_heap_bytes`. */
FieldLog field_log_create(Range heap, size_t max_heap_bytes, FieldLogEntries entries);
void field_log_destroy(FieldLog *log);
Barriers field_log_barriers(const FieldLog *log);

/* For a CollectorType. The last two fit it as they are. */
void field_log_attach(FieldLog *log, Mutator *mutator);
void field_log_flush(Collector *collector, Mutator *mutator);
void field_log_detach(Collector *collector, Mutator *mutator);

/* Only under LOG_SLOTS_AND_OLD_TARGETS: too many slots were stored to for all to be kept. The collector must reset. */
static inline bool field_log_has_overflowed(const FieldLog *log) { return log->dropped_count > 0; }

/* In a pause, before the collector takes the logs and arms their slots again. Reports how many slots there are. */
void field_log_begin_taking(FieldLog *log);

/* In a pause: drops the logs, and disarms the range, which must have all that was armed. */
void field_log_reset(FieldLog *log, Range range);

/* For one thread, in a pause: arms or disarms exactly this range, which is not empty. */
ALWAYS_INLINE void field_log_set(FieldLog *log, Range range, bool is_armed) {
    bit_run_fill((uint64_t *)log->armed.memory.start, (size_t)(range.start - log->heap.start) / FIELD_LOG_UNIT,
                 (size_t)(range.end - log->heap.start) / FIELD_LOG_UNIT, is_armed);
}

/* For any thread, under LOG_SLOTS: the same for whole bytes of the table, and so for what shares them with
 * the range. */
ALWAYS_INLINE void field_log_set_roughly(FieldLog *log, Range range, bool is_armed) {
    uint8_t *first = unlogged_byte(log->armed.base, range.start), *last = unlogged_byte(log->armed.base, range.end - 1);
    uint8_t bits = is_armed ? UINT8_MAX : 0;
    __atomic_store_n(first, bits, __ATOMIC_RELAXED);
    __atomic_store_n(last, bits, __ATOMIC_RELAXED);
    if (last - first > 1)
        memset(first + 1, bits, (size_t)(last - first - 1));
}

static inline bool field_log_is_armed(const FieldLog *log, Slot slot) {
    return *unlogged_byte(log->armed.base, slot.address) >> unlogged_bit(slot.address) & 1;
}

/* For the verifier: the invariant that a slot breaks, given whether the collector means to hear about it, or NULL. */
const char *field_log_check_slot(const FieldLog *log, Slot slot, bool is_watched);

/* The slow path under LOG_SLOTS. A racing thread can only arm the slot again. */
ALWAYS_INLINE void field_log_disarm(const FieldLog *log, Slot slot) {
    uint8_t *byte = unlogged_byte(log->armed.base, slot.address);
    unsigned bits = __atomic_load_n(byte, __ATOMIC_RELAXED) & ~(1u << unlogged_bit(slot.address));
    __atomic_store_n(byte, (uint8_t)bits, __ATOMIC_RELAXED);
}
