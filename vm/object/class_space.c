/* class_space.c: see class_space.h. */
#include "vm/object/class_space.h"

#include "vm/base/block_space.h"

#include <midden/object.h>
#include <string.h>

/* It ends at 1 GB, which leaves a heap of 31 GB room for narrow references. */
#define CLASS_SPACE_BYTES (768 * MIB)
/* Under `ulimit -v`, it takes no more than this share of the addresses that are left. */
#define SHARE_OF_ADDRESSES 16

_Static_assert(sizeof(Shape) <= BLOCK_CLEARED_BYTES, "a stale header finds a Shape that is plainly none");

static BlockSpace space;

void class_space_reserve(void) {
    size_t bytes = size_min(CLASS_SPACE_BYTES, address_space_room() / SHARE_OF_ADDRESSES);
    block_space_start(&space, address_space_reserve_uncommitted(bytes, SHAPE_ADDRESS_LIMIT));
}

void *class_space_allocate(size_t bytes) {
    void *memory = block_space_allocate(&space, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void class_space_free(void *memory) { block_space_free(&space, memory); }
void class_space_trim(void) { block_space_trim(&space); }
Range class_space(void) { return (Range){space.all.start, space.highest_top}; }
