#include "vm/object/roots.h"

#define BLOCK_CELLS 512

RootTable strong_roots, weak_roots, class_roots;

Object **root_table_add(RootTable *table, Object *object) {
    mutex_lock(&table->lock);
    if (!table->free_cells.count) {
        Object **block = native_allocate(MEMORY_RUNTIME, BLOCK_CELLS * sizeof *block);
        VECTOR_PUSH(&table->blocks, block);
        for (size_t i = BLOCK_CELLS; i--;)
            VECTOR_PUSH(&table->free_cells, &block[i]);
    }
    Object **cell = table->free_cells.items[--table->free_cells.count];
    mutex_unlock(&table->lock);
    *cell = object;
    return cell;
}

void root_table_remove(RootTable *table, Object **cell) {
    *cell = NULL;
    mutex_lock(&table->lock);
    VECTOR_PUSH(&table->free_cells, cell);
    mutex_unlock(&table->lock);
}

bool root_table_holds(RootTable *table, Object **cell) {
    bool found = false;
    mutex_lock(&table->lock);
    FOR_EACH(block, &table->blocks)
        found |= range_contains((Range){(char *)*block, (char *)(*block + BLOCK_CELLS)}, cell);
    mutex_unlock(&table->lock);
    return found;
}

void root_table_visit(RootTable *table, RootBatch *batch) {
    FOR_EACH(block, &table->blocks)
        for (size_t i = 0; i < BLOCK_CELLS; i++)
            root_batch_add(batch, &(*block)[i]);
}
