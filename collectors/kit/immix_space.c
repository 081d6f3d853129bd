/* immix_space.c: see immix_space.h. This file decides when to defragment, and how hard to try. */
#include "kit/immix_space.h"

#include "kit/defragmenter.h"
#include "kit/immix_candidates.h"

/* How full a block may be and still be worth emptying: usually, and when an allocation has failed for want of it. */
#define SPARSE_PERCENT 75
#define URGENT_SPARSE_PERCENT 94

/* By how much the room in holes is discounted, each time that counting on it has failed. */
#define HOLE_DISTRUST 4

/* How many places are tried for a large object that finds enough free pages, but no run of them. */
#define MOST_RUNS_TRIED 3

Option option_immix_headroom_percent = {"ImmixHeadroomPercent", "percentage of the heap kept for defragmentation",
                                        .kind = OPTION_NUMBER, .most = 50, .number = 2};
Option option_immix_defragment = {"ImmixDefragment", "move objects when the heap is fragmented", .kind = OPTION_FLAG,
                                  .flag = true};
Option option_immix_stress_defragment = {"ImmixStressDefragment", "try to empty every block in every collection",
                                         .kind = OPTION_FLAG};

typedef struct WorkerAllocator {
    ImmixAllocator allocator;
    char apart_from_the_next[CACHE_LINE_BYTES];
} WorkerAllocator;

typedef struct ImmixSpace {
    PagedSpace paged;
    ImmixBlocks blocks;
    Defragmenter defragmenter;
    WorkerAllocator *workers;
    bool is_fragmented; /* as the last collection left it */
} ImmixSpace;

static ImmixSpace *immix_space(const MatureSpace *space) { return CONTAINER_OF(space, ImmixSpace, paged.base); }

/* ---- Allocation ---- */

static Range take_with(ImmixSpace *self, ImmixAllocator *allocator, size_t least, size_t wanted) {
    if (least >= LARGE_OBJECT_BYTES)
        return paged_space_take_large(&self->paged, least);
    return immix_take(&self->blocks, allocator, least, wanted);
}

static Range take(MatureSpace *space, unsigned worker, size_t least, size_t wanted) {
    return take_with(immix_space(space), &immix_space(space)->workers[worker].allocator, least, wanted);
}

static void give_back(MatureSpace *space, unsigned worker, Range unused) {
    immix_give_back(&immix_space(space)->workers[worker].allocator, unused);
}

Range immix_space_take_buffer(MatureSpace *space, ImmixAllocator *allocator, size_t least, size_t wanted) {
    return mature_space_grant(space, immix_take_hole(&immix_space(space)->blocks, allocator, least, wanted));
}

char *immix_space_allocate(MatureSpace *space, ImmixAllocator *allocator, size_t bytes) {
    return mature_space_grant(space, take_with(immix_space(space), allocator, bytes, bytes)).start;
}

/* Objects do not fill a hole to its end, and medium ones fit few. */
static Room room(const MatureSpace *space) {
    const ImmixSpace *self = immix_space(space);
    return (Room){page_pool_free_bytes(&self->paged.pool), self->blocks.hole_bytes / 2};
}

/* ---- Pinning ---- */

static void change_pins(Object *object, bool adds) {
    for (Mark mark = object_mark(object); (mark & MARK_PINS) != MARK_PINS; mark = object_mark(object)) {
        if (!adds && !(mark & MARK_PINS))
            fatal("an object is unpinned that is not pinned");
        if (object_replace_mark(object, mark, adds ? mark + MARK_ONE_PIN : mark - MARK_ONE_PIN))
            return;
    }
}

void immix_pin(Object *object) { change_pins(object, true); }
void immix_unpin(Object *object) { change_pins(object, false); }

/* ---- Collection ---- */

typedef enum Aim { AIM_MARK, AIM_SPARSE_BLOCKS, AIM_FREE_PAGES, AIM_HEADROOM, AIM_RUN_OF_PAGES, AIM_EVERY_BLOCK } Aim;

