/* roots.h: references that outlive a call into the VM, and the batches in which roots reach a collector. */
#pragma once

#include "vm/base/vector.h"

#include <midden/host.h>

typedef struct RootBatch {
    RootVisitor *visitor;
    size_t count;
    Object **roots[256];
} RootBatch;

static inline void root_batch_flush(RootBatch *batch) {
    if (batch->count)
        batch->visitor->visit(batch->visitor, batch->roots, batch->count);
    batch->count = 0;
}

static inline void root_batch_add(RootBatch *batch, Object **root) {
    batch->roots[batch->count] = root;
    batch->count += *root != NULL;
    if (batch->count == COUNT_OF(batch->roots))
        root_batch_flush(batch);
}

typedef struct MirrorList {
    Object **items;
    size_t count, capacity;
} MirrorList;

/* Cells that never move, packed so that a pause scans them quickly. A free one holds NULL. */
typedef struct RootTable {
    Mutex lock;
    VECTOR(Object **) blocks;
    VECTOR(Object **) free_cells;
} RootTable;

/* Class roots are strong, but weak in a collection that unloads classes. */
extern RootTable strong_roots, weak_roots, class_roots;

/* The caller is a running mutator, so neither overlaps a pause. */
Object **root_table_add(RootTable *table, Object *object);
void root_table_remove(RootTable *table, Object **cell);

bool root_table_holds(RootTable *table, Object **cell);
void root_table_visit(RootTable *table, RootBatch *batch);
