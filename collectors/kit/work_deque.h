/* work_deque.h: a work-stealing deque, split so that its owner's pushes and pops need no atomics or fences.
 * The new end is a private stack. The old end, which in a depth-first search leads to the most work, is a parcel that
 * the owner fills and any thread may take whole. Zeroed memory is an empty deque. */
#pragma once

#include "kit/work_list.h"

#define PARCEL_CAPACITY ((size_t)256)

typedef struct WorkDeque {
    WorkStack own;
    Work parcel[PARCEL_CAPACITY];
    _Atomic size_t offered; /* how many items the parcel holds. Far from `own`, since thieves keep reading it */
    char apart_from_what_follows[CACHE_LINE_BYTES];
} WorkDeque;

/* For the owner. Offering requires that it can, and moves the older half of `own`, or as much as fits, to
 * the parcel. */
static inline bool work_deque_can_offer(const WorkDeque *deque) { return deque->offered == 0; }
void work_deque_offer(WorkDeque *deque);

/* Moves the victim's parcel to the thief's stack. False if there is none. An owner may rob itself. */
bool work_deque_steal(WorkDeque *thief, WorkDeque *victim);