/* Returns how many candidates there are. `bytes` is the length of a run, or for AIM_HEADROOM the room for copies. */
static size_t choose_candidates(ImmixSpace *self, Aim aim, size_t bytes, Range *run) {
    switch (aim) {
    case AIM_SPARSE_BLOCKS: return immix_choose_by_holes(&self->blocks, SPARSE_PERCENT);
    case AIM_FREE_PAGES: return immix_choose_by_holes(&self->blocks, URGENT_SPARSE_PERCENT);
    case AIM_HEADROOM: return immix_choose_to_fit(&self->blocks, URGENT_SPARSE_PERCENT, bytes);
    case AIM_RUN_OF_PAGES: return immix_choose_run(&self->blocks, &self->paged.large, bytes, run);
    case AIM_EVERY_BLOCK: return immix_choose_all(&self->blocks);
    default: return 0;
    }
}

/* One pass over the heap. Returns the bytes that it moved. */
static size_t mark_and_sweep(ImmixSpace *self, Aim aim, size_t bytes) {
    static Metric candidate_blocks = {"candidate_blocks", "blocks", METRIC_COUNTER};
    PagedSpace *paged = &self->paged;
    size_t quota_bytes = paged->pool.quota_bytes, moved_bytes = 0;
    paged->pool.quota_bytes = aim == AIM_RUN_OF_PAGES ? range_bytes(paged->pool.extent) : paged->pool.capacity_bytes;
    Range run = {0};
    size_t candidate_count = choose_candidates(self, aim, bytes, &run);
    host_measure(&candidate_blocks, candidate_count);

    paged_space_clear_marks(paged);
    immix_blocks_revoke(&self->blocks);
    if (candidate_count > 0)
        moved_bytes = defragmenter_mark(&self->defragmenter, run);
    else
        paged_space_mark(paged);
    paged_space_begin_release(paged);
    page_pool_release_unmarked(&paged->pool, &paged->marker.bitmap, IMMIX_BLOCK_BYTES);
    paged_space_end_release(paged);
    immix_blocks_sweep(&self->blocks, &paged->marker.bitmap, paged->base.gang);
    paged->pool.quota_bytes = quota_bytes;
    return moved_bytes;
}

static Aim first_aim(const ImmixSpace *self, const CollectionRequest *request) {
    if (!option_immix_defragment.flag)
        return AIM_MARK;
    if (option_immix_stress_defragment.flag)
        return AIM_EVERY_BLOCK;
    if (request->effort > EFFORT_USUAL)
        return request->failed_bytes ? AIM_FREE_PAGES : AIM_SPARSE_BLOCKS;
    bool holes_went_unused = self->blocks.hole_bytes > self->paged.pool.capacity_bytes / 16;
    return self->is_fragmented || holes_went_unused ? AIM_SPARSE_BLOCKS : AIM_MARK;
}

static bool is_shut_out_by_fragmentation(const ImmixSpace *self, size_t bytes) {
    bool fits_any_hole = bytes <= IMMIX_LINE_BYTES && self->blocks.hole_bytes > 0;
    return !fits_any_hole && !page_pool_has_run(&self->paged.pool, bytes) &&
           self->paged.base.used_bytes + bytes <= self->paged.base.limit_bytes;
}

/* Each pass knows exactly what is live, and can fill the blocks that the one before has freed. */
static size_t defragment_until_fit(ImmixSpace *self, size_t bytes) {
    const PagePool *pool = &self->paged.pool;
    size_t moved_bytes = 0;
    for (unsigned runs_tried = 0; runs_tried < MOST_RUNS_TRIED && is_shut_out_by_fragmentation(self, bytes);) {
        size_t used_before = pool->used_bytes;
        bool lacks_only_a_run = used_before + align_up(bytes, IMMIX_BLOCK_BYTES) <= self->paged.base.limit_bytes;
        moved_bytes += mark_and_sweep(self, lacks_only_a_run ? AIM_RUN_OF_PAGES : AIM_FREE_PAGES, bytes);
        paged_space_resize(&self->paged, bytes);
        runs_tried += lacks_only_a_run;
        if (!lacks_only_a_run && pool->used_bytes >= used_before)
            break;
    }
    return moved_bytes;
}

