/* class_space.c: see class_space.h. Segregated fits with boundary tags (Knuth, 1968).
 * Invariant: blocks lie side by side up to `top`, and no free block is next to another, or to `top`. */
#include "vm/object/class_space.h"

#include <midden/object.h>
#include <midden/platform.h>
#include <string.h>
#include <sys/mman.h>

/* It ends at 1 GB, which leaves a heap of 31 GB room for narrow references. */
#define CLASS_SPACE_BYTES (768 * MIB)
/* Under `ulimit -v`, it takes no more than this share of the addresses that are left. */
#define SHARE_OF_ADDRESSES 16

/* The pages of a smaller free block are likely to be needed again soon. */
#define LEAST_RELEASED_BYTES MIB

/* There is a free list for each of eight steps between one power of two and the next. */
#define STEP_BITS 3
#define LIST_COUNT (32 << STEP_BITS)

typedef struct Block {
    uint32_t bytes;            /* the tags included */
    uint32_t below_bytes : 31; /* of the block before it; 0 in the first */
    bool is_free : 1;
    /* The rest is the user's until the block is freed. Then a stale header finds a Shape that is plainly none. */
    Shape contents;
    struct Block *next, *previous;
} Block;

static struct {
    Mutex lock;
    Range all;
    char *top, *highest_top;
    uint32_t last_bytes; /* of the block that ends at `top` */
    Block *free_lists[LIST_COUNT];
} space;

void class_space_reserve(void) {
    size_t bytes = size_min(CLASS_SPACE_BYTES, address_space_room() / SHARE_OF_ADDRESSES);
    space.all = address_space_reserve_uncommitted(bytes, SHAPE_ADDRESS_LIMIT);
    space.top = space.highest_top = space.all.start;
}

Range class_space(void) { return (Range){space.all.start, space.highest_top}; }

static Block *block_at(const Block *from, ptrdiff_t distance) { return (Block *)((char *)from + distance); }

static void resize(Block *block, size_t bytes) {
    block->bytes = bytes;
    if ((char *)block + bytes == space.top)
        space.last_bytes = bytes;
    else
        block_at(block, block->bytes)->below_bytes = bytes;
}

/* ---- The free lists ---- */

static Block **list_for(size_t bytes) {
    unsigned power = 63 - __builtin_clzll(bytes);
    return &space.free_lists[((power - 1) << STEP_BITS) + (bytes >> (power - STEP_BITS))];
}

static void add_to_list(Block *block) {
    Block **list = list_for(block->bytes);
    block->is_free = true;
    block->next = *list;
    block->previous = NULL;
    if (block->next)
        block->next->previous = block;
    *list = block;
}

static void take_from_list(Block *block) {
    block->is_free = false;
    *(block->previous ? &block->previous->next : list_for(block->bytes)) = block->next;
    if (block->next)
        block->next->previous = block->previous;
}

/* ---- Allocating and freeing ---- */

static Block *reuse(size_t bytes) {
    Block **list = list_for(bytes);
    while (list < space.free_lists + LIST_COUNT && (!*list || (*list)->bytes < bytes))
        list++;
    if (list == space.free_lists + LIST_COUNT)
        return NULL;
    Block *block = *list;
    take_from_list(block);
    size_t spare_bytes = block->bytes - bytes;
    if (spare_bytes >= sizeof(Block)) {
        resize(block, bytes);
        resize(block_at(block, block->bytes), spare_bytes);
        add_to_list(block_at(block, block->bytes));
    }
    return block;
}

static Block *extend(size_t bytes) {
    if (bytes > (size_t)(space.all.end - space.top) || !address_space_try_commit((Range){space.top, space.top + bytes}))
        return NULL;
    Block *block = (Block *)space.top;
    space.top += bytes;
    space.highest_top = address_max(space.highest_top, space.top);
    block->below_bytes = space.last_bytes;
    block->is_free = false;
    resize(block, bytes);
    return block;
}

void *class_space_allocate(size_t bytes) {
    size_t block_bytes = size_max(offsetof(Block, contents) + align_up(bytes, _Alignof(Block)), sizeof(Block));
    mutex_lock(&space.lock);
    Block *block = block_bytes > CLASS_SPACE_BYTES ? NULL : reuse(block_bytes) ?: extend(block_bytes);
    mutex_unlock(&space.lock);
    return block ? memset((char *)block + offsetof(Block, contents), 0, bytes) : NULL;
}

void class_space_free(void *memory) {
    Block *block = CONTAINER_OF(memory, Block, contents);
    block->contents = (Shape){0};
    mutex_lock(&space.lock);
    size_t bytes = block->bytes;
    Block *above = block_at(block, block->bytes), *below = block_at(block, -(ptrdiff_t)block->below_bytes);
    if ((char *)above < space.top && above->is_free) {
        take_from_list(above);
        bytes += above->bytes;
    }
    if (below != block && below->is_free) {
        take_from_list(below);
        bytes += below->bytes;
        block = below;
    }
    if ((char *)block + bytes == space.top) {
        space.top = (char *)block;
        space.last_bytes = block->below_bytes;
    } else {
        resize(block, bytes);
        add_to_list(block);
    }
    mutex_unlock(&space.lock);
}

static void release_pages(Range range) {
    size_t page_bytes = system_page_bytes();
    uintptr_t start = align_up((uintptr_t)range.start, page_bytes), end = align_down((uintptr_t)range.end, page_bytes);
    if (range_bytes(range) >= LEAST_RELEASED_BYTES)
        madvise((char *)start, end - start, MADV_DONTNEED);
}

void class_space_trim(void) {
    mutex_lock(&space.lock);
    for (Block **list = list_for(LEAST_RELEASED_BYTES); list < space.free_lists + LIST_COUNT; list++)
        for (Block *block = *list; block; block = block->next)
            release_pages((Range){(char *)(block + 1), (char *)block + block->bytes});
    release_pages((Range){space.top, space.highest_top});
    mutex_unlock(&space.lock);
}
