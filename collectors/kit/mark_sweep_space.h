/* mark_sweep_space.h: a MatureSpace that marks on one thread, and sweeps lazily into segregated free lists. Nothing in
 * it ever moves.
 *
 * A pause returns to the pool each page that holds nothing live. The holes on the other pages are found as they are
 * needed, and each serves as a buffer: so the usual allocation is a bump of a pointer, as under every other collector.
 * Invariant: the marks stay as the last collection left them until the next, and only the sweep reads them. */
#pragma once

#include "kit/paged_space.h"

MatureSpace *mark_sweep_space_create(const HeapConfig *config, const char **error);

/* For any mutator: `take`, which also keeps some pages in reserve for larger objects, and counts what it grants. */
Range mark_sweep_space_allocate(MatureSpace *space, const Mutator *mutator, size_t least, size_t wanted);

/* For a collector that keeps the marks and the used bytes by itself: frees all that is unmarked. */
void mark_sweep_space_sweep(MatureSpace *space, const CollectionRequest *request);
