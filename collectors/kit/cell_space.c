/* cell_space.c: see cell_space.h. */
#include "kit/cell_space.h"

#include "kit/large_space.h"

#include <midden/host.h>
#include <string.h>

/* ---- The classes ---- */

/* Up to this, each size is a class. Above it, a cell is at least a sixteenth larger than the last. */
#define MOST_EXACT_BYTES 256
#define STEP_SHARE 16

/* A block is as short as it can be, since one survivor keeps all of it, and yet loses only this share to no cell. */
#define BLOCK_WASTE_SHARE 16
#define MOST_BLOCK_BYTES (8 * PAGE_BYTES)

static struct {
    uint8_t by_size[LARGE_OBJECT_BYTES / OBJECT_ALIGNMENT];
    uint32_t cell_bytes[MOST_SIZE_CLASSES], block_bytes[MOST_SIZE_CLASSES];
    unsigned count;
} table;

static size_t block_bytes_for(size_t cell_bytes) {
    size_t best = align_up(cell_bytes, PAGE_BYTES);
    for (size_t bytes = best; bytes <= MOST_BLOCK_BYTES && best % cell_bytes > best / BLOCK_WASTE_SHARE;
         bytes += PAGE_BYTES)
        if (bytes % cell_bytes * best < best % cell_bytes * bytes)
            best = bytes;
    return best;
}

/* Beyond the exact sizes, a cell is made as large as it can be with no fewer in a block. */
static void tabulate_classes(void) {
    for (size_t least = OBJECT_LEAST_BYTES; least < LARGE_OBJECT_BYTES; table.count++) {
        bool is_exact = least <= MOST_EXACT_BYTES;
        size_t cell =
            is_exact ? least : size_min(least + align_up(least / STEP_SHARE, OBJECT_ALIGNMENT), LARGE_OBJECT_BYTES);
        size_t block = block_bytes_for(cell);
        if (!is_exact)
            cell = align_down(block / (block / cell), OBJECT_ALIGNMENT);
        table.cell_bytes[table.count] = (uint32_t)cell;
        table.block_bytes[table.count] = (uint32_t)block;
        for (; least <= cell && least < LARGE_OBJECT_BYTES; least += OBJECT_ALIGNMENT)
            table.by_size[least / OBJECT_ALIGNMENT] = (uint8_t)table.count;
    }
}

static SizeClasses size_classes(void) {
    if (table.count == 0)
        tabulate_classes();
    return (SizeClasses){LARGE_OBJECT_BYTES - OBJECT_ALIGNMENT, table.by_size, table.cell_bytes, table.count};
}

/* ---- Blocks ---- */

/* Of an adopted block, until some class takes it. */
#define CLASSLESS (MOST_SIZE_CLASSES - 1)

/* The entry for a block's first page. All others are zero. */
typedef struct CellBlock {
    uint32_t next_unswept; /* as in CellSupply */
    uint16_t hole_bound;   /* no hole that is still to be swept is larger */
    uint8_t size_class, later_pages;
} CellBlock;

static Range pages_at(const CellSpace *space, size_t first, size_t count) {
    char *start = space->pool->extent.start + first * PAGE_BYTES;
    return (Range){start, start + count * PAGE_BYTES};
}

static Range block_range(const CellSpace *space, size_t page) {
    return pages_at(space, page, 1 + (size_t)space->blocks[page].later_pages);
}

static void open_block(CellSpace *space, Range pages, unsigned size_class) {
    CellBlock *block = &space->blocks[(size_t)(pages.start - space->pool->extent.start) / PAGE_BYTES];
    block->size_class = (uint8_t)size_class;
    block->later_pages = (uint8_t)(range_bytes(pages) / PAGE_BYTES - 1);
}

/* Gives an unswept block to the object's class, if it has room for the object. Requires the lock. */
static bool claim_block(CellSpace *space, size_t page, size_t bytes) {
    CellBlock *block = &space->blocks[page];
    if (block->hole_bound < bytes)
        return false;
    size_t largest = 0;
    for (Range rest = block_range(space, page); rest.start < rest.end && largest < bytes;) {
        Range hole = mark_bitmap_next_hole(space->marks, rest);
        largest = size_max(largest, range_bytes(hole));
        rest.start = hole.end;
    }
    bool has_room = largest >= bytes;
    block->hole_bound = has_room ? 0 : (uint16_t)largest;
    if (has_room)
        block->size_class = (uint8_t)size_class_for(&space->classes, bytes);
    return has_room;
}

