/* added_barrier.c: see added_barrier.h. A barrier's table and logs last as long as the process.
 * The logging barriers fill a log for each thread, and start it again where a collector would hand it over. */
#include "kit/added_barrier.h"

#include "kit/field_log.h"
#include "kit/logging_barriers.h"
#include "kit/side_table.h"

#include <string.h>

#define REGION_SHIFT 20

Option option_add_barrier = {
    "AddBarrier",
    "a barrier to run for its cost alone: card, region, snapshot, g1, field-log, load-reference or colour",
    .kind = OPTION_TEXT};

static const char has_own_pre_store[] = "AddBarrier cannot be combined with this collector's own pre-store barrier";
static const char has_no_heap[] = "AddBarrier needs a collector that says where its heap is";

static Log *thread_log(void) {
    static Log *_Atomic all_logs;
    static _Thread_local Log *log;
    if (UNLIKELY(!log)) {
        log = native_allocate(MEMORY_COLLECTOR, sizeof *log);
        log->next = atomic_exchange(&all_logs, log);
    }
    return log;
}

static void keep(Object *object) {
    Log *log = thread_log();
    if (log_append(log, object))
        log->count = 0;
}

static void remember(Card *card) {
    Log *log = thread_log();
    if (!logged_card_dirty(card, log))
        return;
    while (log->count > 0)
        logged_card_clean(log->entries[--log->count]);
}

static FieldLog fields;

static void log_field(Slot slot) {
    Log *log = thread_log();
    field_log_disarm(&fields, slot);
    if (log_append(log, slot.address))
        log->count = 0;
}

/* Every address but the spare ones is armed once. As under a generational collector, few stores then take the slow
 * path. */
static const char *add_field_log(Collector *collector, size_t max_heap_bytes) {
    Barriers *barriers = &collector->barriers;
    if (barriers->pre_store == PRE_STORE_FIELD_LOG)
        return NULL;
    if (barriers->pre_store != PRE_STORE_NONE)
        return has_own_pre_store;
    if (!collector->heap.start)
        return has_no_heap;
    fields = field_log_create(collector->heap, max_heap_bytes, LOG_SLOTS);
    Range armed = {collector->heap.start, address_min(collector->heap.start + max_heap_bytes, collector->heap.end)};
    side_table_fill(&fields.armed, armed, FIELD_LOG_ENTRY_BYTES, UINT8_MAX);
    barriers->pre_store = PRE_STORE_FIELD_LOG;
    barriers->unlogged_base = fields.armed.base;
    barriers->log_field = log_field;
    return NULL;
}

/* It runs as if marking never ended. */
static const char *add_snapshot(Barriers *barriers) {
    static const Snapshot snapshot = {.is_active = true};
    if (barriers->pre_store != PRE_STORE_NONE && barriers->pre_store != PRE_STORE_SNAPSHOT)
        return has_own_pre_store;
    if (barriers->pre_store == PRE_STORE_NONE)
        snapshot_install(&snapshot, barriers, keep);
    return NULL;
}

/* The region barrier runs as if no region were young. */
static const char *add_post_store(Collector *collector, PostStoreBarrier kind) {
    Barriers *barriers = &collector->barriers;
    if (barriers->post_store == kind)
        return NULL;
    if (barriers->post_store != POST_STORE_NONE)
        return "AddBarrier cannot be combined with this collector's own post-store barrier";
    if (!collector->heap.start)
        return has_no_heap;
    barriers->post_store = kind;
    barriers->may_skip.fresh_post_store = barriers->may_skip.null_post_store = true;
    barriers->card_base = side_table_create(collector->heap, sizeof(Card)).base;
    if (kind == POST_STORE_REGION)
        region_barrier_install(barriers, barriers->card_base, REGION_SHIFT, remember);
    return NULL;
}

/* Each runs as it does between cycles, when nothing takes the slow path. */
static const char *add_load(Collector *collector, LoadBarrier kind) {
    static const Snapshot snapshot;
    static const bool is_forwarding;
    Barriers *barriers = &collector->barriers;
    if (barriers->load == kind)
        return NULL;
    if (barriers->load != LOAD_BARRIER_NONE || collector->encoding == ENCODING_CUSTOM)
        return "AddBarrier cannot be combined with this collector's own load barrier or encoding";
    barriers->load = kind;
    barriers->is_forwarding = &is_forwarding;
    if (kind == LOAD_BARRIER_COLOUR) {
        collector->encoding = ENCODING_COLOURED;
        reference_colours = (Colours){.good = 1, .bad = COLOUR_MASK - 1};
    } else if (barriers->pre_store == PRE_STORE_NONE) {
        snapshot_install(&snapshot, barriers, keep);
    }
    return NULL;
}

static const char *add(Collector *collector, size_t max_heap_bytes, const char *name) {
    if (strcmp(name, "card") == 0)
        return add_post_store(collector, POST_STORE_CARD);
    if (strcmp(name, "region") == 0)
        return add_post_store(collector, POST_STORE_REGION);
    if (strcmp(name, "snapshot") == 0)
        return add_snapshot(&collector->barriers);
    if (strcmp(name, "g1") == 0)
        return add_snapshot(&collector->barriers) ?: add_post_store(collector, POST_STORE_REGION);
    if (strcmp(name, "field-log") == 0)
        return add_field_log(collector, max_heap_bytes);
    if (strcmp(name, "load-reference") == 0)
        return add_load(collector, LOAD_BARRIER_FORWARDING);
    if (strcmp(name, "colour") == 0)
        return add_load(collector, LOAD_BARRIER_COLOUR);
    return "Unknown AddBarrier: the choices are card, region, snapshot, g1, field-log, load-reference and colour";
}

const char *added_barrier_install(Collector *collector, size_t max_heap_bytes) {
    return option_add_barrier.given ? add(collector, max_heap_bytes, option_add_barrier.text) : NULL;
}