/* A failed promotion, or copies that emptied no block, can fill the headroom. It must be won back while there are still
 * holes to copy into, since without it a heap of medium objects could never be defragmented again. Those fit few of the
 * holes, and a candidate that is half emptied frees nothing, so each pass that fails counts on fewer. */
static size_t restore_headroom(ImmixSpace *self) {
    const PagePool *pool = &self->paged.pool;
    size_t moved_bytes = 0;
    for (size_t share = HOLE_DISTRUST;
         pool->used_bytes > self->paged.base.limit_bytes && self->blocks.hole_bytes / share >= IMMIX_BLOCK_BYTES;) {
        size_t used_before = pool->used_bytes;
        moved_bytes +=
            mark_and_sweep(self, AIM_HEADROOM, pool->max_bytes - used_before + self->blocks.hole_bytes / share);
        share *= pool->used_bytes < used_before ? 1 : HOLE_DISTRUST;
    }
    return moved_bytes;
}

static size_t collect(MatureSpace *space, const CollectionRequest *request) {
    ImmixSpace *self = immix_space(space);
    size_t moved_bytes = mark_and_sweep(self, first_aim(self, request), request->failed_bytes);
    moved_bytes += restore_headroom(self);
    paged_space_resize(&self->paged, request->failed_bytes);
    if (option_immix_defragment.flag && request->effort > EFFORT_USUAL && request->failed_bytes)
        moved_bytes += defragment_until_fit(self, request->failed_bytes);
    self->is_fragmented = paged_space_scattered_bytes(&self->paged) > paged_space_free_bytes(&self->paged) / 4;
    if (moved_bytes > 0)
        host_describe_collection("Defragment", NULL);
    return moved_bytes;
}

/* Holes need no headroom: the mutators can use them as they are. */
void immix_space_widen_headroom(MatureSpace *space, const CollectionRequest *request) {
    ImmixSpace *self = immix_space(space);
    PagePool *pool = &self->paged.pool;
    size_t page_bytes = page_pool_free_bytes(pool), waiting_bytes = align_up(request->failed_bytes, IMMIX_BLOCK_BYTES);
    if (first_aim(self, &(CollectionRequest){0}) != AIM_SPARSE_BLOCKS || page_bytes < waiting_bytes)
        return;
    size_t affordable_bytes = size_min(page_bytes - waiting_bytes, (page_bytes + self->blocks.hole_bytes) / 3);
    size_t wanted_bytes = immix_trapped_bytes(&self->blocks, SPARSE_PERCENT) / 2;
    pool->quota_bytes -= align_down(size_min(wanted_bytes, affordable_bytes), IMMIX_BLOCK_BYTES);
}

/* ---- The rest of the interface ---- */

static void destroy(MatureSpace *space) {
    ImmixSpace *self = immix_space(space);
    native_free(self->workers);
    defragmenter_destroy(&self->defragmenter);
    immix_blocks_destroy(&self->blocks);
    paged_space_destroy(space);
}

MatureSpace *immix_space_create(const HeapConfig *config, const char **error) {
    static const MatureSpaceType type = {
        destroy, take, give_back, collect, .room = room, .adopt = paged_space_adopt, PAGED_SPACE_FUNCTIONS};
    MatureSpace *space = mature_space_create(&type, sizeof(ImmixSpace), parallel_worker_count(), config, error);
    if (!space)
        return NULL;
    ImmixSpace *self = immix_space(space);
    paged_space_init(space, config, option_immix_defragment.flag ? (unsigned)option_immix_headroom_percent.number : 0);
    self->blocks = immix_blocks_create(&self->paged.pool);
    self->defragmenter = defragmenter_create(&self->paged, &self->blocks);
    self->workers = native_allocate(MEMORY_COLLECTOR, gang_size(space->gang) * sizeof *self->workers);
    return space;
}
