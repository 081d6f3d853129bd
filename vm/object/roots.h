/* roots.h: references that outlive a call into the VM, and the batches in which roots reach a collector. */
#pragma once

#include "vm/base/vector.h"

#include <midden/host.h>

/* For the declaration of a variable on a hot path: spares each use a load from the library's offset table. */
#define INTERNAL __attribute__((visibility("hidden")))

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

/* A cell of a table. Its visit may have been deferred (see host_defer_roots), so it is no Handle: use the accessors. */
typedef struct Root {
    Object *held;
} Root;

/* Cells that never move, in blocks. A visit takes time for the cells that are in use, and not for those that once were.
 */
typedef struct RootTable {
    Mutex lock; /* guards the next four, and each block's record of its cells */
    struct RootBlock *newest;
    struct RootBlock *first_with_room;
    size_t block_count, empty_block_count;
    /* Of cells that are in use but held NULL, as the last whole visit found them, and as a deferred one is finding. */
    _Atomic size_t null_count, nulls_so_far;
    /* The last deferral. A block with an older number awaits the visitor. */
    uint64_t deferral;
    RootVisitor *visitor;
    struct RootBlock *unvisited;
} RootTable;

/* Class roots are strong, but weak in a collection that unloads classes. Interned strings' are weak. */
extern RootTable strong_roots, weak_roots, interned_roots, class_roots;

/* Whether any table may have a block that awaits its visitor. */
extern INTERNAL atomic_bool roots_are_deferred;

/* ---- For a running mutator, or a collector's thread. Nothing here reaches a safepoint. ---- */

void root_catch_up(Root *root) __attribute__((cold));

ALWAYS_INLINE void staged_root_catch_up(Stage *s, Word root) {
    RARELY(s, word_acquire(s, sizeof roots_are_deferred, known(s, &roots_are_deferred)))
        CALL_LEAF(s, root_catch_up, root);
}

ALWAYS_INLINE Object **root_cell(Root *root) {
    staged_root_catch_up(NULL, WORD_OF(root));
    return &root->held;
}
ALWAYS_INLINE Object *root_load(Root *root) { return *root_cell(root); }
static inline void root_store(Root *root, Object *object) { *root_cell(root) = object; }

Root *root_table_add(RootTable *table, Object *object);
void root_remove(Root *root);
bool root_table_holds(RootTable *table, const Root *root);

/* The VM's few own roots. Their visit is never deferred, so each is a Handle. */
extern RootTable lasting_handles;
static inline Object **lasting_handle_new(Object *object) { return &root_table_add(&lasting_handles, object)->held; }
static inline void lasting_handle_free(Object **handle) { root_remove(CONTAINER_OF(handle, Root, held)); }

/* ---- Visiting ---- */

/* Both require a pause, and that no block awaits a visitor. They also free the blocks that are no longer used. */
void root_table_visit(RootTable *table, RootBatch *batch);
void root_table_defer(RootTable *table, RootVisitor *visitor);

/* For one thread at a time. Catches up one block; false if none is left. */
bool root_table_catch_up_next(RootTable *table);
