/* page_pool.c: see page_pool.h. */
#include "kit/page_pool.h"

#include <string.h>

_Static_assert(sizeof(PageUse) == 1, "the C library searches and fills the table as bytes");

static size_t page_of(const PagePool *pool, const char *address) {
    return (size_t)(address - pool->extent.start) / PAGE_BYTES;
}
static char *address_of(const PagePool *pool, size_t page) { return pool->extent.start + page * PAGE_BYTES; }

static void set_use(PagePool *pool, Range pages, PageUse use) {
    memset(&pool->uses[page_of(pool, pages.start)], use, range_bytes(pages) / PAGE_BYTES);
}

PagePool page_pool_create(Reservation *reservation, size_t max_bytes) {
    Range extent = reservation_claim(reservation, max_bytes);
    return (PagePool){.extent = extent,
                      .poisons = reservation->poisons,
                      .top = extent.start,
                      .uses = native_allocate(MEMORY_COLLECTOR, range_bytes(extent) / PAGE_BYTES)};
}

void page_pool_destroy(PagePool *pool) { native_free(pool->uses); }

/* The first free pages in the range that make `least` bytes, up to `wanted`, or an empty range. */
static Range find_run(const PagePool *pool, Range range, size_t least, size_t wanted) {
    while (range_bytes(range) >= least) {
        const PageUse *first =
            memchr(&pool->uses[page_of(pool, range.start)], PAGE_FREE, range_bytes(range) / PAGE_BYTES);
        if (!first)
            break;
        char *start = address_of(pool, (size_t)(first - pool->uses));
        Range run = {start, start};
        while (run.end < range.end && range_bytes(run) < wanted && pool->uses[page_of(pool, run.end)] == PAGE_FREE)
            run.end += PAGE_BYTES;
        if (range_bytes(run) >= least)
            return run;
        range.start = run.end;
    }
    return (Range){0};
}

static Range take(PagePool *pool, PageUse use, size_t least, size_t wanted) {
    wanted = size_min(wanted, pool->capacity_bytes - pool->used_bytes);
    if (wanted < least)
        return (Range){0};
    size_t *cursor = &pool->cursors[63 - __builtin_clzll(least)];
    Range run = find_run(pool, (Range){address_of(pool, *cursor), pool->extent.end}, least, wanted);
    if (!run.start)
        run = find_run(pool, pool->extent, least, wanted);
    if (!run.start)
        return run;
    *cursor = page_of(pool, run.end);
    set_use(pool, run, use);
    pool->used_bytes += range_bytes(run);
    pool->top = address_max(pool->top, run.end);
    return run;
}

Range page_pool_take(PagePool *pool, PageUse use, size_t least, size_t wanted) {
    mutex_lock(&pool->lock);
    Range run = take(pool, use, align_up(least, PAGE_BYTES), align_up(wanted, PAGE_BYTES));
    mutex_unlock(&pool->lock);
    return run;
}

bool page_pool_holds(const PagePool *pool, const void *address) {
    return range_contains(pool->extent, address) && pool->uses[page_of(pool, address)] != PAGE_FREE;
}

void page_pool_release(PagePool *pool, Range pages) {
    if (pool->poisons)
        pages_poison(pages);
    set_use(pool, pages, PAGE_FREE);
    pool->used_bytes -= range_bytes(pages);
}

static void poison_unmarked(const MarkBitmap *marks, Range rest) {
    while (rest.start < rest.end) {
        Range hole = mark_bitmap_next_hole(marks, rest);
        pages_poison(hole);
        rest.start = hole.end;
    }
}

void page_pool_release_unmarked(PagePool *pool, const MarkBitmap *marks) {
    for (char *start = pool->extent.start; start < pool->top; start += PAGE_BYTES) {
        Range page = {start, start + PAGE_BYTES};
        if (pool->uses[page_of(pool, start)] != PAGE_SMALL_OBJECTS)
            continue;
        if (mark_bitmap_next(marks, page) == page.end)
            page_pool_release(pool, page);
        else if (pool->poisons)
            poison_unmarked(marks, page);
    }
    memset(pool->cursors, 0, sizeof pool->cursors);
}

void page_pool_resize(PagePool *pool, size_t capacity) {
    capacity = align_up(size_clamp(capacity, pool->used_bytes, range_bytes(pool->extent)), SPACE_ALIGNMENT);
    bool shrinks = capacity < pool->capacity_bytes;
    pool->capacity_bytes = capacity;
    for (Range rest = {pool->extent.start + capacity, pool->top}; shrinks && rest.start < rest.end;) {
        Range run = find_run(pool, rest, PAGE_BYTES, SIZE_MAX);
        if (!run.start)
            break;
        pages_give_back(run);
        if (run.end == pool->top)
            pool->top = run.start;
        rest.start = run.end;
    }
}
