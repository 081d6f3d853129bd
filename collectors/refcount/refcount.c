/* refcount.c: deferred, coalescing reference counting (Levanoni and Petrank, 2001), on one thread. Nothing ever moves.
 *
 * Mutators only log the first store to each field of a counted object, with what it held. A pause increments what the
 * roots and those fields point to now, decrements what they pointed to at the last pause, and frees each object whose
 * count reaches zero. As in Shahriyar, Blackburn and Frampton (2012), a count is four bits of the header, and sticks at
 * its limit; a new object is dead, and its fields are not counted, until its first increment; and a backup trace
 * collects cycles and restores stuck counts.
 *
 * Invariants: the counted objects are the marked ones, and the rest of the heap is free for the taking after a pause.
 * Each field of a counted object is armed or logged, and has contributed one to what it held at the last pause.
 * Built with -DAS_PLUG_IN -fvisibility=hidden, this file is a plug-in. */
#include "kit/field_log.h"
#include "kit/mark_sweep_space.h"
#include "kit/metrics.h"
#include "kit/space_heap.h"

/* Nothing ages here, so the count is in the bits of the age. */
#define STUCK MARK_AGE_LIMIT
#define ONE_COUNT ((Mark)1 << MARK_AGE_SHIFT)

typedef struct Tally {
    size_t increments, decrements, freed_objects, stuck_counts;
} Tally;

typedef struct RefCount {
    SpaceHeap heap;
    FieldLog fields;
    MarkBitmap counted;
    Tracer tracer; /* makes the increments */
    RootVisitor root_visitor, weak_root_visitor;
    WorkStack decrements;
    WorkStack roots; /* what they held at the last pause */
    size_t counted_bytes, free_after_trace_bytes;
    bool trace_is_due;
    Tally tally; /* of this pause */
} RefCount;

extern const CollectorType refcount_type;

static RefCount *refcount(const Collector *collector) { return CONTAINER_OF(collector, RefCount, heap.base); }
ALWAYS_INLINE RefCount *owner_of(Tracer *tracer) { return CONTAINER_OF(tracer, RefCount, tracer); }

ALWAYS_INLINE bool is_counted(const RefCount *self, const Object *object) {
    return mark_bitmap_test(&self->counted, object);
}
ALWAYS_INLINE unsigned count_of(const Object *object) { return mark_age(object_mark(object)); }
ALWAYS_INLINE bool is_not_null(void *context, Object *target) { return target != NULL; }

ALWAYS_INLINE void set_armed(RefCount *self, const Object *object, Range extent, bool is_armed) {
    if (object_shape(object)->kind != SHAPE_PRIMITIVE_ARRAY)
        field_log_set(&self->fields, extent, is_armed);
}

/* ---- Increments ---- */

/* Returns the object if this is its first, for the tracer to count its fields. */
ALWAYS_INLINE Object *increment(Tracer *tracer, Slot slot, Object *object) {
    RefCount *self = owner_of(tracer);
    Mark mark = object_mark(object);
    self->tally.increments++;
    if (is_counted(self, object)) {
        if (LIKELY(mark_age(mark) < STUCK)) {
            object_set_mark(object, mark + ONE_COUNT);
            self->tally.stuck_counts += mark_age(mark) == STUCK - 1;
        }
        return NULL;
    }
    Range extent = object_extent(object);
    object_set_mark(object, mark_with_age(mark, 1));
    mark_bitmap_set_range(&self->counted, extent, EXCLUSIVE);
    set_armed(self, object, extent, true);
    self->counted_bytes += range_bytes(extent);
    return object;
}

static void increment_from(Tracer *tracer, Object **const roots[], size_t count) {
    tracer_loop(tracer, roots, count, (TraceLoop){is_not_null, increment, IGNORE_ANCHORS, EXCLUSIVE});
}

/* No death takes back what an instance adds to its class's count. Only a trace can free a class anyway. */
static void increment_with_classes_from(Tracer *tracer, Object **const roots[], size_t count) {
    tracer_loop(tracer, roots, count, (TraceLoop){is_not_null, increment, FOLLOW_ANCHORS, EXCLUSIVE});
}

static Object *survivor(Tracer *tracer, Object *object) { return is_counted(owner_of(tracer), object) ? object : NULL; }

/* So a referent that outlives its reference's first pause is counted like any field, until a trace judges it again. */
static void stored(Tracer *tracer, Slot slot) { increment(tracer, slot, slot_load(slot)); }

static const TracePolicy counting = {is_not_null, increment_from, survivor, .stored = stored};
static const TracePolicy tracing = {is_not_null, increment_with_classes_from, survivor, .stored = stored};

static void increment_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    RefCount *self = CONTAINER_OF(visitor, RefCount, root_visitor);
    for (size_t i = 0; i < count; i++)
        work_stack_push(&self->roots, (Work){.object = *roots[i]});
    self->tracer.policy->trace(&self->tracer, roots, count);
}

