/* reports.c: turns what a collector says about its work into events, and verifies the heap around each collection. */
#include "vm/heap/reports.h"

#include "kit/side_table.h"
#include "vm/base/options.h"
#include "vm/base/upcalls.h"
#include "vm/base/watch.h"
#include "vm/heap/heap.h"
#include "vm/heap/ledger.h"
#include "vm/heap/pause.h"
#include "vm/heap/references.h"
#include "vm/heap/root_set.h"
#include "vm/heap/verifier.h"
#include "vm/object/class_space.h"

#include <inttypes.h>
#include <midden/report.h>

static _Atomic uint64_t next_id;
static _Atomic uint64_t last_full_collection_ns;

uint64_t reports_take_id(void) { return next_id++; }

CollectionEvent *reports_open_collection(void) {
    if (!leads_pause || !open_collection())
        fatal("%s reports on a collection that it has not begun", collector->type->name);
    return open_collection();
}

/* ---- Verification ---- */

static const char *field_at(const Class *cls, size_t offset, bool is_static) {
    for (; cls; cls = is_static ? NULL : cls->super)
        FOR_EACH_FIELD(field, cls)
            if (field->offset == offset && field_is_static(field) == is_static)
                return field->name->text;
    return NULL;
}

static const char *field_name(const Object *holder, size_t offset) {
    const Shape *shape = object_shape(holder);
    bool is_static = shape->kind == SHAPE_EXTENSIBLE && offset >= shape->base_bytes;
    return field_at(is_static ? mirror_class(holder) : class_of(holder), offset, is_static);
}

/* Returns the reachable bytes. */
static size_t verify(const char *moment, uint64_t id) {
    UNWATCHED;
    Verdict verdict;
    if (!heap_verify(collector, class_space(), field_name, &verdict))
        fatal("heap verification failed %s GC(%" PRIu64 ") of %s: %s", moment, id, collector->type->name,
              verdict.fault);
    return verdict.object_bytes;
}

/* ---- Collections ---- */

/* Its lists have the memory of the last event in its place, so that a pause seldom calls the allocator. */
static CollectionEvent *add_event(void) {
    static size_t most_events;
    CollectionEvent *event = VECTOR_EXTEND(&current_pause.collections, 1);
    struct CollectionLists lists =
        current_pause.collections.count > most_events ? (struct CollectionLists){0} : event->lists;
    most_events = size_max(most_events, current_pause.collections.count);
    lists.notes.count = lists.phases.count = lists.measurements.count = lists.workers.count = 0;
    *event = (CollectionEvent){.lists = lists};
    return event;
}

static Intake intake_since_last_collection(void) {
    static Intake so_far;
    Intake before = so_far;
    so_far = ledger_intake();
    return (Intake){so_far.allocated_bytes - before.allocated_bytes, so_far.wasted_bytes - before.wasted_bytes};
}

void reports_begin_collection(uint64_t id, CollectionKind kind, const char *name) {
    if (options.VerifyBeforeGC.flag)
        verify("before", id);
    if (heap_observers.collecting)
        heap_observers.collecting(id, BEFORE_COLLECTION);
    CollectionEvent *event = add_event();
    event->id = id;
    event->kind = kind;
    event->name = name;
    event->cause = kind == COLLECTION_STEP ? NULL : current_pause.cause;
    event->before = heap_usage();
    event->pools_before = heap_pools();
    event->metadata_bytes_before = upcalls.metadata_totals().bytes;
    if (costs_are_counted())
        event->intake = intake_since_last_collection();
    event->start_ns = uptime_ns();
}

FOR_PLUG_INS void host_collection_begin(CollectionKind kind) {
    reports_begin_collection(reports_take_id(), kind, kind == COLLECTION_YOUNG ? "Young" : "Full");
}

static void note_casualties(CollectionEvent *event) {
    static size_t unloaded_before;
    MetadataTotals metadata = upcalls.metadata_totals();
    event->metadata_bytes_after = metadata.bytes;
    event->unloaded_classes = metadata.unloaded_classes - unloaded_before;
    unloaded_before = metadata.unloaded_classes;
    for (int strength = STRENGTH_SOFT; strength <= STRENGTH_PHANTOM; strength++)
        event->queued_references[strength] = references_take_queued_count(strength);
}

/* A table covers the heap's spare addresses too, but no more of the heap than its maximum is ever in use. */
static size_t side_table_bytes_for_maximum(void) {
    size_t address_bytes = size_max(range_bytes(collector->heap), options.MaxHeapSize.number);
    return (size_t)((double)side_tables_bytes() * (double)options.MaxHeapSize.number / (double)address_bytes);
}

FOR_PLUG_INS void host_collection_end(const CollectionWork *work) {
    CollectionEvent *event = reports_open_collection();
    event->end_ns = uptime_ns();
    FOR_EACH(phase, &event->lists.phases)
        if (!phase->end_ns)
            fatal("%s has not ended the phase %s", collector->type->name, phase->name);
    root_set_strengthen_classes();
    event->after = heap_usage();
    event->pools_after = heap_pools();
    event->side_table_bytes = side_table_bytes_for_maximum();
    event->work = *work;
    note_casualties(event);
    ledger_take_measurements(&event->lists.measurements);
    ledger_freed_in_pauses += (int64_t)(event->before.used_bytes - event->after.used_bytes);
    if (event->kind == COLLECTION_FULL)
        last_full_collection_ns = event->end_ns;
    if (options.VerifyAfterGC.flag)
        event->reachable_bytes = verify("after", event->id);
    if (heap_observers.collecting)
        heap_observers.collecting(event->id, AFTER_COLLECTION);
}

void reports_note_full_collection(uint64_t end_ns) { last_full_collection_ns = end_ns; }
uint64_t reports_last_full_collection_ns(void) { return last_full_collection_ns; }

FOR_PLUG_INS void host_describe_collection(const char *label, const char *cause) {
    CollectionEvent *event = reports_open_collection();
    event->label = label;
    event->cause = cause ? cause : event->cause;
}

FOR_PLUG_INS void host_name_collection(const char *name) { reports_open_collection()->name = name; }

FOR_PLUG_INS void host_note(const char *text) { VECTOR_PUSH(&reports_open_collection()->lists.notes, text); }

FOR_PLUG_INS void host_report_tenuring(const Tenuring *tenuring) {
    CollectionEvent *event = reports_open_collection();
    event->has_tenuring = true;
    event->tenuring = *tenuring;
}
