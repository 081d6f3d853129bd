/* defragmenter.h: marks a whole Immix heap, and in the same pass moves the objects of its candidate blocks. It is
 * opportunistic: an object that is pinned, or for which no room is left, is marked where it is. */
#pragma once

#include "kit/immix_blocks.h"
#include "kit/paged_space.h"
#include "kit/promoter.h"

typedef struct Defragmenter {
    TraceTeam team;
    Promoter promoter;
    PagedSpace *space;
    const ImmixBlocks *blocks;
    Range run; /* the only large objects that move are those that overlap it */
} Defragmenter;

Defragmenter defragmenter_create(PagedSpace *space, const ImmixBlocks *blocks);
void defragmenter_destroy(Defragmenter *self);

/* Stands in for paged_space_mark. Returns the bytes that it moved. */
size_t defragmenter_mark(Defragmenter *self, Range run);
