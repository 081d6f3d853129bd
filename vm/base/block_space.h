/* block_space.h: an allocator for a reserved range of addresses, which it commits as it goes. Thread-safe. */
#pragma once

#include <midden/platform.h>

/* What lies before each block's contents. */
#define BLOCK_TAG_BYTES 8

/* There is a free list for each of eight steps between one power of two and the next. */
#define BLOCK_STEP_BITS 3
#define BLOCK_LIST_COUNT (32 << BLOCK_STEP_BITS)

typedef struct BlockSpace {
    Mutex lock;
    Range all; /* under 2 GB */
    char *top, *highest_top;
    uint32_t last_bytes; /* of the block that ends at `top` */
    struct Block *free_lists[BLOCK_LIST_COUNT];
} BlockSpace;

void block_space_start(BlockSpace *space, Range all);

/* Not zeroed. NULL if there is no room. Blocks lie side by side, so if all their sizes with their tags are multiples of
 * a number, they are all aligned alike to it. */
void *block_space_allocate(BlockSpace *space, size_t bytes);
/* Zeroes the first BLOCK_CLEARED_BYTES. */
#define BLOCK_CLEARED_BYTES 48
void block_space_free(BlockSpace *space, void *memory);

/* Gives the pages of large free blocks back to the system. */
void block_space_trim(BlockSpace *space);
