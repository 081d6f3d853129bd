/* cycle.c: the stages of Shenandoah's cycle: marking, evacuating, updating references, and cleaning up.
 * For the thread that runs the cycle, and its workers. */
#include "evacuation.h"
#include "kit/concurrent_stages.h"

/* Copies fill no more than this share of the regions that are set aside for them. */
#define COPY_FILL_PERCENT 80

#define LEAST_GAINED_SHARE 16
#define WALK_PREFETCH_BYTES KIB

/* ---- Marking ---- */

void shenandoah_trace(Tracer *tracer, Object **const roots[], size_t count) {
    if (tracer->encoding == ENCODING_NARROW)
        marking_loop(ENCODING_NARROW, tracer, marking_may_want, NULL);
    else
        marking_loop(ENCODING_WIDE, tracer, marking_may_want, NULL);
}

static Progress init_mark(ConcurrentHeap *heap) {
    Pacing *pacing = &shenandoah_of(heap)->pacing;
    const Segments *segments = &heap->segments;
    pacing->expected_work = 1 + (pacing->last_work ? pacing->last_work : 2 * segments->used_bytes);
    pacing->work_after_marking = 0;
    pacing->free_at_start =
        segments_free_count(segments) - size_min(segments->reserved_count, segments_free_count(segments));
    concurrent_marker_begin(&heap->marker);
    return STAGE_DONE;
}

static size_t regions_for_copies(const Segments *segments, size_t live_bytes) {
    return granules_to_hold(segments, live_bytes * 100 / COPY_FILL_PERCENT);
}

/* To move even one object takes a pass over all that is live, to update references. That is not worth it if nearly all
 * the garbage can be freed at once, or if the rest is little beside both what is live and what is free. */
static bool is_worth_evacuating(const ConcurrentHeap *heap, size_t empty_count, size_t chosen_live_bytes) {
    const Segments *segments = &heap->segments;
    if (heap->cycle.effort > EFFORT_USUAL || heap->cycle.is_awaited || heap->is_degenerated)
        return true;
    size_t immediate_bytes = granules_bytes(segments, empty_count);
    size_t gained_bytes = granules_bytes(segments, heap->relocating.count) - chosen_live_bytes;
    size_t free_bytes = granules_bytes(segments, segments_free_count(segments)) + immediate_bytes;
    return immediate_bytes * 100 <= (immediate_bytes + gained_bytes) * option_shenandoah_immediate_threshold.number &&
           gained_bytes >= size_min(heap->marker.marked_bytes, free_bytes) / LEAST_GAINED_SHARE;
}

/* The copies may have the reserve, or half of what is free or empty if that is more; all of it if nobody runs. */
static void choose_collection_set(Shenandoah *self) {
    ConcurrentHeap *heap = &self->heap;
    Segments *segments = &heap->segments;
    size_t empty_count = 0;
    for (size_t i = 0; i < heap->marker.marked.count; i++)
        empty_count += heap->marker.marked.items[i]->live_bytes == 0;
    size_t free_count = segments_free_count(segments) + empty_count;
    size_t share = heap->is_degenerated ? free_count : size_clamp(free_count / 2, self->usual_reserve, free_count);
    size_t live_bytes = concurrent_heap_choose(heap, (unsigned)option_shenandoah_garbage_threshold.number,
                                               granules_bytes(segments, share) / 100 * COPY_FILL_PERCENT);
    if (!is_worth_evacuating(heap, empty_count, live_bytes))
        heap->relocating.count = live_bytes = 0;
    self->uncopied_bytes = live_bytes;
    self->pacing.condemned_count = heap->relocating.count;
    segments->reserved_count = size_min(regions_for_copies(segments, live_bytes), self->usual_reserve);
    for (size_t i = 0; i < heap->relocating.count; i++)
        self->condemned[heap->relocating.items[i] - segments->all] = true;
    self->is_forwarding = heap->relocating.count > 0;
}

static Progress final_mark(ConcurrentHeap *heap) {
    Shenandoah *self = shenandoah_of(heap);
    if (!concurrent_marker_finish(&heap->marker))
        return STAGE_BACK;
    concurrent_marker_tally(&heap->marker);
    choose_collection_set(self);
    segments_list(&heap->segments, &self->updating, ANY_EPOCH);
    for (size_t i = 0; i < self->updating.count; i++)
        state_of(self, self->updating.items[i]->start)->watermark = self->updating.items[i]->top;
    host_defer_roots(&self->root_mover, &self->weak_root_mover, CLASS_ROOTS_WEAK);
    return STAGE_DONE;
}

