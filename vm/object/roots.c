/* roots.c: see roots.h. */
#include "vm/object/roots.h"

#include "vm/base/native_memory.h"

#define BLOCK_BYTES KIB
#define BLOCK_CELLS 116

/* A bit for each cell of a block. */
typedef unsigned __int128 CellSet;
#define ALL_CELLS (((CellSet)1 << BLOCK_CELLS) - 1)

/* Aligned to BLOCK_BYTES, so that a cell leads to its block. */
typedef struct RootBlock {
    CellSet used; /* the others hold NULL */
    struct RootBlock *older, *next_with_room;
    RootTable *table;
    _Atomic uint64_t deferral; /* the last that it has caught up with */
    Mutex lock;                /* held while it does so */
    Root cells[BLOCK_CELLS];
} RootBlock;

_Static_assert(sizeof(RootBlock) <= BLOCK_BYTES, "blocks do not overlap");

RootTable strong_roots, weak_roots, interned_roots, class_roots, lasting_handles;
atomic_bool roots_are_deferred;

static RootBlock *block_of(const Root *root) { return (RootBlock *)align_down((uintptr_t)root, BLOCK_BYTES); }

static unsigned first_cell(CellSet cells) {
    return (uint64_t)cells ? __builtin_ctzll((uint64_t)cells) : 64 + __builtin_ctzll((uint64_t)(cells >> 64));
}

static void offer_room(RootTable *table, RootBlock *block) {
    block->next_with_room = table->first_with_room;
    table->first_with_room = block;
}

static void add_block(RootTable *table) {
    RootBlock *block = native_allocate_aligned(MEMORY_RUNTIME, BLOCK_BYTES);
    *block = (RootBlock){.older = table->newest, .table = table, .deferral = table->deferral};
    table->newest = block;
    table->block_count++;
    table->empty_block_count++;
    offer_room(table, block);
}

Root *root_table_add(RootTable *table, Object *object) {
    mutex_lock(&table->lock);
    if (!table->first_with_room)
        add_block(table);
    RootBlock *block = table->first_with_room;
    unsigned cell = first_cell(~block->used);
    table->empty_block_count -= !block->used;
    block->used |= (CellSet)1 << cell;
    if (block->used == ALL_CELLS)
        table->first_with_room = block->next_with_room;
    mutex_unlock(&table->lock);
    root_store(&block->cells[cell], object);
    return &block->cells[cell];
}

void root_remove(Root *root) {
    RootBlock *block = block_of(root);
    RootTable *table = block->table;
    root_store(root, NULL);
    mutex_lock(&table->lock);
    if (block->used == ALL_CELLS)
        offer_room(table, block);
    block->used &= ~((CellSet)1 << (root - block->cells));
    table->empty_block_count += !block->used;
    mutex_unlock(&table->lock);
}

bool root_table_holds(RootTable *table, const Root *root) {
    mutex_lock(&table->lock);
    const RootBlock *block = table->newest;
    while (block && block != block_of(root))
        block = block->older;
    mutex_unlock(&table->lock);
    return block != NULL;
}

/* ---- Visiting ---- */

/* Requires the table's lock. Waits until half of the blocks are empty, so that each one freed pays for two steps. */
static void free_empty_blocks(RootTable *table) {
    if (table->empty_block_count <= table->block_count / 2)
        return;
    table->first_with_room = NULL;
    for (RootBlock **place = &table->newest, *block; (block = *place);) {
        if (!block->used) {
            *place = block->older;
            native_free(block);
            continue;
        }
        if (block->used != ALL_CELLS)
            offer_room(table, block);
        place = &block->older;
    }
    table->block_count -= table->empty_block_count;
    table->empty_block_count = 0;
}

static void begin_visit(RootTable *table) {
    mutex_lock(&table->lock);
    free_empty_blocks(table);
    mutex_unlock(&table->lock);
    table->nulls_so_far = 0;
}

/* Returns how many of the cells hold NULL. */
static size_t visit_cells(RootBlock *block, CellSet cells, RootBatch *batch) {
    size_t null_count = 0;
    for (; cells; cells &= cells - 1) {
        Object **held = &block->cells[first_cell(cells)].held;
        null_count += !*held;
        root_batch_add(batch, held);
    }
    return null_count;
}

void root_table_visit(RootTable *table, RootBatch *batch) {
    begin_visit(table);
    size_t null_count = 0;
    for (RootBlock *block = table->newest; block; block = block->older)
        null_count += visit_cells(block, block->used, batch);
    table->null_count = null_count;
}

void root_table_defer(RootTable *table, RootVisitor *visitor) {
    if (!visitor)
        return;
    begin_visit(table);
    table->deferral++;
    table->visitor = visitor;
    table->unvisited = table->newest;
    roots_are_deferred = true;
}

static NEVER_INLINE void catch_up(RootBlock *block) {
    RootTable *table = block->table;
    mutex_lock(&table->lock);
    CellSet used = block->used; /* a cell that is added meanwhile holds NULL until the block has caught up */
    mutex_unlock(&table->lock);
    mutex_lock(&block->lock);
    if (block->deferral != table->deferral) {
        RootBatch batch;
        batch.visitor = table->visitor;
        batch.count = 0;
        table->nulls_so_far += visit_cells(block, used, &batch);
        root_batch_flush(&batch);
        block->deferral = table->deferral;
    }
    mutex_unlock(&block->lock);
}

void root_catch_up(Root *root) {
    RootBlock *block = block_of(root);
    if (block->deferral != block->table->deferral)
        catch_up(block);
}

bool root_table_catch_up_next(RootTable *table) {
    RootBlock *block = table->unvisited;
    if (!block)
        return false;
    table->unvisited = block->older;
    catch_up(block);
    if (!table->unvisited)
        table->null_count = table->nulls_so_far;
    return true;
}
