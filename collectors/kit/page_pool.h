/* page_pool.h: a heap that is handed out in runs of pages, so that spaces which never move objects can share it.
 * Its capacity limits how many pages are in use, not where they lie. The lowest that fit are preferred. */
#pragma once

#include "kit/mark_bitmap.h"
#include "kit/pages.h"

#include <midden/platform.h>

#define PAGE_BYTES (4 * KIB)

typedef enum __attribute__((packed)) PageUse { PAGE_FREE, PAGE_SMALL_OBJECTS, PAGE_LARGE_OBJECT } PageUse;

typedef struct PagePool {
    Range extent;
    bool poisons;
    size_t capacity_bytes;
    Mutex lock; /* guards the rest */
    _Atomic size_t used_bytes;
    char *top;          /* no page from here on has been used since it was last given back */
    PageUse *uses;      /* by page */
    size_t cursors[64]; /* by the logarithm of a run's length: the page at which to resume the search for one */
} PagePool;

/* Claims the reservation's next `max_bytes` for a pool with no capacity. */
PagePool page_pool_create(Reservation *reservation, size_t max_bytes);
void page_pool_destroy(PagePool *pool);

/* For any thread: whole pages, at least enough for `least` and at most enough for `wanted`, or an empty range. */
Range page_pool_take(PagePool *pool, PageUse use, size_t least, size_t wanted);

bool page_pool_holds(const PagePool *pool, const void *address);

/* ---- With the mutators stopped ---- */

static inline Range page_pool_span(const PagePool *pool) { return (Range){pool->extent.start, pool->top}; }

void page_pool_release(PagePool *pool, Range pages);

/* Releases each page of small objects that has no mark. If it poisons, it does so to what is dead on the others too. */
void page_pool_release_unmarked(PagePool *pool, const MarkBitmap *marks);

/* Sets the capacity, as nearly as the contents and the extent allow. Shrinking gives back the free pages beyond it. */
void page_pool_resize(PagePool *pool, size_t capacity);
