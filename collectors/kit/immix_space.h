/* immix_space.h: a MatureSpace that marks regions (Blackburn and McKinley, 2008), on any number of workers.
 * A collection usually marks objects in place, and frees whole blocks and lines. If the heap is fragmented, the same
 * pass also moves objects out of the blocks with most holes. Some headroom is kept from the mutators for that. */
#pragma once

#include "kit/immix_blocks.h"
#include "kit/mature_space.h"

extern Option option_immix_headroom_percent, option_immix_defragment, option_immix_stress_defragment;

/* For a CollectorType's list. */
#define IMMIX_OPTIONS                                                                      \
    &option_parallel_gc_threads, &option_immix_headroom_percent, &option_immix_defragment, \
        &option_immix_stress_defragment

MatureSpace *immix_space_create(const HeapConfig *config, const char **error);

/* For a mutator with an allocator of its own: a buffer, as immix_take_hole, and one object. Both count what
 * they grant. */
Range immix_space_take_buffer(MatureSpace *space, ImmixAllocator *allocator, size_t least, size_t wanted);
char *immix_space_allocate(MatureSpace *space, ImmixAllocator *allocator, size_t bytes);

/* For a collector with no nursery, whose pages would serve, after a collection. If many lines are marked and yet mostly
 * empty, it keeps more free blocks from the mutators, so that the next collection can move more. */
void immix_space_widen_headroom(MatureSpace *space, const CollectionRequest *request);

/* For any mutator, under a collector with an Immix space. The object does not move until it has been unpinned as often
 * as pinned, or ever, if it has had 15 pins at once. A pin keeps nothing alive. */
void immix_pin(Object *object);
void immix_unpin(Object *object);
