/* page_pool.c: see page_pool.h. */
#include "kit/page_pool.h"

#include <string.h>

_Static_assert(sizeof(PageUse) == 1, "the C library searches and fills the table as bytes");

static size_t page_of(const PagePool *pool, const char *address) {
    return (size_t)(address - pool->extent.start) / PAGE_BYTES;
}
static char *address_of(const PagePool *pool, size_t page) { return pool->extent.start + page * PAGE_BYTES; }

static char *spare_start(const PagePool *pool) { return pool->extent.start + pool->max_bytes; }

static void set_use(PagePool *pool, Range pages, PageUse use) {
    memset(&pool->uses[page_of(pool, pages.start)], use, range_bytes(pages) / PAGE_BYTES);
}

PagePool page_pool_create(Reservation *reservation, size_t max_bytes) {
    Range extent = reservation_claim(reservation, range_bytes(reservation->unclaimed));
    return (PagePool){.extent = extent,
                      .max_bytes = align_down(max_bytes, SPACE_ALIGNMENT),
                      .poisons = reservation->poisons,
                      .prepared = extent.start,
                      .top = extent.start,
                      .touched = extent.start,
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

/* The lowest such pages, but for those that the last search of this length passed over. */
static Range find_low_run(PagePool *pool, size_t least, size_t wanted, size_t block_bytes) {
    size_t *cursor = &pool->cursors[63 - __builtin_clzll(least)];
    Range run = find_run(pool, (Range){address_of(pool, *cursor), spare_start(pool)}, least, wanted);
    if (!run.start)
        run = find_run(pool, (Range){pool->extent.start, spare_start(pool)}, least, wanted);
    if (!run.start)
        return run;
    if (block_bytes && align_down((uintptr_t)run.end, block_bytes) >= (uintptr_t)run.start + least)
        run.end = (char *)align_down((uintptr_t)run.end, block_bytes);
    *cursor = page_of(pool, run.end);
    return run;
}

/* The highest such pages that lie more than `depth` pages below `limit_bytes`. It leaves `depth` at their start. */
static Range find_high_run(const PagePool *pool, size_t limit_bytes, size_t *depth, size_t least, size_t wanted) {
    size_t pages = limit_bytes / PAGE_BYTES;
    for (const PageUse *last; (last = memrchr(pool->uses, PAGE_FREE, pages - *depth)) != NULL;) {
        size_t end = (size_t)(last - pool->uses) + 1, first = end - 1;
        while (first > 0 && (end - first) * PAGE_BYTES < wanted && pool->uses[first - 1] == PAGE_FREE)
            first--;
        *depth = pages - first;
        if ((end - first) * PAGE_BYTES >= least)
            return (Range){address_of(pool, first), address_of(pool, end)};
    }
    return (Range){0};
}

/* Keeps the memory in use within the maximum. The highest pages are the last that would be taken again. */
static void make_up_for_spare(PagePool *pool, size_t bytes) {
    for (Range run;
         bytes > 0 && (run = find_high_run(pool, pool->max_bytes, &pool->given_depth, PAGE_BYTES, bytes)).start;
         bytes -= range_bytes(run))
        pages_give_back(run);
}

static Range find_spare_run(PagePool *pool, size_t bytes) {
    Range run = find_run(pool, (Range){spare_start(pool), pool->extent.end}, bytes, bytes);
    make_up_for_spare(pool, range_bytes(run));
    return run;
}

/* After a collection: spare pages that are free take no memory, and the others are made up for. */
static void settle_spare(PagePool *pool) {
    Range rest = {spare_start(pool), address_max(spare_start(pool), pool->touched)};
    size_t used_bytes = range_bytes(rest);
    for (Range run; (run = find_run(pool, rest, PAGE_BYTES, SIZE_MAX)).start; rest.start = run.end) {
        pages_give_back(run);
        used_bytes -= range_bytes(run);
    }
    pool->given_depth = 0;
    make_up_for_spare(pool, used_bytes);
}

static void restart_searches(PagePool *pool) {
    memset(pool->cursors, 0, sizeof pool->cursors);
    pool->loan_depth = 0;
}

static void occupy(PagePool *pool, Range pages, PageUse use) {
    address_space_commit(pages);
    set_use(pool, pages, use);
    pool->touched = address_max(pool->touched, pages.end);
    if (use == PAGE_LENT) {
        pool->lent_bytes += range_bytes(pages);
    } else {
        pool->used_bytes += range_bytes(pages);
        pool->top = address_max(pool->top, pages.end);
    }
}

Range page_pool_take(PagePool *pool, PageUse use, size_t least, size_t wanted) {
    mutex_lock(&pool->lock);
    least = align_up(least, PAGE_BYTES);
    wanted = size_min(align_up(wanted, PAGE_BYTES), pool->quota_bytes - size_min(pool->used_bytes, pool->quota_bytes));
    size_t block_bytes = use == PAGE_SMALL_OBJECTS ? pool->block_bytes : 0;
    Range run = wanted >= least ? find_low_run(pool, least, wanted, block_bytes) : (Range){0};
    if (!run.start && wanted >= least && use == PAGE_LARGE_OBJECT)
        run = find_spare_run(pool, least);
    if (run.start)
        occupy(pool, run, use);
    mutex_unlock(&pool->lock);
    return run;
}

Range page_pool_lend(PagePool *pool, size_t least, size_t wanted, bool likely_kept) {
    mutex_lock(&pool->lock);
    wanted = size_min(wanted, page_pool_free_bytes(pool));
    Range run = wanted >= least && !likely_kept
                    ? find_high_run(pool, pool->capacity_bytes, &pool->loan_depth, least, wanted)
                    : (Range){0};
    if (wanted >= least && !run.start)
        run = find_low_run(pool, least, wanted, 0);
    if (run.start)
        occupy(pool, run, PAGE_LENT);
    mutex_unlock(&pool->lock);
    return run;
}

void page_pool_prepare(PagePool *pool, size_t bytes) {
    size_t used_bytes = pool->used_bytes;
    char *goal = pool->extent.start + size_min(align_up(used_bytes + bytes, HUGE_PAGE_BYTES), pool->capacity_bytes);
    address_space_prepare((Range){pool->extent.start + used_bytes, goal});
    if (goal > pool->prepared)
        pool->prepared = goal;
}

bool page_pool_holds(const PagePool *pool, const void *address) {
    PageUse use = range_contains(pool->extent, address) ? page_pool_use(pool, address) : PAGE_FREE;
    return use != PAGE_FREE && use != PAGE_LENT;
}

bool page_pool_has_run(const PagePool *pool, size_t bytes) {
    bytes = align_up(bytes, PAGE_BYTES);
    return bytes <= page_pool_free_bytes(pool) && find_run(pool, pool->extent, bytes, bytes).start;
}

void page_pool_take_all(PagePool *pool, Range pages, PageUse use) {
    for (Range run; (run = find_run(pool, pages, PAGE_BYTES, SIZE_MAX)).start; pages.start = run.end)
        occupy(pool, run, use);
}

static void set_free(PagePool *pool, Range pages) {
    if (pool->poisons)
        pages_poison(pages);
    set_use(pool, pages, PAGE_FREE);
}

void page_pool_end_loan(PagePool *pool, Range loan, PageUse use) {
    if (use == PAGE_FREE)
        set_free(pool, loan);
    else
        occupy(pool, loan, use);
    pool->lent_bytes -= range_bytes(loan);
    if (pool->lent_bytes == 0)
        restart_searches(pool);
}

void page_pool_release(PagePool *pool, Range pages) {
    set_free(pool, pages);
    pool->used_bytes -= range_bytes(pages);
}

void page_pool_poison_unmarked(const PagePool *pool, const MarkBitmap *marks, Range rest) {
    while (pool->poisons && rest.start < rest.end) {
        Range hole = mark_bitmap_next_hole(marks, rest);
        pages_poison(hole);
        rest.start = hole.end;
    }
}

static bool has_marked_small_object(const PagePool *pool, const MarkBitmap *marks, Range unit) {
    for (char *page = unit.start; page < unit.end; page += PAGE_BYTES)
        if (page_pool_use(pool, page) == PAGE_SMALL_OBJECTS &&
            mark_bitmap_next(marks, (Range){page, page + PAGE_BYTES}) < page + PAGE_BYTES)
            return true;
    return false;
}

void page_pool_release_unmarked(PagePool *pool, const MarkBitmap *marks, size_t unit_bytes) {
    size_t released_bytes = 0;
    for (char *unit = pool->extent.start; unit < pool->top; unit += unit_bytes) {
        bool is_live = has_marked_small_object(pool, marks, (Range){unit, unit + unit_bytes});
        for (char *page = unit; (!is_live || pool->poisons) && page < unit + unit_bytes; page += PAGE_BYTES) {
            if (page_pool_use(pool, page) != PAGE_SMALL_OBJECTS)
                continue;
            if (is_live) {
                page_pool_poison_unmarked(pool, marks, (Range){page, page + PAGE_BYTES});
            } else {
                set_free(pool, (Range){page, page + PAGE_BYTES});
                released_bytes += PAGE_BYTES;
            }
        }
    }
    pool->used_bytes -= released_bytes;
    page_pool_finish_releasing(pool);
}

void page_pool_finish_releasing(PagePool *pool) {
    while (pool->top > pool->extent.start && page_pool_use(pool, pool->top - 1) == PAGE_FREE)
        pool->top -= PAGE_BYTES;
    restart_searches(pool);
    settle_spare(pool);
}

void page_pool_resize(PagePool *pool, size_t capacity) {
    capacity = align_up(size_clamp(capacity, pool->used_bytes, pool->max_bytes), SPACE_ALIGNMENT);
    bool shrinks = capacity < pool->capacity_bytes;
    pool->capacity_bytes = pool->quota_bytes = capacity;
    pool->touched = address_max(pool->touched, pool->prepared);
    pool->prepared = address_min(pool->prepared, pool->extent.start + capacity);
    for (Range rest = {pool->extent.start + capacity, pool->touched}; shrinks && rest.start < rest.end;) {
        Range run = find_run(pool, rest, PAGE_BYTES, SIZE_MAX);
        if (!run.start)
            break;
        pages_give_back(run);
        if (run.end == pool->touched)
            pool->touched = run.start;
        rest.start = run.end;
    }
}
