/* tallies.h: what the VM counts for itself, thread by thread. Counters are made of these as of the kernel's events. */
#pragma once

#include <midden/base.h>

enum { MOST_CACHE_LEVELS = 3 };

typedef enum Tally {
    TALLY_BYTECODES,
    TALLY_ALLOCATIONS,
    TALLY_LOADS,
    TALLY_STORES,
    TALLY_COPIED_REFERENCES,
    TALLY_NULL_STORES,
    TALLY_OLD_TO_OLD, /* add 2 for a young holder, and 1 for a young value */
    TALLY_OLD_TO_YOUNG,
    TALLY_YOUNG_TO_OLD,
    TALLY_YOUNG_TO_YOUNG,
    TALLY_SLOW_LOADS,
    TALLY_SLOW_PRE_STORES,
    TALLY_SLOW_POST_STORES,
    TALLY_POPULATE_FAULTS, /* see commitment.h */
    TALLY_CACHE_ACCESSES,
    TALLY_TLB_MISSES,
    TALLY_CACHE_MISSES, /* and one more for each further level */
    TALLY_COUNT = TALLY_CACHE_MISSES + MOST_CACHE_LEVELS,
    NO_TALLY = TALLY_COUNT,
} Tally;

/* Only their own thread writes them. */
typedef struct Tallies {
    uint64_t counts[TALLY_COUNT];
} Tallies;

/* The calling thread's; never NULL. */
extern _Thread_local Tallies *own_tallies __attribute__((visibility("hidden"), tls_model("initial-exec")));

/* The accesses are atomic because the threads that are not counted share one set, which nobody reads. */
static inline void tally_add(Tally which, uint64_t count) {
    uint64_t *total = &own_tallies->counts[which];
    __atomic_store_n(total, __atomic_load_n(total, __ATOMIC_RELAXED) + count, __ATOMIC_RELAXED);
}

/* Makes these the calling thread's. With NULL, what it does is not counted. */
void tallies_adopt(Tallies *tallies);
