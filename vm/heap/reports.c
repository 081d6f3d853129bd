/* reports.c: turns what a collector says about its work into events, and verifies the heap around each collection. */
#include "vm/base/options.h"
#include "vm/base/upcalls.h"
#include "vm/heap/heap.h"
#include "vm/heap/pause.h"
#include "vm/heap/verifier.h"

#include <inttypes.h>
#include <midden/cycle.h>

static _Atomic uint64_t next_id;
static _Atomic uint64_t last_full_collection_ns;

/* ---- Collections ---- */

static CollectionEvent *current_collection(void) {
    if (!current_pause.collections.count || current_pause.collections.items[current_pause.collections.count - 1].end_ns)
        fatal("%s reports on a collection that it has not begun", collector->type->name);
    return &current_pause.collections.items[current_pause.collections.count - 1];
}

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

static void verify(const char *moment, uint64_t id) {
    Verdict verdict;
    verifier_field_name = field_name;
    if (!heap_verify(collector, class_space(), &verdict))
        fatal("heap verification failed %s GC(%" PRIu64 ") of %s: %s", moment, id, collector->type->name,
              verdict.fault);
}

static void begin(uint64_t id, CollectionKind kind, const char *name) {
    if (options.VerifyBeforeGC.flag)
        verify("before", id);
    VECTOR_PUSH(&current_pause.collections,
                (CollectionEvent){.id = id,
                                  .kind = kind,
                                  .name = name,
                                  .cause = kind == COLLECTION_STEP ? NULL : current_pause.cause,
                                  .before = heap_usage(),
                                  .pools_before = heap_pools(),
                                  .metadata_bytes_before = upcalls.metadata_bytes(),
                                  .start_ns = uptime_ns()});
}

FOR_PLUG_INS void host_collection_begin(CollectionKind kind) {
    begin(next_id++, kind, kind == COLLECTION_YOUNG ? "Young" : "Full");
}

FOR_PLUG_INS void host_collection_end(const CollectionWork *work) {
    CollectionEvent *event = current_collection();
    event->end_ns = uptime_ns();
    root_set_strengthen_classes();
    event->after = heap_usage();
    event->pools_after = heap_pools();
    event->metadata_bytes_after = upcalls.metadata_bytes();
    event->work = *work;
    if (event->kind == COLLECTION_FULL)
        last_full_collection_ns = event->end_ns;
    if (options.VerifyAfterGC.flag)
        verify("after", event->id);
}

uint64_t heap_last_full_collection_ns(void) { return last_full_collection_ns; }

FOR_PLUG_INS void host_describe_collection(const char *label, const char *cause) {
    CollectionEvent *event = current_collection();
    event->label = label;
    event->cause = cause ? cause : event->cause;
}

FOR_PLUG_INS void host_note(const char *text) {
    CollectionEvent *event = current_collection();
    if (event->note_count == COUNT_OF(event->notes))
        fatal("a collection has more than %zu notes", COUNT_OF(event->notes));
    event->notes[event->note_count++] = text;
}

FOR_PLUG_INS void host_count(const char *name, uint64_t amount) {
    CollectionEvent *event = current_collection();
    NamedCount *count = event->counts;
    while (count < event->counts + event->count_count && !text_equal(count->name, name))
        count++;
    if (count == event->counts + COUNT_OF(event->counts))
        fatal("a collection has more than %zu counts", COUNT_OF(event->counts));
    event->count_count += !count->name;
    *count = (NamedCount){name, count->amount + amount};
}

/* ---- Cycles ---- */

static PhaseEvent cycle, phase;

static PhaseEvent begin_phase(uint64_t id, const char *name) {
    PhaseEvent event = {.id = id, .name = name, .start_ns = uptime_ns(), .allocated_bytes = heap_allocated_bytes};
    if (name)
        publish_phase(&event);
    return event;
}

static void end_phase(PhaseEvent event) {
    event.end_ns = uptime_ns();
    event.allocated_bytes = heap_allocated_bytes - event.allocated_bytes;
    if (event.name)
        publish_phase(&event);
}

FOR_PLUG_INS void host_cycle_begin(const char *name) { cycle = begin_phase(next_id++, name); }
FOR_PLUG_INS void host_cycle_end(void) { end_phase(cycle); }
FOR_PLUG_INS void host_phase_begin(const char *name) { phase = begin_phase(cycle.id, name); }
FOR_PLUG_INS void host_phase_end(void) { end_phase(phase); }
FOR_PLUG_INS void host_cycle_step_begin(const char *name) { begin(cycle.id, COLLECTION_STEP, name); }
