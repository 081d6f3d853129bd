/* cell_space.h: segregated fits. A block is a few pages that are divided into cells of one size class, and an object
 * takes the smallest cell that holds it. So the memory of a dead object is always a fit for the next of its size.
 *
 * A block is swept when its class next needs cells. The sweep reads only the mark bitmap, and cuts each hole into cells
 * from its end. That gives the same cells each time, and it also lets a block change class while it still has objects:
 * the new cells then lie around them.
 * Invariant: a block is swept at most once between two collections, so a new object needs no mark. */
#pragma once

#include "kit/page_pool.h"

#define MOST_SIZE_CLASSES 96 /* enough for steps of a sixteenth */

typedef struct CellSpace {
    PagePool *pool;
    const MarkBitmap *marks;
    SizeClasses classes;      /* for every size below LARGE_OBJECT_BYTES */
    struct CellBlock *blocks; /* by page */
    struct CellShard *shards; /* the blocks that are being swept: one of each class for each processor */
    unsigned shard_count;
    Mutex lock; /* guards the unswept blocks */
    struct CellSupply {
        _Atomic uint32_t next_unswept; /* the first page of the next block in this class's list, plus one; or 0 */
        uint32_t unsearched_pages[2];  /* where its searches resume: for any block, and for one with no class */
        _Atomic bool takes_scraps;     /* the pool has had no run of pages for a whole block */
    } supplies[MOST_SIZE_CLASSES];
} CellSpace;

/* It has no blocks yet. */
CellSpace cell_space_create(PagePool *pool, const MarkBitmap *marks);
void cell_space_destroy(CellSpace *space);

/* Where a class may get a block when all of its own are full. The first is preferred. */
typedef enum BlockSources { FROM_FREE_PAGES = 1 << 0, FROM_OTHER_CLASSES = 1 << 1 } BlockSources;

/* For any thread: adjacent free cells for objects of this size, or an empty range. The range is cut off at `wanted`,
 * and may be just the object's size where no cell fits. `thread` is any number that tends to differ between threads. */
Range cell_space_take(CellSpace *space, size_t thread, size_t bytes, size_t wanted, BlockSources sources);

/* With the mutators stopped: makes blocks of pages that already have objects of any sizes. A sweep must begin next. */
void cell_space_adopt(CellSpace *space, Range pages);

/* With the mutators stopped, and every live object marked: returns the empty blocks to the pool, and lists the rest for
 * sweeping. If it `cuts_blocks`, it also returns the empty pages of the rest. */
void cell_space_begin_sweep(CellSpace *space, bool cuts_blocks);
