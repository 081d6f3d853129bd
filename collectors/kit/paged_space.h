/* paged_space.h: what the MatureSpaces that mark objects in place have in common: a pool of pages, which small objects
 * share with a space of large ones, a marker, the heap's size, and loans. They differ in how small objects
 * find room. */
#pragma once

#include "kit/large_space.h"
#include "kit/marker.h"
#include "kit/mature_space.h"

/* The first member of such a space's own state. There are marks only in `base.survivors`. */
typedef struct PagedSpace {
    MatureSpace base;
    PagePool pool;
    LargeSpace large;
    Marker marker;
    size_t least_capacity;
    unsigned headroom_percent; /* of the pool's capacity: a copy reserve, which is left out of its quota */
} PagedSpace;

static inline PagedSpace *paged_space(const MatureSpace *space) { return CONTAINER_OF(space, PagedSpace, base); }

/* Makes a PagedSpace of what mature_space_create has returned. */
void paged_space_init(MatureSpace *space, const HeapConfig *config, unsigned headroom_percent);

/* These fit a MatureSpaceType as they are. A dead object on a page that is still in use is known by its poison. */
void paged_space_destroy(MatureSpace *space);
bool paged_space_holds(const MatureSpace *space, const Object *object);
void paged_space_prepare(MatureSpace *space, size_t bytes);
Range paged_space_lend(MatureSpace *space, size_t least, size_t wanted);
void paged_space_take_back(MatureSpace *space, Range loan);
void paged_space_adopt(MatureSpace *space, Range loan, bool is_large_object);

/* All but the first and the last, for its initializer. */
#define PAGED_SPACE_FUNCTIONS                                                             \
    .holds = paged_space_holds, .prepare = paged_space_prepare, .lend = paged_space_lend, \
    .take_back = paged_space_take_back

/* For any thread: room for one object on pages of its own, or an empty range. */
Range paged_space_take_large(PagedSpace *self, size_t bytes);

/* ---- The steps of a collection, in order ---- */

void paged_space_clear_marks(PagedSpace *self);

/* Also sets the used bytes, and frees dead classes. A collector may do all that in some other way. */
void paged_space_mark(PagedSpace *self);

/* The first returns the dead large objects to the pool. Before the second, the space returns its own empty pages. */
void paged_space_begin_release(PagedSpace *self);
void paged_space_end_release(PagedSpace *self);

void paged_space_resize(PagedSpace *self, size_t waiting_bytes);

/* The free bytes on pages that are in use, and all the free bytes. */
static inline size_t paged_space_scattered_bytes(const PagedSpace *self) {
    return self->pool.used_bytes - size_min(self->base.used_bytes, self->pool.used_bytes);
}
static inline size_t paged_space_free_bytes(const PagedSpace *self) {
    return paged_space_scattered_bytes(self) + page_pool_free_bytes(&self->pool);
}
