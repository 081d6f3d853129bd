/* immix_blocks.c: see immix_blocks.h. */
#include "kit/immix_blocks.h"

#include "kit/bit_run.h"

#include <string.h>

ImmixBlocks immix_blocks_create(PagePool *pool) {
    pool->block_bytes = IMMIX_BLOCK_BYTES;
    size_t most = range_bytes(pool->extent) / IMMIX_BLOCK_BYTES;
    return (ImmixBlocks){pool, native_allocate(MEMORY_COLLECTOR, most * sizeof(ImmixBlock))};
}

void immix_blocks_destroy(ImmixBlocks *blocks) { native_free(blocks->table); }

COUNTS_BITS size_t immix_block_untaken_bytes(const ImmixBlock *block) {
    size_t lines = 0;
    for (size_t i = 0; i < COUNT_OF(block->free_lines.words); i++)
        lines += (size_t)__builtin_popcountll(block->free_lines.words[i]);
    return lines * IMMIX_LINE_BYTES;
}

/* ---- Allocation ---- */

/* Removes the first hole of at least `least` bytes from a block's free lines, or returns an empty range. */
static Range remove_hole(LineSet *lines, char *block, size_t least) {
    for (size_t first, end = 0;
         (first = bit_run_find(lines->words, end, IMMIX_BLOCK_LINES, true)) < IMMIX_BLOCK_LINES;) {
        end = bit_run_find(lines->words, first, IMMIX_BLOCK_LINES, false);
        if ((end - first) * IMMIX_LINE_BYTES >= least) {
            bit_run_fill(lines->words, first, end, false);
            return (Range){block + first * IMMIX_LINE_BYTES, block + end * IMMIX_LINE_BYTES};
        }
    }
    return (Range){0};
}

/* Gives the allocator all the holes of the next recyclable block. False if there is none. */
static bool recycle_block(ImmixBlocks *blocks, ImmixAllocator *allocator) {
    size_t found_bytes = 0;
    mutex_lock(&blocks->lock);
    for (; !found_bytes && blocks->next_to_recycle < blocks->count; blocks->next_to_recycle++) {
        ImmixBlock *block = &blocks->table[blocks->next_to_recycle];
        if (block->is_candidate || !(found_bytes = immix_block_untaken_bytes(block)))
            continue;
        allocator->block = immix_block_start(blocks, blocks->next_to_recycle);
        allocator->free_lines = block->free_lines;
        block->free_lines = (LineSet){0};
    }
    blocks->hole_bytes -= found_bytes;
    mutex_unlock(&blocks->lock);
    return found_bytes > 0;
}

static Range take_free_block(ImmixBlocks *blocks, size_t least) {
    return page_pool_take(blocks->pool, PAGE_SMALL_OBJECTS, least, IMMIX_BLOCK_BYTES);
}

static Range next_hole(ImmixBlocks *blocks, ImmixAllocator *allocator) {
    do {
        Range hole = remove_hole(&allocator->free_lines, allocator->block, IMMIX_LINE_BYTES);
        if (hole.start)
            return hole;
    } while (recycle_block(blocks, allocator));
    return take_free_block(blocks, IMMIX_LINE_BYTES);
}

/* Takes one hole out of its block, and leaves the shorter ones for small objects. */
static Range search_for_hole(ImmixBlocks *blocks, size_t least) {
    Range hole = {0};
    least = align_up(least, IMMIX_LINE_BYTES);
    mutex_lock(&blocks->lock);
    size_t first = blocks->next_to_recycle, left = least < blocks->refused_bytes ? blocks->count - first : 0;
    for (size_t index = blocks->next_to_search; !hole.start && left > 0; index++, left--) {
        if (index < first || index >= blocks->count)
            index = first;
        ImmixBlock *block = &blocks->table[index];
        if (!block->is_candidate && block->hole_bytes >= least)
            hole = remove_hole(&block->free_lines, immix_block_start(blocks, index), least);
        blocks->next_to_search = index;
    }
    if (!hole.start)
        blocks->refused_bytes = size_min(blocks->refused_bytes, least);
    blocks->hole_bytes -= range_bytes(hole);
    mutex_unlock(&blocks->lock);
    return hole;
}

static Range carve(Range *range, size_t least, size_t wanted) {
    size_t bytes = size_min(range_bytes(*range), wanted);
    if (bytes < least)
        return (Range){0};
    range->start += bytes;
    return (Range){range->start - bytes, range->start};
}

Range immix_take_hole(ImmixBlocks *blocks, ImmixAllocator *allocator, size_t least, size_t wanted) {
    if (allocator->epoch != blocks->epoch)
        *allocator = (ImmixAllocator){blocks->epoch};
    if (range_bytes(allocator->hole) < size_min(least, IMMIX_LINE_BYTES)) {
        Range hole = next_hole(blocks, allocator);
        if (hole.start)
            allocator->hole = hole;
    }
    return carve(&allocator->hole, least, wanted);
}

