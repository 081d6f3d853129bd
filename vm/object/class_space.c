/* class_space.c: see class_space.h. */
#include "vm/object/class_space.h"

#include <midden/object.h>
#include <midden/platform.h>
#include <string.h>

/* It ends at 1 GB, which leaves a heap of 31 GB room for narrow references. */
#define CLASS_SPACE_BYTES (768 * MIB)

/* Sizes are rounded up to one of eight steps between powers of two, and each size has a list of freed blocks. */
#define STEP_BITS 3

typedef struct FreeBlock {
    struct FreeBlock *next;
} FreeBlock;

static struct {
    Mutex lock;
    Range all;
    size_t used_bytes;
    FreeBlock *free_blocks[64][2 << STEP_BITS];
} space;

void class_space_reserve(void) { space.all = address_space_reserve(CLASS_SPACE_BYTES, SHAPE_ADDRESS_LIMIT); }

static FreeBlock **free_list_for(size_t *bytes) {
    unsigned shift = size_max(63 - __builtin_clzll(*bytes), 4 + STEP_BITS) - STEP_BITS;
    size_t steps = (*bytes - 1) >> shift;
    *bytes = (steps + 1) << shift;
    return &space.free_blocks[shift][steps];
}

void *class_space_allocate(size_t bytes) {
    FreeBlock **list = free_list_for(&bytes);
    mutex_lock(&space.lock);
    void *memory = *list;
    if (memory) {
        *list = (*list)->next;
        memset(memory, 0, bytes);
    } else if (bytes <= range_bytes(space.all) - space.used_bytes) {
        memory = space.all.start + space.used_bytes;
        space.used_bytes += bytes;
    } else {
        fatal("class space is full, at %zu bytes", space.used_bytes);
    }
    mutex_unlock(&space.lock);
    return memory;
}

void class_space_free(void *memory, size_t bytes) {
    FreeBlock **list = free_list_for(&bytes), *block = memory;
    mutex_lock(&space.lock);
    *(Shape *)memory = (Shape){0};
    block->next = *list;
    *list = block;
    mutex_unlock(&space.lock);
}

Range class_space(void) { return (Range){space.all.start, space.all.start + space.used_bytes}; }
