/* free_lists.h: holes, segregated by size, so that a good fit is found in constant time. For one thread at a time.
 * Small sizes have a list each, and every power of two above them has eight (as in Masmano and others' TLSF, 2004).
 * A listed hole is a gap whose second word is its link. Zeroed memory is a set of empty lists. */
#pragma once

#include <midden/object.h>

#define LARGEST_HOLE_BYTES (16 * GIB) /* so that ObjectStarts can reach its start */
#define FREE_LIST_COUNT 256

typedef struct FreeLists {
    uint64_t occupied[FREE_LIST_COUNT / 64];
    struct Hole *heads[FREE_LIST_COUNT];
} FreeLists;

/* Makes a gap of the range, which is not empty, and lists it if an object could fit. */
void free_lists_add(FreeLists *lists, Range hole);

/* Unlists a hole from the first list that is sure to fit `bytes`, or returns an empty range. */
Range free_lists_remove(FreeLists *lists, size_t bytes);