static Progress process_references(ConcurrentHeap *heap) {
    ReferenceList *list = concurrent_marker_discoveries(&heap->marker);
    for (size_t i = 0; i < list->count; i++)
        list->references[i] = forward(shenandoah_of(heap), list->references[i]);
    concurrent_marker_process_references(&heap->marker);
    return STAGE_DONE;
}

/* A region that is opened from now on holds nothing to update, unless it is for copies. */
static Progress free_empty_regions(ConcurrentHeap *heap) {
    const SegmentList *marked = &heap->marker.marked;
    for (size_t i = 0; i < marked->count; i++)
        if (marked->items[i]->live_bytes == 0)
            state_of(shenandoah_of(heap), marked->items[i]->start)->watermark = NULL;
    stage_free_empty_segments(heap);
    heap->segments.reserved_count = regions_for_copies(&heap->segments, shenandoah_of(heap)->uncopied_bytes);
    return STAGE_DONE;
}

/* ---- Evacuating, and updating references ---- */

static bool is_forwarding(const ConcurrentHeap *heap) { return shenandoah_of(heap)->is_forwarding; }
static bool has_no_collection_set(const ConcurrentHeap *heap) { return heap->relocating.count == 0; }

static void evacuate_region(ConcurrentHeap *heap, Segment *region, Range *copy_buffer) {
    Shenandoah *self = shenandoah_of(heap);
    Range used = segment_used(region);
    size_t stayed_bytes = 0;
    FOR_EACH_MARKED(object, &heap->marker, used)
        if (UNLIKELY(evacuate(self, object, copy_buffer) == object))
            stayed_bytes += object_bytes(object);
    heap->unreported_copied_bytes += region->live_bytes - stayed_bytes;
    host_measure(&metric_relocated_bytes, region->live_bytes);
    self->pacing.work_after_marking += region->live_bytes;
    self->uncopied_bytes -= region->live_bytes; /* what the copies have filled need not be kept free too */
    heap->segments.reserved_count = regions_for_copies(&heap->segments, self->uncopied_bytes);
}

static Progress evacuate_all(ConcurrentHeap *heap) {
    return concurrent_heap_for_each(heap, &heap->relocating, evacuate_region);
}

/* After this pause no thread is still making a copy, even one that will lose its race. */
static Progress init_update_refs(ConcurrentHeap *heap) {
    heap->segments.reserved_count = 0;
    segments_list(&heap->segments, &shenandoah_of(heap)->updating, ANY_EPOCH);
    return STAGE_DONE;
}

ALWAYS_INLINE bool wants_update(void *self, Object *target) { return is_condemned(self, target); }

/* A mutator's store wins, since it is never of an original. */
ALWAYS_INLINE void update_slot(void *self, Slot slot, Object *target) {
    slot_replace_bits(slot, reference_encode(slot.encoding, target),
                      reference_encode(slot.encoding, destination_of(target)));
}

/* In the collection set, only the objects that stay are in use. */
ALWAYS_INLINE void update_marked(Scanner scanner, Shenandoah *self, const Segment *region) {
    const ConcurrentMarker *marker = &self->heap.marker;
    Range used = segment_used(region);
    bool has_originals = self->condemned[region - self->heap.segments.all];
    if (has_originals && !state_of(self, used.start)->has_stayers)
        return;
    PrefetchQueue queue = {0};
    FOR_EACH_MARKED(object, marker, used) {
        if (concurrent_marker_saw_leaf(marker, object) || (has_originals && destination_of(object) != object))
            continue;
        prefetch_queue_add(&queue, (Work){object});
        if (prefetch_queue_count(&queue) == PREFETCH_QUEUE_LENGTH)
            scan_object(scanner, prefetch_queue_remove(&queue).object, WHOLE_OBJECT);
    }
    while (prefetch_queue_count(&queue))
        scan_object(scanner, prefetch_queue_remove(&queue).object, WHOLE_OBJECT);
    self->pacing.work_after_marking += region->live_bytes;
}

