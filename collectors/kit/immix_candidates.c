/* immix_candidates.c: see immix_candidates.h. */
#include "kit/immix_candidates.h"

/* A large object needs a run of pages to move to, so it counts as this many times as hard to move as small ones. */
#define LARGE_OBJECT_WEIGHT 4

/* So that the next sweep covers, and so unflags, the blocks up to this address. */
static void cover(ImmixBlocks *blocks, const char *end) {
    size_t bytes = align_up((size_t)(end - blocks->pool->extent.start), IMMIX_BLOCK_BYTES);
    blocks->count = size_max(blocks->count, bytes / IMMIX_BLOCK_BYTES);
}

/* ---- By holes ---- */

static bool is_sparse(const ImmixBlock *block, unsigned most_live_percent) {
    return block->live_bytes > 0 && (size_t)block->live_bytes * 100 <= (size_t)block->owned_bytes * most_live_percent;
}

/* The room that its objects will need, and that its holes will no longer offer. It supposes that half of what has been
 * put in its holes since the sweep is live. */
static size_t room_needed(const ImmixBlock *block) {
    size_t untaken_bytes = immix_block_untaken_bytes(block);
    return block->live_bytes + (block->hole_bytes - untaken_bytes) / 2 + untaken_bytes;
}

size_t immix_choose_by_holes(ImmixBlocks *blocks, unsigned most_live_percent) {
    return immix_choose_to_fit(blocks, most_live_percent, page_pool_free_bytes(blocks->pool) + blocks->hole_bytes);
}

size_t immix_choose_to_fit(ImmixBlocks *blocks, unsigned most_live_percent, size_t room) {
    ImmixBlock *end = blocks->table + blocks->count;
    size_t needed_by_holes[IMMIX_MOST_HOLES + 1] = {0};
    for (const ImmixBlock *block = blocks->table; block < end; block++)
        if (is_sparse(block, most_live_percent))
            needed_by_holes[block->hole_count] += room_needed(block);

    /* Blocks with more holes than the threshold all fit, and leave `room` for some of those with just as many. */
    size_t threshold = IMMIX_MOST_HOLES, count = 0;
    room -= room / 16; /* copies do not fill a hole to its end */
    for (; threshold > 0 && needed_by_holes[threshold] <= room; threshold--)
        room -= needed_by_holes[threshold];

    /* From the top, since the lowest pages are filled first. */
    for (ImmixBlock *block = end; block-- > blocks->table;) {
        if (!is_sparse(block, most_live_percent) || block->hole_count < threshold)
            continue;
        if (block->hole_count == threshold && room_needed(block) > room)
            continue;
        room -= block->hole_count == threshold ? room_needed(block) : 0;
        block->is_candidate = true;
        count++;
    }
    return count;
}

size_t immix_trapped_bytes(const ImmixBlocks *blocks, unsigned most_live_percent) {
    size_t bytes = 0;
    for (const ImmixBlock *block = blocks->table; block < blocks->table + blocks->count; block++)
        if (is_sparse(block, most_live_percent))
            bytes += (size_t)(block->owned_bytes - block->live_bytes - block->hole_bytes);
    return bytes;
}

size_t immix_choose_all(ImmixBlocks *blocks) {
    size_t count = 0;
    cover(blocks, blocks->pool->top);
    for (char *page = blocks->pool->extent.start; page < blocks->pool->top; page += PAGE_BYTES) {
        ImmixBlock *block = immix_block_of(blocks, page);
        if (page_pool_use(blocks->pool, page) == PAGE_SMALL_OBJECTS && !block->is_candidate) {
            block->is_candidate = true;
            count++;
        }
    }
    return count;
}

/* ---- For a run of pages ---- */

static size_t cost_to_empty(const ImmixBlocks *blocks, size_t index) {
    const ImmixBlock *block = &blocks->table[index];
    size_t cost = block->has_resisted ? range_bytes(blocks->pool->extent) : block->live_bytes;
    for (size_t offset = 0; offset < IMMIX_BLOCK_BYTES; offset += PAGE_BYTES)
        if (page_pool_use(blocks->pool, immix_block_start(blocks, index) + offset) == PAGE_LARGE_OBJECT)
            cost += LARGE_OBJECT_WEIGHT * PAGE_BYTES;
    return cost;
}

/* The first of the `length` adjacent blocks that cost least. */
static size_t find_cheapest(const ImmixBlocks *blocks, size_t length) {
    size_t best = 0, best_cost = SIZE_MAX, cost = 0;
    for (size_t last = 0; last < range_bytes(blocks->pool->extent) / IMMIX_BLOCK_BYTES; last++) {
        cost += cost_to_empty(blocks, last);
        if (last >= length)
            cost -= cost_to_empty(blocks, last - length);
        if (last + 1 >= length && cost <= best_cost) {
            best = last + 1 - length;
            best_cost = cost;
        }
    }
    return best;
}

/* An object belongs to the block in which it starts, which may be one before the run. */
size_t immix_choose_run(ImmixBlocks *blocks, const LargeSpace *large, size_t bytes, Range *run) {
    size_t length = align_up(bytes, IMMIX_BLOCK_BYTES) / IMMIX_BLOCK_BYTES, first = find_cheapest(blocks, length);
    *run = (Range){immix_block_start(blocks, first), immix_block_start(blocks, first + length)};
    for (size_t index = first - (first > 0); index < first + length; index++)
        blocks->table[index].is_candidate = true;
    for (const Work *entry = large->objects.bottom; entry < large->objects.top; entry++)
        if ((char *)entry->object < run->start && entry->address > run->start)
            immix_block_of(blocks, entry->object)->is_candidate = true;
    cover(blocks, run->end);
    page_pool_take_all(blocks->pool, *run, PAGE_SMALL_OBJECTS);
    return length;
}