static struct CellSupply *supply_for(CellSpace *space, size_t bytes) {
    return &space->supplies[size_class_for(&space->classes, bytes)];
}

static Range take_own_block(CellSpace *space, size_t bytes) {
    struct CellSupply *supply = supply_for(space, bytes);
    Range block = {0};
    if (!supply->next_unswept)
        return block;
    mutex_lock(&space->lock);
    while (!block.start && supply->next_unswept) {
        size_t page = supply->next_unswept - 1;
        atomic_store_explicit(&supply->next_unswept, space->blocks[page].next_unswept, memory_order_relaxed);
        if (claim_block(space, page, bytes))
            block = block_range(space, page);
    }
    mutex_unlock(&space->lock);
    return block;
}

/* From the top down, since classes take their own blocks from the bottom up. */
static Range take_foreign_block(CellSpace *space, size_t bytes, bool must_be_classless) {
    uint32_t *unsearched = &supply_for(space, bytes)->unsearched_pages[must_be_classless];
    Range block = {0};
    mutex_lock(&space->lock);
    while (!block.start && *unsearched > 0) {
        const CellBlock *entry = &space->blocks[--*unsearched];
        bool may_take = entry->hole_bound > 0 && (!must_be_classless || entry->size_class == CLASSLESS);
        if (may_take && claim_block(space, *unsearched, bytes))
            block = block_range(space, *unsearched);
    }
    mutex_unlock(&space->lock);
    return block;
}

/* A block that is too short wastes more, so it is the second choice. */
static Range take_fresh_block(CellSpace *space, unsigned size_class) {
    struct CellSupply *supply = &space->supplies[size_class];
    size_t wanted = table.block_bytes[size_class];
    Range block = supply->takes_scraps ? (Range){0} : page_pool_take(space->pool, PAGE_SMALL_OBJECTS, wanted, wanted);
    if (!block.start) {
        block = page_pool_take(space->pool, PAGE_SMALL_OBJECTS, table.cell_bytes[size_class], wanted);
        if (!block.start)
            return block;
        supply->takes_scraps = true;
    }
    open_block(space, block, size_class);
    return block;
}

/* ---- Cells ---- */

/* How far the sweep of one block has come. */
typedef struct Cursor {
    Range cells; /* found, and not yet taken */
    Range unswept;
} Cursor;

typedef struct CellShard {
    Mutex lock;
    Cursor cursors[MOST_SIZE_CLASSES];
} CellShard;

/* False if the block has no more room for the object. A hole that holds it but no cell, which only objects of another
 * class can leave, is left in `cells` as it is. */
static bool find_cells(const CellSpace *space, Cursor *cursor, size_t bytes, uint32_t cell_bytes) {
    while (range_bytes(cursor->cells) < bytes) {
        if (cursor->unswept.start == cursor->unswept.end)
            return false;
        Range hole = cursor->cells = mark_bitmap_next_hole(space->marks, cursor->unswept);
        if (range_bytes(hole) >= cell_bytes)
            cursor->cells.start += (uint32_t)range_bytes(hole) % cell_bytes;
        cursor->unswept.start = hole.end;
    }
    return true;
}

static Range find_block(CellSpace *space, size_t bytes, BlockSources sources) {
    Range block = take_own_block(space, bytes);
    if (!block.start && space->supplies[CLASSLESS].next_unswept)
        block = take_foreign_block(space, bytes, true);
    if (!block.start && sources & FROM_FREE_PAGES)
        block = take_fresh_block(space, size_class_for(&space->classes, bytes));
    if (!block.start && sources & FROM_OTHER_CLASSES)
        block = take_foreign_block(space, bytes, false);
    return block;
}

static Range take_from(CellSpace *space, size_t thread, size_t bytes, size_t wanted, BlockSources sources) {
    unsigned size_class = size_class_for(&space->classes, bytes);
    CellShard *shard = &space->shards[thread % space->shard_count];
    Cursor *cursor = &shard->cursors[size_class];
    uint32_t cell_bytes = table.cell_bytes[size_class];
    mutex_lock(&shard->lock);
    while (!find_cells(space, cursor, bytes, cell_bytes) && (cursor->unswept = find_block(space, bytes, sources)).start)
        continue;
    Range taken = cursor->cells;
    if (range_bytes(taken) < cell_bytes)
        taken = range_bytes(taken) < bytes ? (Range){0} : (Range){taken.start, taken.start + bytes};
    else if (range_bytes(taken) > wanted)
        taken.end = taken.start + size_max(wanted - wanted % cell_bytes, cell_bytes);
    cursor->cells.start += range_bytes(taken);
    mutex_unlock(&shard->lock);
    return taken;
}

