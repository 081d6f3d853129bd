/* mark_sweep_space.h: a MatureSpace that marks on one thread, and sweeps lazily into cells of a few fixed sizes.
 * Nothing in it ever moves. cell_space.h has the mechanism; this decides where a size class gets its next block.
 * Invariant: the marks stay as the last collection left them until the next, and only the sweep reads them. */
#pragma once

#include "kit/paged_space.h"
#include "kit/space_heap.h"

MatureSpace *mark_sweep_space_create(const HeapConfig *config, const char **error);

/* Fits the CollectorType of a SpaceHeap over this space. */
Range mark_sweep_heap_take_cells(Collector *collector, Mutator *mutator, size_t least, size_t wanted);

/* For a collector that keeps the marks and the used bytes by itself: frees all that is unmarked. */
void mark_sweep_space_sweep(MatureSpace *space, const CollectionRequest *request);
