/* concurrent_stages.c: see concurrent_stages.h. */
#include "kit/concurrent_stages.h"

#include "kit/object_starts.h"

/* A cycle of more than the usual effort empties any segment with this much garbage. */
#define THOROUGH_GARBAGE_PERCENT 3

Progress stage_reset_marks(ConcurrentHeap *heap) {
    concurrent_marker_reset(&heap->marker);
    return STAGE_DONE;
}

Progress stage_visit_roots(ConcurrentHeap *heap) {
    while (host_visit_deferred_roots())
        if (concurrent_heap_should_yield(heap))
            return STAGE_UNFINISHED;
    return STAGE_DONE;
}

Progress stage_mark(ConcurrentHeap *heap) {
    bool is_done = stage_visit_roots(heap) == STAGE_DONE &&
                   concurrent_marker_trace(&heap->marker, heap->is_degenerated ? NULL : &heap->background);
    return is_done ? STAGE_DONE : STAGE_UNFINISHED;
}

Progress stage_unlink_classes(ConcurrentHeap *heap) {
    host_unlink_dead_classes();
    return STAGE_DONE;
}

Progress stage_free_empty_segments(ConcurrentHeap *heap) {
    SegmentList *marked = &heap->marker.marked;
    size_t kept = 0;
    for (size_t i = 0; i < marked->count; i++) {
        if (marked->items[i]->live_bytes > 0)
            marked->items[kept++] = marked->items[i];
        else
            concurrent_heap_free(heap, marked->items[i]);
    }
    marked->count = kept;
    return STAGE_DONE;
}

size_t concurrent_heap_choose(ConcurrentHeap *self, unsigned least_garbage_percent, size_t most_live_bytes) {
    bool is_thorough = self->cycle.effort > EFFORT_USUAL;
    size_t room = size_max(self->trigger_count, self->segments.used_count) - self->segments.used_count;
    RelocationLimits limits = {is_thorough ? THOROUGH_GARBAGE_PERCENT : least_garbage_percent, most_live_bytes,
                               is_thorough, granules_bytes(&self->segments, room)};
    return relocation_set_choose(&self->relocating, &self->marker.marked, limits);
}

typedef struct SegmentJob {
    Job job;
    ConcurrentHeap *heap;
    const SegmentList *list;
    SegmentVisitor *visit;
} SegmentJob;

static void visit_segments(Job *job, unsigned worker, size_t task) {
    const SegmentJob *self = CONTAINER_OF(job, SegmentJob, job);
    ConcurrentHeap *heap = self->heap;
    Range copy_buffer = {0};
    for (size_t index; !concurrent_heap_should_yield(heap) && (index = heap->next_segment++) < self->list->count;)
        self->visit(heap, self->list->items[index], &copy_buffer);
    gap_format(copy_buffer, NULL);
}

Progress concurrent_heap_for_each(ConcurrentHeap *self, const SegmentList *list, SegmentVisitor *visit) {
    size_t workers = size_min(gang_size(self->gang), list->count);
    gang_run(self->gang, &(SegmentJob){{.task_count = workers, .do_task = visit_segments}, self, list, visit}.job);
    if (self->next_segment < list->count)
        return STAGE_UNFINISHED;
    self->next_segment = 0;
    return STAGE_DONE;
}
