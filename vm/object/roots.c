/* roots.c: see roots.h. */
#include "vm/object/roots.h"

#define BLOCK_BYTES KIB
#define BLOCK_CELLS 118
#define BLOCKS_AT_ONCE 8

/* Aligned to BLOCK_BYTES, so that a cell leads to its block. It is never freed. */
typedef struct RootBlock {
    struct RootBlock *older;
    RootTable *table;
    _Atomic uint64_t deferral; /* the last that it has caught up with */
    Mutex lock;                /* held while it does so */
    Root cells[BLOCK_CELLS];
} RootBlock;

_Static_assert(sizeof(RootBlock) <= BLOCK_BYTES, "blocks do not overlap");

RootTable strong_roots, weak_roots, class_roots, lasting_handles;
atomic_bool roots_are_deferred;

static RootBlock *block_of(const Root *root) { return (RootBlock *)align_down((uintptr_t)root, BLOCK_BYTES); }

static void add_blocks(RootTable *table) {
    char *memory = native_allocate(MEMORY_RUNTIME, (BLOCKS_AT_ONCE + 1) * BLOCK_BYTES);
    for (size_t i = BLOCKS_AT_ONCE; i--;) {
        RootBlock *block = (RootBlock *)(align_up((uintptr_t)memory, BLOCK_BYTES) + i * BLOCK_BYTES);
        *block = (RootBlock){.older = table->newest, .table = table, .deferral = table->deferral};
        table->newest = block;
        for (size_t cell = BLOCK_CELLS; cell--;)
            VECTOR_PUSH(&table->free_cells, &block->cells[cell]);
    }
}

Root *root_table_add(RootTable *table, Object *object) {
    mutex_lock(&table->lock);
    if (!table->free_cells.count)
        add_blocks(table);
    Root *root = table->free_cells.items[--table->free_cells.count];
    mutex_unlock(&table->lock);
    root_store(root, object);
    return root;
}

void root_table_remove(RootTable *table, Root *root) {
    root_store(root, NULL);
    mutex_lock(&table->lock);
    VECTOR_PUSH(&table->free_cells, root);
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

static void visit_block(RootBlock *block, RootBatch *batch) {
    for (size_t i = 0; i < BLOCK_CELLS; i++)
        root_batch_add(batch, &block->cells[i].held);
}

void root_table_visit(RootTable *table, RootBatch *batch) {
    for (RootBlock *block = table->newest; block; block = block->older)
        visit_block(block, batch);
}

void root_table_defer(RootTable *table, RootVisitor *visitor) {
    if (!visitor)
        return;
    table->deferral++;
    table->visitor = visitor;
    table->unvisited = table->newest;
    roots_are_deferred = true;
}

static NEVER_INLINE void catch_up(RootBlock *block) {
    const RootTable *table = block->table;
    mutex_lock(&block->lock);
    if (block->deferral != table->deferral) {
        RootBatch batch;
        batch.visitor = table->visitor;
        batch.count = 0;
        visit_block(block, &batch);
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
    return true;
}