Range immix_take(ImmixBlocks *blocks, ImmixAllocator *allocator, size_t least, size_t wanted) {
    Range taken = immix_take_hole(blocks, allocator, least, wanted);
    if (taken.start)
        return taken;
    if (range_bytes(allocator->overflow) < least) {
        Range next = take_free_block(blocks, least);
        if (!next.start)
            next = remove_hole(&allocator->free_lines, allocator->block, least);
        if (!next.start && !(next = search_for_hole(blocks, least)).start)
            return next;
        allocator->overflow = next;
        blocks->overflow_bytes += range_bytes(next);
    }
    return carve(&allocator->overflow, least, least);
}

void immix_give_back(ImmixAllocator *allocator, Range unused) {
    if (unused.end == allocator->hole.start)
        allocator->hole.start = unused.start;
    else if (unused.end == allocator->overflow.start)
        allocator->overflow.start = unused.start;
}

/* ---- Sweeping. The marker sets a bit for every live word, so a line is marked if any of its bits is. ---- */

#define LINES_PER_WORD (BLOCK_BYTES / IMMIX_LINE_BYTES)
#define BITS_PER_LINE (IMMIX_LINE_BYTES / OBJECT_ALIGNMENT)

ALWAYS_INLINE uint64_t unmarked_lines(uint64_t marks) {
    uint64_t lines = 0;
    for (size_t line = 0; line < LINES_PER_WORD; line++)
        lines |= (uint64_t)(marks >> line * BITS_PER_LINE << (64 - BITS_PER_LINE) == 0) << line;
    return lines;
}

ALWAYS_INLINE ImmixBlock sweep_block(const PagePool *pool, const MarkBitmap *marks, const char *start) {
    ImmixBlock block = {0};
    for (const char *page = start; page < start + IMMIX_BLOCK_BYTES; page += PAGE_BYTES) {
        if (page_pool_use(pool, page) != PAGE_SMALL_OBJECTS)
            continue;
        block.owned_bytes += PAGE_BYTES;
        for (const char *address = page; address < page + PAGE_BYTES; address += BLOCK_BYTES) {
            size_t line = (size_t)(address - start) / IMMIX_LINE_BYTES;
            block.live_bytes += (uint16_t)mark_bitmap_block_bytes(marks, address);
            block.free_lines.words[line / 64] |= unmarked_lines(mark_bitmap_bits(marks, address)) << line % 64;
        }
    }
    uint64_t carry = 0;
    for (size_t i = 0; i < COUNT_OF(block.free_lines.words); i++) {
        uint64_t lines = block.free_lines.words[i];
        block.hole_count += (uint8_t)__builtin_popcountll(lines & ~(lines << 1 | carry));
        block.hole_bytes += (uint16_t)((size_t)__builtin_popcountll(lines) * IMMIX_LINE_BYTES);
        carry = lines >> 63;
    }
    return block;
}

/* Sweeping less than this takes no longer than waking a worker. */
#define LEAST_SHARED_SWEEP_BYTES (8 * MIB)

typedef struct Sweep {
    Job job;
    const ImmixBlocks *blocks;
    const MarkBitmap *marks;
    Stripes stripes;
    _Atomic size_t hole_bytes, recyclable_count;
} Sweep;

static COUNTS_BITS void sweep_stripe(Job *job, unsigned worker, size_t task) {
    Sweep *sweep = CONTAINER_OF(job, Sweep, job);
    Range stripe = stripes_at(&sweep->stripes, task);
    size_t hole_bytes = 0, recyclable_count = 0;
    for (char *start = stripe.start; start < stripe.end; start += IMMIX_BLOCK_BYTES) {
        ImmixBlock *block = immix_block_of(sweep->blocks, start);
        bool was_candidate = block->is_candidate;
        *block = sweep_block(sweep->blocks->pool, sweep->marks, start);
        block->has_resisted = was_candidate && block->live_bytes > 0;
        hole_bytes += block->hole_bytes;
        recyclable_count += block->hole_count > 0;
    }
    sweep->hole_bytes += hole_bytes;
    sweep->recyclable_count += recyclable_count;
}

void immix_blocks_sweep(ImmixBlocks *blocks, const MarkBitmap *marks, Gang *gang) {
    static Metric recyclable_blocks = {"recyclable_blocks", "blocks", METRIC_GAUGE};
    static Metric overflow_bytes = {"overflow_bytes", "bytes", METRIC_COUNTER};
    host_phase_begin("Sweep Lines");
    Range span = page_pool_span(blocks->pool);
    if (range_bytes(span) < LEAST_SHARED_SWEEP_BYTES)
        gang = NO_GANG;
    Stripes stripes = stripes_divide(span, gang);
    Sweep sweep = {{.task_count = stripes.count, .do_task = sweep_stripe}, blocks, marks, stripes};
    gang_run(gang, &sweep.job);

    size_t count = align_up(range_bytes(span), IMMIX_BLOCK_BYTES) / IMMIX_BLOCK_BYTES;
    if (count < blocks->count)
        memset(&blocks->table[count], 0, (blocks->count - count) * sizeof(ImmixBlock));
    immix_blocks_revoke(blocks);
    blocks->count = count;
    blocks->next_to_recycle = blocks->next_to_search = 0;
    blocks->refused_bytes = SIZE_MAX;
    blocks->hole_bytes = sweep.hole_bytes;
    host_measure(&recyclable_blocks, sweep.recyclable_count);
    host_measure(&overflow_bytes, atomic_exchange(&blocks->overflow_bytes, 0));
    host_phase_end();
}
