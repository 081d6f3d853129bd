/* paged_space.c: see paged_space.h. */
#include "kit/paged_space.h"

#include "kit/metrics.h"

/* ---- Sizing ---- */

/* What objects may fill of a pool with this capacity. */
static size_t quota_of(const PagedSpace *self, size_t capacity_bytes) {
    return capacity_bytes - align_up(capacity_bytes / 100 * self->headroom_percent, PAGE_BYTES);
}

/* Fragmentation can leave more pages in use than the policy allows for, and the waiting object must fit regardless. */
static void resize(PagedSpace *self, size_t waiting_bytes) {
    PagePool *pool = &self->pool;
    if (pool->used_bytes + waiting_bytes > self->base.limit_bytes)
        waiting_bytes = 0; /* growing would not help */
    size_t target = host_target_capacity(self->base.used_bytes + waiting_bytes, pool->capacity_bytes);
    size_t least_quota = pool->used_bytes + size_max(waiting_bytes, pool->used_bytes / 8) + 2 * PAGE_BYTES;
    size_t least = least_quota * 100 / (100 - self->headroom_percent);
    page_pool_resize(pool, size_max(target, size_max(least, self->least_capacity)));
    self->base.capacity_bytes = pool->quota_bytes = quota_of(self, pool->capacity_bytes);
}

void paged_space_resize(PagedSpace *self, size_t waiting_bytes) {
    resize(self, waiting_bytes);
    report_fragmentation(paged_space_scattered_bytes(self), paged_space_free_bytes(self));
}

/* ---- Collection ---- */

void paged_space_clear_marks(PagedSpace *self) {
    host_phase_begin("Clear Marks");
    mark_bitmap_clear_together(&self->marker.bitmap, self->base.survivors, self->base.gang);
    host_phase_end();
}

void paged_space_mark(PagedSpace *self) {
    self->base.used_bytes = marker_mark_heap(&self->marker, self->base.owner->encoding);
    host_free_dead_classes(); /* no sweep looks at a dead object */
}

void paged_space_begin_release(PagedSpace *self) {
    host_phase_begin("Release Pages");
    large_space_sweep(&self->large, &self->marker.bitmap);
}

void paged_space_end_release(PagedSpace *self) {
    self->base.survivors = page_pool_span(&self->pool);
    host_phase_end();
}

/* ---- Large objects and loans ---- */

Range paged_space_take_large(PagedSpace *self, size_t bytes) {
    char *memory = large_space_allocate(&self->large, bytes);
    return memory ? (Range){memory, memory + bytes} : (Range){0};
}

void paged_space_prepare(MatureSpace *space, size_t bytes) { page_pool_prepare(&paged_space(space)->pool, bytes); }

Range paged_space_lend(MatureSpace *space, size_t least, size_t wanted) {
    return page_pool_lend(&paged_space(space)->pool, least, wanted, least == wanted && least >= LARGE_OBJECT_BYTES);
}

void paged_space_take_back(MatureSpace *space, Range loan) {
    page_pool_end_loan(&paged_space(space)->pool, loan, PAGE_FREE);
}

void paged_space_adopt(MatureSpace *space, Range loan, bool is_large_object) {
    PagedSpace *self = paged_space(space);
    page_pool_end_loan(&self->pool, loan, is_large_object ? PAGE_LARGE_OBJECT : PAGE_SMALL_OBJECTS);
    if (is_large_object)
        large_space_add(&self->large, loan);
}

/* ---- The rest of the interface ---- */

void paged_space_init(MatureSpace *space, const HeapConfig *config, unsigned headroom_percent) {
    PagedSpace *self = paged_space(space);
    reservation_pretouch_start(&space->reservation, config->initial_bytes);
    self->pool = page_pool_create(&space->reservation, config->max_bytes);
    self->large.pool = &self->pool;
    self->marker = marker_create(space->reservation.range, space->gang);
    self->least_capacity = config->initial_bytes;
    self->headroom_percent = headroom_percent;
    space->buffer_limit_bytes = LARGE_OBJECT_BYTES - OBJECT_ALIGNMENT;
    space->limit_bytes = quota_of(self, self->pool.max_bytes);
    resize(self, 0);
}

void paged_space_destroy(MatureSpace *space) {
    PagedSpace *self = paged_space(space);
    marker_destroy(&self->marker);
    large_space_destroy(&self->large);
    page_pool_destroy(&self->pool);
}

bool paged_space_holds(const MatureSpace *space, const Object *object) {
    return page_pool_holds(&paged_space(space)->pool, object);
}
