/* commitment.h: the record of which huge pages of each reservation are committed. For any thread.
 * It serves address_space.c, and has the functions of <midden/platform.h> that commit and touch. */
#pragma once

#include <midden/base.h>

/* For a new reservation, none of which is committed. An address that is not tracked counts as committed. */
void commitment_track(Range reservation);

/* A tracked reservation whose entries are committed along with the addresses that they stand for. */
typedef struct Follower {
    Range table, covered;
    size_t block_bytes, entry_bytes;
} Follower;

/* False if the system will not commit the entries for what is committed already. */
bool commitment_follow(Follower follower);

/* For any reservation, before it is released. */
void commitment_forget(Range reservation);

/* The two halves of address_space_touch, for a caller that will not use the pages itself. The first is false if the
 * system refuses, and the second returns how many faults it took. */
bool commitment_try(Range range);
uint64_t commitment_touch(Range range);

/* A write that changes nothing, and so only faults in a committed page. */
void commitment_write(volatile char *byte);

/* The page faults that the kernel has taken for address_space_touch, in all threads. It raises no perf event for them.
 * A thread's own are its TALLY_POPULATE_FAULTS. */
extern _Atomic uint64_t populate_faults;
