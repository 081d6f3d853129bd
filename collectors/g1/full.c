/* full.c: see full.h. The compactor sees each region as a space, and each humongous object as one pinned space. */
#include "full.h"

/* Each part ends in a region that is partly empty. */
#define LEAST_REGIONS_PER_PART 64

typedef struct Layout {
    Job job; /* settles each space after the compaction */
    Regions *regions;
    CompactedSpace *spaces;
    size_t count;
} Layout;

static void free_dead_humongous(Regions *regions, const MarkBitmap *marks) {
    for (Region *region = regions->all; (region = regions_next(regions, REGION_HUMONGOUS, region)) != NULL; region++)
        if (!mark_bitmap_test(marks, region_start(region)))
            region_free(regions, region);
}

static CompactedSpace pinned_space(const Regions *regions, char *start) {
    size_t bytes = object_bytes((Object *)start);
    return (CompactedSpace){.used = {start, start + bytes},
                            .end = start + regions_bytes(regions, regions_to_hold(regions, bytes)),
                            .is_pinned = true};
}

/* Free regions are spaces too, as far up as any is in use. */
static void lay_out(Layout *layout, size_t part_count) {
    Regions *regions = layout->regions;
    size_t used_count = regions_used_count(regions), per_part = used_count / part_count + 1, in_part = 0;
    for (Region *region = regions->all; used_count > 0 || layout->count == 0; region++) {
        RegionKind kind = region_kind(regions, region);
        used_count -= kind != REGION_FREE;
        in_part += kind != REGION_FREE;
        if (kind == REGION_CONTINUATION)
            continue;
        CompactedSpace *space = &layout->spaces[layout->count++];
        *space = kind == REGION_HUMONGOUS ? pinned_space(regions, region_start(region))
                                          : compacted_space(&region->space, &regions->cards.starts);
        space->starts_group = in_part > per_part;
        if (space->starts_group)
            in_part = 1;
    }
}

static void settle(Job *job, unsigned worker, size_t task) {
    const Layout *layout = CONTAINER_OF(job, Layout, job);
    Regions *regions = layout->regions;
    const CompactedSpace *space = &layout->spaces[task];
    Region *region = region_at(regions, space->used.start);
    if (space->is_pinned) {
        region_untrack(regions, region);
        card_table_fill(&regions->cards, space->used, CARD_CLEAN, NO_GANG);
    } else if (space->new_top > space->used.start) {
        region_make_old(regions, region, space->new_top);
    }
}

CollectionWork full_collect(FullCollector *self, Encoding encoding, bool is_thorough) {
    Regions *regions = self->regions;
    Gang *gang = self->marker.team.gang;
    marker_mark_heap(&self->marker, encoding);
    free_dead_humongous(regions, &self->marker.bitmap);

    Layout layout = {{.do_task = settle},
                     regions,
                     .spaces = native_resize(MEMORY_COLLECTOR, NULL, regions->map.count * sizeof(CompactedSpace))};
    lay_out(&layout,
            is_thorough ? 1 : size_clamp(regions_used_count(regions) / LEAST_REGIONS_PER_PART, 1, gang_size(gang)));
    CollectionWork work = {
        .copied_bytes = compactor_compact(&self->compactor, &self->marker, encoding, layout.spaces, layout.count)};
    host_free_dead_classes();

    /* The emptied regions go first, so that the heap never seems to need more of them than before. */
    for (const CompactedSpace *space = layout.spaces; space < layout.spaces + layout.count; space++) {
        Region *region = region_at(regions, space->used.start);
        if (region_roles(regions, region) & ROLE_YOUNG)
            work.promoted_bytes += space->live_bytes;
        if (space->new_top == space->used.start && region_kind(regions, region) != REGION_FREE)
            region_free(regions, region);
    }
    layout.job.task_count = layout.count;
    gang_run(gang, &layout.job);
    native_free(layout.spaces);
    return work;
}

/* ---- Closing up ---- */

/* Each region in use, or humongous object, with the lowest place that keeps their order. Returns how many. */
static size_t lay_out_closed_up(Regions *regions, CompactedSpace spaces[]) {
    size_t count = 0;
    char *home = regions->map.start;
    FOR_EACH_REGION(region, regions) {
        RegionKind kind = region_kind(regions, region);
        if (kind == REGION_FREE || kind == REGION_CONTINUATION)
            continue;
        CompactedSpace *space = &spaces[count++];
        *space = kind == REGION_HUMONGOUS ? pinned_space(regions, region_start(region))
                                          : compacted_space(&region->space, NULL);
        *space = (CompactedSpace){space->used, space->end, &regions->cards.starts, .home = home};
        home += space->end - space->used.start;
    }
    return count;
}

size_t full_close_up(FullCollector *self, Encoding encoding) {
    Regions *regions = self->regions;
    host_note("Moving humongous objects");
    marker_mark_heap(&self->marker, encoding);
    free_dead_humongous(regions, &self->marker.bitmap);
    CompactedSpace *spaces = native_resize(MEMORY_COLLECTOR, NULL, regions->map.count * sizeof *spaces);
    size_t count = lay_out_closed_up(regions, spaces);
    size_t moved_bytes = count > 0 ? compactor_compact(&self->compactor, &self->marker, encoding, spaces, count) : 0;
    host_free_dead_classes();
    for (const CompactedSpace *space = spaces; space < spaces + count; space++)
        regions_move(regions, region_at(regions, space->used.start), (Range){space->home, space->new_top});
    native_free(spaces);
    return moved_bytes;
}

FullCollector full_collector_create(Regions *regions, Gang *gang) {
    Range heap = regions_range(regions);
    return (FullCollector){regions, marker_create(heap, gang), compactor_create(heap)};
}

void full_collector_destroy(FullCollector *self) {
    compactor_destroy(&self->compactor);
    marker_destroy(&self->marker);
}