/* A region that is newer than the cycle has no marks, but no unformatted memory either. */
ALWAYS_INLINE void update_all(Scanner scanner, const Shenandoah *self, const Segment *region) {
    const char *end = region->filling == FOR_COPIES ? region->top : state_of(self, region->start)->watermark;
    for (char *address = region->start; end && address < end;) {
        Object *object = (Object *)address;
        __builtin_prefetch(address + WALK_PREFETCH_BYTES);
        Mark mark = object_mark(object);
        address += mark_is_gap(mark) ? mark_gap_bytes(mark) : object_bytes(object);
        if (!mark_is_gap(mark))
            scan_object(scanner, object, WHOLE_OBJECT);
    }
}

ALWAYS_INLINE void update_objects(Encoding encoding, Shenandoah *self, const Segment *region) {
    Scanner scanner = {encoding, wants_update, update_slot, self};
    if (marking_is_exempt(&self->heap.segments, region))
        update_all(scanner, self, region);
    else
        update_marked(scanner, self, region);
}

static void update_region(ConcurrentHeap *heap, Segment *region, Range *copy_buffer) {
    if (heap->base.encoding == ENCODING_NARROW)
        update_objects(ENCODING_NARROW, shenandoah_of(heap), region);
    else
        update_objects(ENCODING_WIDE, shenandoah_of(heap), region);
}

static Progress update_references(ConcurrentHeap *heap) {
    return concurrent_heap_for_each(heap, &shenandoah_of(heap)->updating, update_region);
}

static Progress stop_forwarding(ConcurrentHeap *heap) {
    shenandoah_of(heap)->is_forwarding = false;
    return STAGE_DONE;
}

/* ---- Cleaning up ---- */

static void release_stayers(const ConcurrentHeap *heap, const Segment *region) {
    Range used = segment_used(region);
    FOR_EACH_MARKED(object, &heap->marker, used)
        if (destination_of(object) == object)
            __atomic_fetch_and(&object->mark, ~MARK_STAYS, __ATOMIC_RELAXED);
}

static Progress clean_up(ConcurrentHeap *heap) {
    Shenandoah *self = shenandoah_of(heap);
    for (size_t i = 0; i < self->updating.count; i++)
        self->regions[self->updating.items[i] - heap->segments.all].watermark = NULL;
    for (size_t i = 0; i < heap->relocating.count; i++) {
        Segment *region = heap->relocating.items[i];
        self->condemned[region - heap->segments.all] = false;
        if (atomic_exchange(&state_of(self, region->start)->has_stayers, false))
            release_stayers(heap, region);
        else
            concurrent_heap_free(heap, region);
    }
    host_free_dead_classes();
    heap->segments.reserved_count = self->usual_reserve;
    self->pacing.last_work = heap->marker.marked_bytes + self->pacing.work_after_marking;
    self->pacing.free_at_start = self->pacing.condemned_count = 0;
    return STAGE_DONE;
}

const CycleStage shenandoah_stages[] = {
    {CONCURRENTLY, "Concurrent reset", stage_reset_marks},
    {IN_PAUSE, "Init Mark", init_mark},
    {CONCURRENTLY, "Concurrent marking roots", stage_visit_roots},
    {CONCURRENTLY, "Concurrent marking", stage_mark},
    {IN_PAUSE, "Final Mark", final_mark},
    {CONCURRENTLY, "Concurrent weak references", process_references},
    {CONCURRENTLY, "Concurrent weak roots", stage_visit_roots},
    {CONCURRENTLY, "Concurrent cleanup", free_empty_regions},
    {CONCURRENTLY, "Concurrent class unloading", stage_unlink_classes},
    {CONCURRENTLY, "Concurrent evacuation", evacuate_all, is_forwarding},
    {IN_PAUSE, "Init Update Refs", init_update_refs, is_forwarding},
    {CONCURRENTLY, "Concurrent update references", update_references, is_forwarding},
    {IN_PAUSE, "Final Update Refs", stop_forwarding, is_forwarding},
    {IN_PAUSE, "Final Roots", stop_forwarding, has_no_collection_set},
    {CONCURRENTLY, "Concurrent cleanup", clean_up},
    {0},
};

const char *shenandoah_degeneration_point(const Shenandoah *self) {
    const char *point = "Outside of Cycle";
    for (const CycleStage *stage = shenandoah_stages; self->heap.stage && stage < self->heap.stage; stage++)
        point = stage->run == init_mark          ? "Mark"
                : stage->run == final_mark       ? "Evacuation"
                : stage->run == init_update_refs ? "Update Refs"
                                                 : point;
    return point;
}
