/* marksweep.c: marks on the side and sweeps lazily into segregated free lists, on one thread. Nothing ever moves.
 *
 * Small and large objects share a pool of pages. A pause marks, and returns to the pool each page that holds nothing
 * live. The holes on the other pages are found by the mutators, as they need them, and each serves as an allocation
 * buffer: so the usual allocation is a bump of a pointer, as under every other collector.
 * Invariant: the marks stay as the last collection left them until the next, and only the sweep reads them. */
#include "kit/free_list_space.h"
#include "kit/large_space.h"
#include "kit/marker.h"
#include "kit/metrics.h"

/* Small objects get this many fresh bytes at a time, so that mutators seldom meet at the pool's lock. */
#define MOST_REFILL_BYTES (256 * KIB)
#define REFILLS_PER_HEAP 64

/* A few survivors on every page would leave a mostly empty heap with no hole for anything larger than they are. So
 * small objects stay out of its last pages until they need them, and a medium one that finds no hole gets its own. */
#define RESERVED_SHARE 8
#define MEDIUM_OBJECT_BYTES 256

typedef struct MarkSweep {
    Collector base;
    Reservation reservation;
    PagePool pool;
    FreeListSpace small;
    LargeSpace large;
    Marker marker;
    Range marked; /* where there may be marks */
    size_t live_bytes, least_capacity;
    bool is_crowded; /* small objects may use the reserve */
} MarkSweep;

extern const CollectorType marksweep_type;

static MarkSweep *marksweep(const Collector *collector) { return CONTAINER_OF(collector, MarkSweep, base); }

/* ---- Allocation ---- */

static size_t refill_bytes(const MarkSweep *self) {
    return size_min(self->pool.capacity_bytes / REFILLS_PER_HEAP, MOST_REFILL_BYTES);
}

static bool has_only_reserve(const MarkSweep *self) {
    size_t most_bytes = range_bytes(self->pool.extent);
    return self->pool.used_bytes >= most_bytes - most_bytes / RESERVED_SHARE;
}

/* Holes come first, which keeps whole pages for what needs them. */
static Range take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    MarkSweep *self = marksweep(collector);
    size_t thread = mutator_number(mutator);
    for (;;) {
        Range hole = free_list_space_take(&self->small, thread, least, wanted);
        if (hole.start || (has_only_reserve(self) && !self->is_crowded))
            return hole;
        Range pages = page_pool_take(&self->pool, PAGE_SMALL_OBJECTS, least, size_max(least, refill_bytes(self)));
        if (!pages.start)
            return pages;
        free_list_space_add(&self->small, thread, pages);
    }
}

static char *allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape) {
    char *memory = bytes < LARGE_OBJECT_BYTES ? take_buffer(collector, mutator, bytes, bytes).start : NULL;
    return memory || bytes < MEDIUM_OBJECT_BYTES ? memory : large_space_allocate(&marksweep(collector)->large, bytes);
}

/* ---- Collection ---- */

/* Fragmentation can leave more pages in use than the policy allows for, and the waiting object must fit regardless. */
static void resize(MarkSweep *self, size_t waiting_bytes) {
    PagePool *pool = &self->pool;
    if (waiting_bytes > range_bytes(pool->extent) - pool->used_bytes)
        waiting_bytes = 0; /* growing would not help */
    size_t target = host_target_capacity(self->live_bytes + waiting_bytes, pool->capacity_bytes);
    size_t least = pool->used_bytes + size_max(waiting_bytes, pool->used_bytes / 8) + PAGE_BYTES;
    page_pool_resize(pool, size_max(target, size_max(least, self->least_capacity)));
}

static Outcome collect(Collector *collector, const CollectionRequest *request) {
    MarkSweep *self = marksweep(collector);
    MarkBitmap *marks = &self->marker.bitmap;
    host_collection_begin(COLLECTION_FULL);
    host_phase_begin("Clear Marks");
    marker_clear(&self->marker, self->marked);
    host_phase_end();
    self->marked = page_pool_span(&self->pool);
    self->live_bytes = marker_mark_heap(&self->marker, collector->encoding);
    host_free_dead_classes(); /* no sweep looks at a dead object */

    host_phase_begin("Release Pages");
    large_space_sweep(&self->large, marks);
    page_pool_release_unmarked(&self->pool, marks);
    host_phase_end();
    free_list_space_begin_sweep(&self->small, (Unswept){marks, self->marked});
    self->is_crowded = self->live_bytes > range_bytes(self->pool.extent) / 2 ||
                       (request->effort > EFFORT_USUAL && request->failed_bytes);
    resize(self, request->failed_bytes);
    report_fragmentation(self->pool.used_bytes - self->live_bytes, self->pool.capacity_bytes - self->live_bytes);
    host_collection_end(&(CollectionWork){0});
    return OUTCOME_COLLECTED;
}

/* ---- The rest of the interface ---- */

static Collector *create(const HeapConfig *config, const char **error) {
    Reservation reservation;
    if (!reservation_create(&reservation, config, error))
        return NULL;
    reservation_pretouch_start(&reservation, config->initial_bytes);
    MarkSweep *self = native_allocate(MEMORY_COLLECTOR, sizeof *self);
    self->reservation = reservation;
    self->pool = page_pool_create(&self->reservation, config->max_bytes);
    self->small = free_list_space_create((FreeListConfig){host_processor_count(), .page_bytes = PAGE_BYTES});
    self->large.pool = &self->pool;
    self->marker = marker_create(reservation.range, NO_GANG);
    self->marked = page_pool_span(&self->pool);
    self->least_capacity = config->initial_bytes;
    resize(self, 0);
    self->base = collector_over(&reservation, &marksweep_type, LARGE_OBJECT_BYTES - OBJECT_ALIGNMENT);
    return &self->base;
}

static void destroy(Collector *collector) {
    MarkSweep *self = marksweep(collector);
    marker_destroy(&self->marker);
    large_space_destroy(&self->large);
    free_list_space_destroy(&self->small);
    page_pool_destroy(&self->pool);
    reservation_destroy(&self->reservation);
    native_free(self);
}

static HeapUsage usage(const Collector *collector) {
    const MarkSweep *self = marksweep(collector);
    size_t allocated_bytes = free_list_space_usage(&self->small).taken_bytes + self->large.allocated_bytes;
    return (HeapUsage){self->live_bytes + allocated_bytes, self->pool.capacity_bytes, range_bytes(self->pool.extent)};
}

/* A dead object on a page that is still in use is known by its poison. */
static bool holds(const Collector *collector, const Object *object) {
    return page_pool_holds(&marksweep(collector)->pool, object);
}

const CollectorType marksweep_type = {
    .name = "marksweep",
    .log_name = "Mark Sweep",
    .summary = "never moves: marks the whole heap, and sweeps lazily into segregated free lists",
    .create = create,
    .destroy = destroy,
    .allocate = allocate,
    .take_buffer = take_buffer,
    .collect = collect,
    .usage = usage,
    .holds = holds,
};
