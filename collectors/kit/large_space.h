/* large_space.h: large objects, each on pages of its own. No small survivor can keep a part of their memory from
 * being used again. */
#pragma once

#include "kit/page_pool.h"
#include "kit/work_list.h"

/* From this size, rounding up to pages wastes under a fifth. */
#define LARGE_OBJECT_BYTES (4 * PAGE_BYTES)

/* Starts as zeroed memory, but for `pool`. */
typedef struct LargeSpace {
    PagePool *pool;
    Mutex lock;
    WorkStack objects; /* each with the end of its pages */
} LargeSpace;

void large_space_destroy(LargeSpace *space);

/* For any thread. NULL if the pool has no such run of pages. */
char *large_space_allocate(LargeSpace *space, size_t bytes);

/* For an object whose pages the pool already counts as a large object's. */
void large_space_add(LargeSpace *space, Range pages);

/* Releases and unmarks the pages of each unmarked object. Marks the others to the end of their last page, so that no
 * sweep of small objects takes that for a hole. Requires stopped mutators. */
void large_space_sweep(LargeSpace *space, MarkBitmap *marks);
