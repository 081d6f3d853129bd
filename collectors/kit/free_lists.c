/* free_lists.c: see free_lists.h. */
#include "kit/free_lists.h"

#include "kit/bit_run.h"

#define EXACT_SHIFT 8 /* sizes below 2 to this power have a list each */
#define EXACT_LISTS (((size_t)1 << EXACT_SHIFT) / OBJECT_ALIGNMENT)
#define SUBDIVISION_SHIFT 3
#define SUBDIVISIONS ((size_t)1 << SUBDIVISION_SHIFT)

typedef struct Hole {
    Mark mark;
    struct Hole *next;
} Hole;

static size_t list_for(size_t bytes) {
    if (bytes >> EXACT_SHIFT == 0)
        return bytes / OBJECT_ALIGNMENT;
    size_t power = 63 - (size_t)__builtin_clzll(bytes);
    return EXACT_LISTS + (power - EXACT_SHIFT) * SUBDIVISIONS + (bytes >> (power - SUBDIVISION_SHIFT)) % SUBDIVISIONS;
}

void free_lists_add(FreeLists *lists, Range hole) {
    size_t bytes = range_bytes(hole), list = list_for(bytes);
    Hole *added = (Hole *)hole.start;
    added->mark = mark_of_gap(bytes);
    if (bytes < sizeof(Hole))
        return;
    added->next = lists->heads[list];
    lists->heads[list] = added;
    lists->occupied[list / 64] |= UINT64_C(1) << list % 64;
}

Range free_lists_remove(FreeLists *lists, size_t bytes) {
    if (bytes > LARGEST_HOLE_BYTES)
        return (Range){0};
    size_t list = list_for(bytes);
    if (!lists->heads[list] || mark_gap_bytes(lists->heads[list]->mark) < bytes)
        list = bit_run_find(lists->occupied, list + 1, FREE_LIST_COUNT, true);
    if (list == FREE_LIST_COUNT)
        return (Range){0};
    Hole *hole = lists->heads[list];
    lists->heads[list] = hole->next;
    if (hole->next)
        __builtin_prefetch(hole->next);
    else
        lists->occupied[list / 64] &= ~(UINT64_C(1) << list % 64);
    return (Range){(char *)hole, (char *)hole + mark_gap_bytes(hole->mark)};
}
