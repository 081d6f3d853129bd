/* block_space.c: see block_space.h. Segregated fits with boundary tags (Knuth, 1968).
 * Invariant: blocks lie side by side up to `top`, and no free block is next to another, or to `top`. */
#include "vm/base/block_space.h"

#include <string.h>
#include <sys/mman.h>

/* The pages of a smaller free block are likely to be needed again soon. */
#define LEAST_RELEASED_BYTES MIB

typedef struct Block {
    uint32_t bytes;            /* the tags included */
    uint32_t below_bytes : 31; /* of the block before it; 0 in the first */
    bool is_free : 1;
    /* The rest is the user's until the block is freed. */
    char contents[BLOCK_CLEARED_BYTES];
    struct Block *next, *previous;
} Block;

_Static_assert(offsetof(Block, contents) == BLOCK_TAG_BYTES, "as the header says");

void block_space_start(BlockSpace *space, Range all) {
    space->all = all;
    space->top = space->highest_top = all.start;
}

static Block *block_at(const Block *from, ptrdiff_t distance) { return (Block *)((char *)from + distance); }

static void resize(BlockSpace *space, Block *block, size_t bytes) {
    block->bytes = bytes;
    if ((char *)block + bytes == space->top)
        space->last_bytes = bytes;
    else
        block_at(block, block->bytes)->below_bytes = bytes;
}

/* ---- The free lists ---- */

static Block **list_for(BlockSpace *space, size_t bytes) {
    unsigned power = 63 - __builtin_clzll(bytes);
    return &space->free_lists[((power - 1) << BLOCK_STEP_BITS) + (bytes >> (power - BLOCK_STEP_BITS))];
}

static void add_to_list(BlockSpace *space, Block *block) {
    Block **list = list_for(space, block->bytes);
    block->is_free = true;
    block->next = *list;
    block->previous = NULL;
    if (block->next)
        block->next->previous = block;
    *list = block;
}

static void take_from_list(BlockSpace *space, Block *block) {
    block->is_free = false;
    *(block->previous ? &block->previous->next : list_for(space, block->bytes)) = block->next;
    if (block->next)
        block->next->previous = block->previous;
}

/* ---- Allocating and freeing ---- */

static Block *reuse(BlockSpace *space, size_t bytes) {
    Block **list = list_for(space, bytes);
    while (list < space->free_lists + BLOCK_LIST_COUNT && (!*list || (*list)->bytes < bytes))
        list++;
    if (list == space->free_lists + BLOCK_LIST_COUNT)
        return NULL;
    Block *block = *list;
    take_from_list(space, block);
    size_t spare_bytes = block->bytes - bytes;
    if (spare_bytes >= sizeof(Block)) {
        resize(space, block, bytes);
        resize(space, block_at(block, block->bytes), spare_bytes);
        add_to_list(space, block_at(block, block->bytes));
    }
    return block;
}

static Block *extend(BlockSpace *space, size_t bytes) {
    if (bytes > (size_t)(space->all.end - space->top) ||
        !address_space_try_commit((Range){space->top, space->top + bytes}))
        return NULL;
    Block *block = (Block *)space->top;
    space->top += bytes;
    space->highest_top = address_max(space->highest_top, space->top);
    block->below_bytes = space->last_bytes;
    block->is_free = false;
    resize(space, block, bytes);
    return block;
}

void *block_space_allocate(BlockSpace *space, size_t bytes) {
    size_t block_bytes = size_max(BLOCK_TAG_BYTES + align_up(bytes, _Alignof(Block)), sizeof(Block));
    mutex_lock(&space->lock);
    Block *block = block_bytes > range_bytes(space->all) ? NULL : reuse(space, block_bytes) ?: extend(space, block_bytes);
    mutex_unlock(&space->lock);
    return block ? (char *)block + BLOCK_TAG_BYTES : NULL;
}

void block_space_free(BlockSpace *space, void *memory) {
    Block *block = CONTAINER_OF(memory, Block, contents);
    memset(block->contents, 0, sizeof block->contents);
    mutex_lock(&space->lock);
    size_t bytes = block->bytes;
    Block *above = block_at(block, block->bytes), *below = block_at(block, -(ptrdiff_t)block->below_bytes);
    if ((char *)above < space->top && above->is_free) {
        take_from_list(space, above);
        bytes += above->bytes;
    }
    if (below != block && below->is_free) {
        take_from_list(space, below);
        bytes += below->bytes;
        block = below;
    }
    if ((char *)block + bytes == space->top) {
        space->top = (char *)block;
        space->last_bytes = block->below_bytes;
    } else {
        resize(space, block, bytes);
        add_to_list(space, block);
    }
    mutex_unlock(&space->lock);
}

static void release_pages(Range range) {
    size_t page_bytes = system_page_bytes();
    uintptr_t start = align_up((uintptr_t)range.start, page_bytes), end = align_down((uintptr_t)range.end, page_bytes);
    if (range_bytes(range) >= LEAST_RELEASED_BYTES)
        madvise((char *)start, end - start, MADV_DONTNEED);
}

void block_space_trim(BlockSpace *space) {
    mutex_lock(&space->lock);
    for (Block **list = list_for(space, LEAST_RELEASED_BYTES); list < space->free_lists + BLOCK_LIST_COUNT; list++)
        for (Block *block = *list; block; block = block->next)
            release_pages((Range){(char *)(block + 1), (char *)block + block->bytes});
    release_pages((Range){space->top, space->highest_top});
    mutex_unlock(&space->lock);
}
