/* immix_candidates.h: which blocks an Immix collection tries to empty. It goes by what the last sweep found, so it may
 * choose more than there is room to move. Each function flags blocks as candidates, and returns how many it has. */
#pragma once

#include "kit/immix_blocks.h"
#include "kit/large_space.h"

/* Those with the most holes, of those that are at most `most_live_percent` live, for as long as their objects are
 * expected to fit in the pool's free pages and the other blocks' holes. */
size_t immix_choose_by_holes(ImmixBlocks *blocks, unsigned most_live_percent);
/* The same, counting on only so much room for the copies. */
size_t immix_choose_to_fit(ImmixBlocks *blocks, unsigned most_live_percent, size_t room);

/* Chooses nothing: the free bytes on the marked lines of such blocks, which only emptying them can recover. */
size_t immix_trapped_bytes(const ImmixBlocks *blocks, unsigned most_live_percent);

/* All that are in use. */
size_t immix_choose_all(ImmixBlocks *blocks);

/* Those in the way of a run of `bytes`, where that costs least, directly after a sweep. It takes the run's free pages,
 * so that nothing is copied there. Large objects that overlap `*run` must move too. */
size_t immix_choose_run(ImmixBlocks *blocks, const LargeSpace *large, size_t bytes, Range *run);
