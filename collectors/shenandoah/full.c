/* full.c: Shenandoah's last resort. The compactor sees each region as a space, and each humongous object as a pinned
 * one. */
#include "shenandoah.h"

/* Free regions are spaces too, as far up as any is in use. Returns how many there are. */
static size_t lay_out(Shenandoah *self, CompactedSpace spaces[]) {
    Segments *segments = &self->heap.segments;
    size_t count = 0;
    for (size_t index = 0; index < segments->high_water; index++) {
        Segment *region = segments->all[index].head;
        Range granule = granule_range(segments, index);
        if (region && region->size_class == SIZE_LARGE && !mark_bitmap_test(&self->marker.bitmap, region->start)) {
            segment_free(segments, region);
            region = NULL;
        }
        if (!region)
            spaces[count++] = (CompactedSpace){.used = {granule.start, granule.start}, .end = granule.end};
        else if (region->start == granule.start)
            spaces[count++] = (CompactedSpace){
                .used = segment_used(region), .end = region->end, .is_pinned = region->size_class == SIZE_LARGE};
    }
    return count;
}

/* The emptied regions go first, so that the heap never seems to need more of them than before. */
static void settle(Segments *segments, const CompactedSpace spaces[], size_t count) {
    for (const CompactedSpace *space = spaces; space < spaces + count; space++) {
        Segment *region = segment_at(segments, space->used.start);
        if (region && !space->is_pinned && space->new_top == space->used.start)
            segment_free(segments, region);
    }
    for (const CompactedSpace *space = spaces; space < spaces + count; space++) {
        if (space->is_pinned || space->new_top == space->used.start)
            continue;
        Segment *region = segment_at(segments, space->used.start);
        if (!region)
            region = segments_open_at(segments, granule_index(segments, space->used.start));
        segment_reopen(segments, region, space->new_top, FOR_MUTATORS);
    }
}

/* Marks again, and slides whole regions down, the humongous ones too, so that all the free ones are in one run. */
static size_t close_up(Shenandoah *self, CompactedSpace spaces[]) {
    Segments *segments = &self->heap.segments;
    host_note("Moving humongous objects");
    segments_begin_epoch(segments);
    marker_mark_heap(&self->marker, self->heap.base.encoding);
    segments_list(segments, &self->updating, ANY_EPOCH);
    size_t count = self->updating.count;
    char *home = segments->range.start;
    for (size_t i = 0; i < count; home += segment_bytes(self->updating.items[i++]))
        spaces[i] = (CompactedSpace){segment_used(self->updating.items[i]), self->updating.items[i]->end, .home = home};
    size_t moved_bytes = compactor_compact(&self->compactor, &self->marker, self->heap.base.encoding, spaces, count);
    host_free_dead_classes();
    for (size_t i = 0; i < count; i++)
        segment_move(segments, self->updating.items[i], (Range){spaces[i].home, spaces[i].new_top});
    return moved_bytes;
}

size_t shenandoah_compact(Shenandoah *self, size_t waiting_bytes) {
    Segments *segments = &self->heap.segments;
    Encoding encoding = self->heap.base.encoding;
    segments_begin_epoch(segments);
    marker_mark_heap(&self->marker, encoding);
    CompactedSpace *spaces = native_resize(MEMORY_COLLECTOR, NULL, (segments->high_water + 1) * sizeof *spaces);
    size_t count = lay_out(self, spaces);
    size_t moved_bytes = count > 0 ? compactor_compact(&self->compactor, &self->marker, encoding, spaces, count) : 0;
    host_free_dead_classes();
    settle(segments, spaces, count);
    if (segments_lack_only_a_run(segments, waiting_bytes))
        moved_bytes += close_up(self, spaces);
    native_free(spaces);
    concurrent_heap_resize(&self->heap, segments->used_count);
    return moved_bytes;
}
