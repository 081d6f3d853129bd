/* mark_sweep_space.c: see mark_sweep_space.h. */
#include "kit/mark_sweep_space.h"

#include "kit/cell_space.h"

/* A few survivors in every block would leave a mostly empty heap with no room for anything larger than the gaps between
 * them. So blocks stay out of the heap's last pages until they need them. */
#define RESERVED_SHARE 8

/* A collection is premature until this share of what the last one left free has been taken. */
#define WORTHWHILE_SHARE 3

#define FORGOTTEN_SHARE 16

/* Nothing can be moved to make a run of pages, so large objects want spare addresses. */
#define ADDRESSES_PER_BYTE 8

typedef struct MarkSweepSpace {
    PagedSpace paged;
    CellSpace cells;
    size_t live_bytes;          /* at the last collection */
    _Atomic size_t taken_bytes; /* since then */
    size_t unusable_bytes;      /* what was free in blocks when a pause last found no cell. It is slowly forgotten */
} MarkSweepSpace;

static MarkSweepSpace *mark_sweep_space(const MatureSpace *space) {
    return CONTAINER_OF(space, MarkSweepSpace, paged.base);
}

/* ---- Allocation ---- */

static bool collection_is_premature(const MarkSweepSpace *self) {
    return self->live_bytes + WORTHWHILE_SHARE * self->taken_bytes < self->paged.base.capacity_bytes;
}

/* If over three quarters of the heap is live, there is no reserve. */
static bool has_unreserved_pages(const MarkSweepSpace *self) {
    size_t limit_bytes = self->paged.base.limit_bytes, reserved_bytes = limit_bytes / RESERVED_SHARE;
    return self->paged.pool.used_bytes + reserved_bytes < limit_bytes ||
           self->live_bytes + 2 * reserved_bytes > limit_bytes;
}

static Range note_taken(MarkSweepSpace *self, Range range) {
    self->taken_bytes += range_bytes(range);
    return range;
}

/* For a pause, which cannot wait for a collection. */
static Range take(MatureSpace *space, unsigned worker, size_t least, size_t wanted) {
    MarkSweepSpace *self = mark_sweep_space(space);
    if (least >= LARGE_OBJECT_BYTES)
        return note_taken(self, paged_space_take_large(&self->paged, least));
    Range cells = cell_space_take(&self->cells, worker, least, wanted, FROM_FREE_PAGES | FROM_OTHER_CLASSES);
    if (!cells.start)
        self->unusable_bytes =
            self->paged.pool.used_bytes - size_min(self->live_bytes + self->taken_bytes, self->paged.pool.used_bytes);
    return note_taken(self, cells);
}

/* A class that is out of room usually waits for a collection, since small objects would spoil the cells of large ones.
 * But if most of the free memory lies with other classes, the program has moved on from those sizes. */
static Range take_cells(MarkSweepSpace *self, size_t thread, size_t bytes, size_t wanted) {
    bool is_pressed = collection_is_premature(self);
    BlockSources sources = (has_unreserved_pages(self) ? FROM_FREE_PAGES : 0) | (is_pressed ? FROM_OTHER_CLASSES : 0);
    Range cells = cell_space_take(&self->cells, thread, bytes, wanted, sources);
    return cells.start || !is_pressed ? cells : cell_space_take(&self->cells, thread, bytes, wanted, FROM_FREE_PAGES);
}

/* An object whose cell needs adjacent pages, where only scattered ones are free, gets spare ones as a large one does.
 */
static Range allocate(MatureSpace *space, const Mutator *mutator, size_t least, size_t wanted) {
    MarkSweepSpace *self = mark_sweep_space(space);
    bool is_large = least >= LARGE_OBJECT_BYTES;
    Range range = is_large ? (Range){0} : take_cells(self, mutator->number, least, wanted);
    if (is_large || (!range.start && least == wanted && least > PAGE_BYTES / 2 && collection_is_premature(self)))
        range = paged_space_take_large(&self->paged, least);
    return note_taken(self, range);
}

Range mark_sweep_heap_take_cells(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    MatureSpace *space = space_heap_space(collector);
    return mature_space_grant(space, allocate(space, mutator, least, wanted));
}

/* Many free cells are of the wrong size. */
static Room room(const MatureSpace *space) {
    const PagedSpace *paged = paged_space(space);
    size_t scattered_bytes = paged_space_scattered_bytes(paged);
    size_t usable_bytes = scattered_bytes - size_min(mark_sweep_space(space)->unusable_bytes, scattered_bytes);
    return (Room){page_pool_free_bytes(&paged->pool), usable_bytes / 2};
}

static void adopt(MatureSpace *space, Range loan, bool is_large_object) {
    paged_space_adopt(space, loan, is_large_object);
    if (!is_large_object)
        cell_space_adopt(&mark_sweep_space(space)->cells, loan);
}

/* ---- Collection ---- */

void mark_sweep_space_sweep(MatureSpace *space, const CollectionRequest *request) {
    MarkSweepSpace *self = mark_sweep_space(space);
    Effort least_effort = request->failed_bytes >= LARGE_OBJECT_BYTES ? EFFORT_FULL : EFFORT_LAST_RESORT;
    bool lacks_pages = request->failed_bytes > 0 && request->effort >= least_effort;
    paged_space_begin_release(&self->paged);
    cell_space_begin_sweep(&self->cells, lacks_pages);
    paged_space_end_release(&self->paged);
    self->live_bytes = space->used_bytes;
    self->taken_bytes = 0;
    self->unusable_bytes -= self->unusable_bytes / FORGOTTEN_SHARE;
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
    cell_space_destroy(&mark_sweep_space(space)->cells);
    paged_space_destroy(space);
}

MatureSpace *mark_sweep_space_create(const HeapConfig *config, const char **error) {
    static const MatureSpaceType type = {destroy,      take,           .collect = collect,   .allocate = allocate,
                                         .room = room, .adopt = adopt, PAGED_SPACE_FUNCTIONS};
    HeapConfig addresses = *config;
    addresses.max_bytes = reservation_bytes_between(config, config->max_bytes + config->max_bytes / 2,
                                                    ADDRESSES_PER_BYTE * config->max_bytes);
    MatureSpace *space = mature_space_create(&type, sizeof(MarkSweepSpace), 1, &addresses, error);
    if (!space)
        return NULL;
    paged_space_init(space, config, 0);
    MarkSweepSpace *self = mark_sweep_space(space);
    self->cells = cell_space_create(&self->paged.pool, &self->paged.marker.bitmap);
    space->size_classes = self->cells.classes;
    return space;
}
