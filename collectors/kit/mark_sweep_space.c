/* mark_sweep_space.c: see mark_sweep_space.h. */
#include "kit/mark_sweep_space.h"

#include "kit/free_list_space.h"

/* Small objects get this many fresh bytes at a time, so that mutators seldom meet at the pool's lock. */
#define MOST_REFILL_BYTES (256 * KIB)
#define REFILLS_PER_HEAP 64

/* A few survivors on every page would leave a mostly empty heap with no hole for anything larger than they are. So
 * small objects stay out of its last pages until they need them, and a medium one that finds no hole gets its own. */
#define RESERVED_SHARE 8
#define MEDIUM_OBJECT_BYTES 256

typedef struct MarkSweepSpace {
    PagedSpace paged;
    FreeListSpace small;
    bool is_crowded; /* small objects may use the reserve */
} MarkSweepSpace;

static MarkSweepSpace *mark_sweep_space(const MatureSpace *space) {
    return CONTAINER_OF(space, MarkSweepSpace, paged.base);
}

/* ---- Allocation ---- */

/* Holes come first, which keeps whole pages for what needs them. It adds pages only while under `most_used_bytes`. */
static Range take_small(MarkSweepSpace *self, size_t thread, size_t least, size_t wanted, size_t most_used_bytes) {
    PagePool *pool = &self->paged.pool;
    size_t refill_bytes = size_min(pool->capacity_bytes / REFILLS_PER_HEAP, MOST_REFILL_BYTES);
    for (;;) {
        Range hole = free_list_space_take(&self->small, thread, least, wanted);
        if (hole.start || pool->used_bytes >= most_used_bytes)
            return hole;
        Range pages = page_pool_take(pool, PAGE_SMALL_OBJECTS, least, size_max(least, refill_bytes));
        if (!pages.start)
            return pages;
        free_list_space_add(&self->small, thread, pages);
    }
}

static Range take(MatureSpace *space, unsigned worker, size_t least, size_t wanted) {
    MarkSweepSpace *self = mark_sweep_space(space);
    if (least >= LARGE_OBJECT_BYTES)
        return paged_space_take_large(&self->paged, least);
    return take_small(self, worker, least, wanted, SIZE_MAX);
}

static void give_back(MatureSpace *space, unsigned worker, Range unused) {
    free_list_space_add(&mark_sweep_space(space)->small, worker, unused);
}

Range mark_sweep_space_allocate(MatureSpace *space, const Mutator *mutator, size_t least, size_t wanted) {
    MarkSweepSpace *self = mark_sweep_space(space);
    size_t unreserved_bytes = self->is_crowded ? SIZE_MAX : space->limit_bytes - space->limit_bytes / RESERVED_SHARE;
    Range range = {0};
    if (least < LARGE_OBJECT_BYTES)
        range = take_small(self, mutator->number, least, wanted, unreserved_bytes);
    if (!range.start && least == wanted && least >= MEDIUM_OBJECT_BYTES)
        range = paged_space_take_large(&self->paged, least);
    return mature_space_grant(space, range);
}

/* Many holes are too small for anything. */
static Room room(const MatureSpace *space) {
    const PagedSpace *paged = paged_space(space);
    return (Room){page_pool_free_bytes(&paged->pool), paged_space_scattered_bytes(paged) / 2};
}

/* ---- Collection ---- */

void mark_sweep_space_sweep(MatureSpace *space, const CollectionRequest *request) {
    MarkSweepSpace *self = mark_sweep_space(space);
    paged_space_release(&self->paged, PAGE_BYTES);
    free_list_space_begin_sweep(&self->small, (Unswept){&self->paged.marker.bitmap, space->survivors});
    bool small_one_found_no_hole =
        request->effort > EFFORT_USUAL && request->failed_bytes > 0 && request->failed_bytes < MEDIUM_OBJECT_BYTES;
    self->is_crowded =
        small_one_found_no_hole || space->used_bytes > space->limit_bytes - 2 * (space->limit_bytes / RESERVED_SHARE);
}

static size_t collect(MatureSpace *space, const CollectionRequest *request) {
    paged_space_clear_marks(paged_space(space));
    paged_space_mark(paged_space(space));
    mark_sweep_space_sweep(space, request);
    paged_space_resize(paged_space(space), request->failed_bytes);
    return 0;
}

/* ---- The rest of the interface ---- */

static void destroy(MatureSpace *space) {
    free_list_space_destroy(&mark_sweep_space(space)->small);
    paged_space_destroy(space);
}

MatureSpace *mark_sweep_space_create(const HeapConfig *config, const char **error) {
    static const MatureSpaceType type = {destroy, take, give_back, collect, .room = room, PAGED_SPACE_FUNCTIONS};
    HeapConfig addresses = *config; /* nothing can be moved to make a run of pages, so it wants spare ones */
    addresses.max_bytes = reservation_bytes_with_spare(config, config->max_bytes + config->max_bytes / 2);
    MatureSpace *space = mature_space_create(&type, sizeof(MarkSweepSpace), 1, &addresses, error);
    if (!space)
        return NULL;
    paged_space_init(space, config, 0);
    mark_sweep_space(space)->small =
        free_list_space_create((FreeListConfig){host_processor_count(), .page_bytes = PAGE_BYTES});
    return space;
}
