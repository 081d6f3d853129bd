/* concurrent_stages.h: the stages that a ConcurrentHeap's cycles have in common, and the parts of a collector's own.
 * All are for the thread that runs the cycle: the background's, or a pause's that has taken the cycle over. */
#pragma once

#include "kit/concurrent_heap.h"

/* ---- Each fits a CycleStage as it is ---- */

Progress stage_reset_marks(ConcurrentHeap *heap);
Progress stage_visit_roots(ConcurrentHeap *heap); /* those that have been deferred */
Progress stage_mark(ConcurrentHeap *heap);        /* those too */
Progress stage_unlink_classes(ConcurrentHeap *heap);
Progress stage_free_empty_segments(ConcurrentHeap *heap);

/* ---- Parts ---- */

/* Chooses `relocating` from the marked segments. Returns its live bytes. */
size_t concurrent_heap_choose(ConcurrentHeap *self, unsigned least_garbage_percent, size_t most_live_bytes);

/* The workers call `visit` once for each segment of the list, with a buffer for copies. */
typedef void SegmentVisitor(ConcurrentHeap *heap, Segment *segment, Range *copy_buffer);
Progress concurrent_heap_for_each(ConcurrentHeap *self, const SegmentList *list, SegmentVisitor *visit);
