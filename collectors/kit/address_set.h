/* address_set.h: a set of addresses in a heap, which are multiples of FIELD_LOG_UNIT. For one thread at a time.
 * It is a bitmap whose parts exist only while they have members, so it never takes more than a 32nd of the heap. */
#pragma once

#include <midden/barriers.h>

/* Starts as zeroed memory, but for `heap`. */
typedef struct AddressSet {
    Range heap;
    struct AddressChunk **chunks;
    size_t count;
    size_t next_chunk; /* where the search for members resumes */
} AddressSet;

void address_set_add(AddressSet *set, void *const addresses[], size_t count);

/* Removes up to `most` members, and returns how many. An empty set holds no memory. */
size_t address_set_take(AddressSet *set, void *addresses[], size_t most);
