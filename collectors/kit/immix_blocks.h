/* immix_blocks.h: where Immix puts small and medium objects (Blackburn and McKinley, 2008).
 *
 * The heap is divided into blocks, and those into lines. A sweep frees each line on which nothing is marked, and a run
 * of free lines is a hole. An allocator bumps through the holes of one recyclable block after another, in address
 * order, and then through free blocks. A medium object, which is one longer than a line, that does not fit the present
 * hole goes to an overflow block, so that it makes nobody skip holes.
 * Free blocks belong to a PagePool. Where a large object lies on some pages of a block, the block is the rest. */
#pragma once

#include "kit/page_pool.h"

#define IMMIX_BLOCK_BYTES (32 * KIB)
#define IMMIX_LINE_BYTES ((size_t)128)
#define IMMIX_BLOCK_LINES (IMMIX_BLOCK_BYTES / IMMIX_LINE_BYTES)
#define IMMIX_MOST_HOLES (IMMIX_BLOCK_LINES / 2)

typedef struct LineSet {
    uint64_t words[IMMIX_BLOCK_LINES / 64];
} LineSet;

typedef struct ImmixBlock {
    LineSet free_lines; /* those that no allocator has taken */
    /* What the last sweep found. All are 0 for a block that was free. */
    uint16_t owned_bytes, live_bytes, hole_bytes;
    uint8_t hole_count;
    bool is_candidate; /* the collection that is under way moves its objects if it can, and puts none in its holes */
    bool has_resisted; /* it was a candidate, and could not be emptied */
} ImmixBlock;

typedef struct ImmixBlocks {
    PagePool *pool;
    ImmixBlock *table;
    uint64_t epoch;
    size_t count;                  /* the blocks that the last sweep covered */
    Mutex lock;                    /* guards the rest, and `free_lines` */
    size_t next_to_recycle;        /* no block before it has a hole to give */
    size_t next_to_search;         /* for a medium object, when no block is free */
    size_t refused_bytes;          /* no hole is this long */
    size_t hole_bytes;             /* of all `free_lines` */
    _Atomic size_t overflow_bytes; /* taken for medium objects since the last sweep */
} ImmixBlocks;

/* One thread's. It starts as zeroed memory. */
typedef struct ImmixAllocator {
    uint64_t epoch; /* the rest is void unless this is the blocks' own */
    Range hole, overflow;
    char *block;
    LineSet free_lines; /* of `block` */
} ImmixAllocator;

ImmixBlocks immix_blocks_create(PagePool *pool);
void immix_blocks_destroy(ImmixBlocks *blocks);

ALWAYS_INLINE ImmixBlock *immix_block_of(const ImmixBlocks *blocks, const void *address) {
    return &blocks->table[(size_t)((const char *)address - blocks->pool->extent.start) / IMMIX_BLOCK_BYTES];
}
static inline char *immix_block_start(const ImmixBlocks *blocks, size_t index) {
    return blocks->pool->extent.start + index * IMMIX_BLOCK_BYTES;
}

/* The bytes of its holes that no allocator has taken. */
size_t immix_block_untaken_bytes(const ImmixBlock *block);

/* Between `least` and `wanted` bytes of the present hole or a later one. Empty if there is none, or if `least` is a
 * medium object's and the hole is too short. */
Range immix_take_hole(ImmixBlocks *blocks, ImmixAllocator *allocator, size_t least, size_t wanted);

/* The same, or else just `least` bytes of the overflow block. */
Range immix_take(ImmixBlocks *blocks, ImmixAllocator *allocator, size_t least, size_t wanted);

/* The unused end of what was taken last. */
void immix_give_back(ImmixAllocator *allocator, Range unused);

/* ---- With the mutators stopped ---- */

/* Makes every allocator forget what it has taken and not used. */
static inline void immix_blocks_revoke(ImmixBlocks *blocks) { blocks->epoch++; }

/* Does that too, and finds the holes on the pool's pages of small objects. */
void immix_blocks_sweep(ImmixBlocks *blocks, const MarkBitmap *marks, Gang *gang);