/* Also leaves the fields' old targets to be decremented. */
static void increment_logged_fields(RefCount *self) {
    field_log_begin_taking(&self->fields);
    for (Log *log; (log = log_queue_take(&self->fields.logs)) != NULL; native_free(log)) {
        for (size_t i = 0; i < log->count; i += 2)
            __builtin_prefetch(log->entries[i]);
        for (size_t i = 0; i < log->count; i += 2) {
            Slot slot = {log->entries[i], self->tracer.encoding};
            Object *old_target = log->entries[i + 1], *target = slot_load(slot);
            field_log_set(&self->fields, (Range){slot.address, slot.address + FIELD_LOG_UNIT}, true);
            if (target && target != old_target)
                tracer_add_edge(&self->tracer, slot, target);
            if (old_target && target != old_target)
                work_stack_push(&self->decrements, (Work){.object = old_target});
        }
        tracer_drain(&self->tracer);
    }
}

/* The host may put any of them on its pending list, which is a root that has been counted already. */
static void hold_discovered_references(RefCount *self) {
    const ReferenceList *discovered = &self->tracer.discovered;
    for (size_t i = 0; i < discovered->count; i++) {
        Object **root = &discovered->references[i];
        increment(&self->tracer, slot_of_root(root), *root);
        work_stack_push(&self->roots, (Work){.object = *root});
    }
}

/* ---- Decrements. They come after all increments, so a count of zero is final. ---- */

ALWAYS_INLINE void decrement_later(void *self, Slot slot, Object *target) {
    work_stack_push(&((RefCount *)self)->decrements, (Work){.object = target});
}

/* A long array is released a piece at a time, so that it cannot flood the stack. Work with an address is its rest. */
ALWAYS_INLINE void release_piece(RefCount *self, Work rest, Encoding encoding) {
    size_t from = (size_t)(rest.address - (char *)rest.object), to = from + TRACER_PIECE_BYTES;
    if (to < object_bytes(rest.object))
        work_stack_push(&self->decrements, (Work){rest.object, (char *)rest.object + to});
    scan_object((Scanner){encoding, is_not_null, decrement_later, self, NULL}, rest.object, (Window){from, to});
}

ALWAYS_INLINE void free_object(RefCount *self, Object *object, Encoding encoding) {
    Range extent = object_extent(object);
    size_t first_word = (size_t)(extent.start - self->heap.base.heap.start) / OBJECT_ALIGNMENT;
    if (UNLIKELY(tracer_scans_in_pieces(object, encoding)))
        work_stack_push(&self->decrements, (Work){object, extent.start});
    else
        scan_object((Scanner){encoding, is_not_null, decrement_later, self, NULL}, object, WHOLE_OBJECT);
    set_armed(self, object, extent, false);
    bit_run_fill(mark_bitmap_word(&self->counted, self->heap.base.heap.start), first_word,
                 first_word + range_bytes(extent) / OBJECT_ALIGNMENT, false);
    self->counted_bytes -= range_bytes(extent);
    self->tally.freed_objects++;
}

ALWAYS_INLINE void decrement(RefCount *self, Object *object, Encoding encoding) {
    Mark mark = object_mark(object);
    self->tally.decrements++;
    if (mark_age(mark) == STUCK)
        return;
    if (UNLIKELY(mark_age(mark) == 0))
        fatal("refcount: the count of %s %p falls below zero", object_shape(object)->name, (void *)object);
    object_set_mark(object, mark - ONE_COUNT);
    if (mark_age(mark) == 1)
        free_object(self, object, encoding);
}

ALWAYS_INLINE void decrement_all(Encoding encoding, RefCount *self) {
    PrefetchQueue queue = {0};
    for (;;) {
        while (!work_stack_is_empty(&self->decrements) && prefetch_queue_count(&queue) < PREFETCH_QUEUE_LENGTH)
            prefetch_queue_add(&queue, work_stack_pop(&self->decrements));
        if (prefetch_queue_count(&queue) == 0)
            return;
        Work work = prefetch_queue_remove(&queue);
        if (UNLIKELY(work.address))
            release_piece(self, work, encoding);
        else
            decrement(self, work.object, encoding);
    }
}

static void clear_freed_weak_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    RefCount *self = CONTAINER_OF(visitor, RefCount, weak_root_visitor);
    for (size_t i = 0; i < count; i++)
        *roots[i] = survivor(&self->tracer, *roots[i]);
}

/* ---- The two kinds of collection ---- */

static void count_references(RefCount *self) {
    host_describe_collection("Count", NULL);
    host_phase_begin("Increment");
    work_stack_adopt(&self->decrements, &self->roots);
    tracer_begin(&self->tracer, &counting, self->heap.base.encoding);
    increment_logged_fields(self);
    visit_strong_roots(&self->root_visitor);
    hold_discovered_references(self);
    tracer_process_weak(&self->tracer);
    host_phase_next("Decrement");
    WITH_CONSTANT_ENCODING(self->heap.base.encoding, decrement_all, self);
    if (self->tally.freed_objects > 0)
        host_visit_weak_roots(&self->weak_root_visitor);
    host_phase_end();
}