Range cell_space_take(CellSpace *space, size_t thread, size_t bytes, size_t wanted, BlockSources sources) {
    Range taken = take_from(space, thread, bytes, wanted, sources);
    for (size_t i = 1; !taken.start && i < space->shard_count; i++)
        taken = take_from(space, thread + i, bytes, wanted, 0);
    if (range_bytes(taken) > wanted)
        taken.end = taken.start + wanted;
    return taken;
}

/* ---- Beginning a sweep ---- */

/* The blocks are as long as they can be, so that dead neighbours make large holes. */
void cell_space_adopt(CellSpace *space, Range pages) {
    for (; pages.start < pages.end; pages.start += MOST_BLOCK_BYTES)
        open_block(space, (Range){pages.start, address_min(pages.start + MOST_BLOCK_BYTES, pages.end)}, CLASSLESS);
}

typedef struct Review {
    CellSpace *space;
    bool cuts_blocks;
    CellBlock *last_listed[MOST_SIZE_CLASSES];
} Review;

static bool has_marks(const CellSpace *space, size_t first, size_t count) {
    Range pages = pages_at(space, first, count);
    return mark_bitmap_next(space->marks, pages) < pages.end;
}

static void list_block(Review *review, size_t first, size_t count, uint8_t size_class) {
    CellSpace *space = review->space;
    space->blocks[first] = (CellBlock){0, UINT16_MAX, size_class, (uint8_t)(count - 1)};
    if (review->last_listed[size_class])
        review->last_listed[size_class]->next_unswept = (uint32_t)first + 1;
    else
        space->supplies[size_class].next_unswept = (uint32_t)first + 1;
    review->last_listed[size_class] = &space->blocks[first];
    page_pool_poison_unmarked(space->pool, space->marks, pages_at(space, first, count));
}

/* Returns the page after the block. */
static size_t review_block(Review *review, size_t first) {
    CellSpace *space = review->space;
    CellBlock block = space->blocks[first];
    space->blocks[first] = (CellBlock){0};
    size_t end = first + 1 + block.later_pages;
    for (size_t count; first < end; first += count) {
        count = review->cuts_blocks ? 1 : end - first;
        bool is_live = has_marks(space, first, count);
        while (first + count < end && has_marks(space, first + count, 1) == is_live)
            count++;
        if (is_live)
            list_block(review, first, count, block.size_class);
        else
            page_pool_release(space->pool, pages_at(space, first, count));
    }
    return end;
}

void cell_space_begin_sweep(CellSpace *space, bool cuts_blocks) {
    size_t page_count = size_min(range_bytes(page_pool_span(space->pool)), space->pool->max_bytes) / PAGE_BYTES;
    for (unsigned i = 0; i < space->shard_count; i++)
        memset(space->shards[i].cursors, 0, sizeof space->shards[i].cursors);
    for (unsigned i = 0; i < MOST_SIZE_CLASSES; i++)
        space->supplies[i] = (struct CellSupply){.unsearched_pages = {(uint32_t)page_count, (uint32_t)page_count}};
    Review review = {space, cuts_blocks};
    for (size_t page = 0; page < page_count;)
        page = space->pool->uses[page] == PAGE_SMALL_OBJECTS ? review_block(&review, page) : page + 1;
    page_pool_finish_releasing(space->pool);
}

/* ---- Setting up ---- */

CellSpace cell_space_create(PagePool *pool, const MarkBitmap *marks) {
    unsigned shard_count = host_processor_count();
    return (CellSpace){pool,
                       marks,
                       size_classes(),
                       native_allocate(MEMORY_COLLECTOR, pool->max_bytes / PAGE_BYTES * sizeof(CellBlock)),
                       native_allocate(MEMORY_COLLECTOR, shard_count * sizeof(CellShard)),
                       shard_count};
}

void cell_space_destroy(CellSpace *space) {
    native_free(space->blocks);
    native_free(space->shards);
}
