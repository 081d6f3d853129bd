/* page_pool.h: a heap that is handed out in runs of pages, so that spaces which seldom move objects can share it.
 * Its capacity limits how many pages are in use, not where they lie. The lowest that fit are preferred. Pages that
 * are only lent come from the other end, so that they leave one long run behind.
 *
 * Addresses beyond the maximum are spare. A large object goes there if enough pages are free but no run of them is, and
 * as many free pages go back to the system. */
#pragma once

#include "kit/mark_bitmap.h"
#include "kit/pages.h"

#include <midden/platform.h>

typedef enum __attribute__((packed)) PageUse { PAGE_FREE, PAGE_SMALL_OBJECTS, PAGE_LARGE_OBJECT, PAGE_LENT } PageUse;

typedef struct PagePool {
    Range extent;
    size_t max_bytes; /* of its capacity. The extent's addresses after so many are spare */
    bool poisons;
    size_t capacity_bytes;
    size_t quota_bytes;     /* how much may be in use. Each resizing sets it to the capacity */
    size_t block_bytes;     /* optional: a run for small objects ends on a multiple of this, if it can */
    char *_Atomic prepared; /* any page before it may be in memory */
    Mutex lock;             /* guards the rest */
    _Atomic size_t used_bytes;
    size_t lent_bytes;  /* apart from those: what is promoted from a loan must not wait for its end */
    char *top;          /* no page from here on is in use */
    char *touched;      /* nor has any from here on been used or lent since it was last given back */
    PageUse *uses;      /* by page */
    size_t cursors[64]; /* by the logarithm of a run's length: the page at which to resume the search for one */
    size_t loan_depth;  /* how many pages below the capacity to resume the search for a loan */
    size_t given_depth; /* how many pages below the maximum to resume the search for some to give back */
} PagePool;

/* Claims the rest of the reservation, which must have `max_bytes`, for a pool with no capacity. */
PagePool page_pool_create(Reservation *reservation, size_t max_bytes);
void page_pool_destroy(PagePool *pool);

/* For any thread: whole pages, at least enough for `least` and at most enough for `wanted`, or an empty range. */
Range page_pool_take(PagePool *pool, PageUse use, size_t least, size_t wanted);

/* The same as a loan, for multiples of PAGE_BYTES. One that is `likely_kept` lies where it would if it were taken. */
Range page_pool_lend(PagePool *pool, size_t least, size_t wanted, bool likely_kept);

/* For any mutator: has the host prepare the lowest pages, as far as `bytes` beyond what is in use. */
void page_pool_prepare(PagePool *pool, size_t bytes);

static inline PageUse page_pool_use(const PagePool *pool, const void *address) {
    return pool->uses[(size_t)((const char *)address - pool->extent.start) / PAGE_BYTES];
}

/* Whether the address is on a page that is in use. */
bool page_pool_holds(const PagePool *pool, const void *address);

/* ---- With the mutators stopped ---- */

static inline Range page_pool_span(const PagePool *pool) { return (Range){pool->extent.start, pool->top}; }
static inline size_t page_pool_free_bytes(const PagePool *pool) {
    return pool->quota_bytes - size_min(pool->used_bytes + pool->lent_bytes, pool->quota_bytes);
}

/* Whether so many bytes could be taken in one run. */
bool page_pool_has_run(const PagePool *pool, size_t bytes);

/* Takes every free page in the range, whatever the quota. */
void page_pool_take_all(PagePool *pool, Range pages, PageUse use);

/* Its pages are then free, or in use. */
void page_pool_end_loan(PagePool *pool, Range loan, PageUse use);

/* A collection calls the second once, after the last call of the first. */
void page_pool_release(PagePool *pool, Range pages);
void page_pool_finish_releasing(PagePool *pool);

/* Does nothing unless the pool poisons. */
void page_pool_poison_unmarked(const PagePool *pool, const MarkBitmap *marks, Range rest);

/* All three: releases the pages of small objects in each run of `unit_bytes` that has no mark on any. If it poisons, it
 * does so to what is dead on the others too. */
void page_pool_release_unmarked(PagePool *pool, const MarkBitmap *marks, size_t unit_bytes);

/* Sets the capacity, as nearly as the contents and the extent allow. Shrinking gives back the free pages beyond it. */
void page_pool_resize(PagePool *pool, size_t capacity);