/* Makes every object new again. So the increments from the roots are a trace, and leave every count exact. */
static void trace(RefCount *self) {
    host_describe_collection("Backup Trace", NULL);
    paged_space_clear_marks(paged_space(self->heap.space));
    host_phase_begin("Mark");
    field_log_reset(&self->fields, self->heap.space->survivors);
    work_stack_clear(&self->roots);
    self->counted_bytes = 0;
    host_weaken_classes();
    tracer_begin(&self->tracer, &tracing, self->heap.base.encoding);
    visit_strong_roots(&self->root_visitor);
    tracer_process_weak(&self->tracer);
    host_phase_end();
    host_free_dead_classes();
    host_measure(&metric_marked_bytes, self->counted_bytes);
}

static void report(const Tally *tally) {
    static Metric increments = {"increments", "references", METRIC_COUNTER};
    static Metric decrements = {"decrements", "references", METRIC_COUNTER};
    static Metric freed_objects = {"freed_objects", "objects", METRIC_COUNTER};
    static Metric stuck_counts = {"stuck_counts", "objects", METRIC_COUNTER};
    host_measure(&increments, tally->increments);
    host_measure(&decrements, tally->decrements);
    host_measure(&freed_objects, tally->freed_objects);
    host_measure(&stuck_counts, tally->stuck_counts);
}

/* Only a trace knows what is live, so only a trace sizes the heap. */
static Outcome collect(Collector *collector, const CollectionRequest *request) {
    RefCount *self = refcount(collector);
    MatureSpace *space = self->heap.space;
    bool traces = self->trace_is_due || field_log_has_overflowed(&self->fields) || request->effort != EFFORT_USUAL ||
                  request->failed_bytes > space->capacity_bytes;
    host_collection_begin(traces ? COLLECTION_FULL : COLLECTION_YOUNG);
    self->tally = (Tally){0};
    if (traces)
        trace(self);
    else
        count_references(self);
    space->used_bytes = self->counted_bytes;
    mark_sweep_space_sweep(space, request);
    if (traces)
        paged_space_resize(paged_space(space), request->failed_bytes);

    size_t free_bytes = space->capacity_bytes - self->counted_bytes;
    if (traces)
        self->free_after_trace_bytes = free_bytes;
    self->trace_is_due = full_collection_is_due(free_bytes, self->free_after_trace_bytes);
    report(&self->tally);
    host_collection_end(&(CollectionWork){0});
    return OUTCOME_COLLECTED;
}

/* ---- The rest of the interface ---- */

static bool is_unwatched(const Collector *collector, const Object *fresh) {
    return !field_log_is_armed(&refcount(collector)->fields, (Slot){(char *)fresh, collector->encoding});
}

static Collector *create(const HeapConfig *config, const char **error) {
    Collector *collector = space_heap_create(&refcount_type, sizeof(RefCount), mark_sweep_space_create(config, error));
    if (!collector)
        return NULL;
    RefCount *self = refcount(collector);
    self->fields = field_log_create(collector->heap, config->max_bytes, LOG_SLOTS_AND_OLD_TARGETS);
    self->counted = paged_space(self->heap.space)->marker.bitmap;
    self->root_visitor.visit = increment_roots;
    self->weak_root_visitor.visit = clear_freed_weak_roots;
    self->free_after_trace_bytes = self->heap.space->capacity_bytes;
    collector->barriers = field_log_barriers(&self->fields);
    collector->barriers.may_skip = (Elisions){.fresh_pre_store = true, .allows = is_unwatched};
    return collector;
}

static void destroy(Collector *collector) {
    RefCount *self = refcount(collector);
    work_stack_destroy(&self->roots);
    work_stack_destroy(&self->decrements);
    tracer_destroy(&self->tracer);
    field_log_destroy(&self->fields);
    space_heap_destroy(collector);
}

static const char *check_slot(const Collector *collector, Object *holder, Slot slot) {
    const RefCount *self = refcount(collector);
    const Object *target = slot_load(slot);
    if (is_counted(self, holder) && field_log_is_armed(&self->fields, slot) &&
        range_contains(collector->heap, target) && (!is_counted(self, target) || count_of(target) == 0))
        return "reference that is neither counted nor logged";
    return field_log_check_slot(&self->fields, slot, is_counted(self, holder));
}

static void attach(Collector *collector, Mutator *mutator) { field_log_attach(&refcount(collector)->fields, mutator); }

const CollectorType refcount_type = {
    .name = "refcount",
    .log_name = "Reference Counting",
    .young_bean_name = "Reference Counting",
    .full_bean_name = "Backup Trace",
    .summary = "never moves: deferred, coalescing reference counting, with a backup trace for cycles",
    .create = create,
    .destroy = destroy,
    .allocate = space_heap_allocate,
    .take_cells = mark_sweep_heap_take_cells,
    .collect = collect,
    .usage = space_heap_usage,
    .holds = space_heap_holds,
    .check_slot = check_slot,
    .attach = attach,
    .flush = field_log_flush,
    .detach = field_log_detach,
};

#ifdef AS_PLUG_IN
MIDDEN_PLUG_IN(refcount_type);
#endif
