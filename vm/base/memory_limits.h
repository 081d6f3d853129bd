/* memory_limits.h: living within `ulimit -v` and `ulimit -d`.
 * A program may start threads or allocate native memory until it is refused, catch the OutOfMemoryError, and go on. The
 * VM will need a little more memory for that, so under either limit it holds some back: the cushion. */
#pragma once

#include <midden/base.h>

bool memory_is_limited(void);

/* How many more bytes `ulimit -d` lets the process commit, or SIZE_MAX. See also address_space_room. */
size_t memory_commit_room(void);

/* Makes the cushion whole. False if there is no room for that, and so none for what the VM can do without. */
bool cushion_refill(void);

/* The same for its last third, which is what loading a class requires. A program that has been refused a thread can
 * then still load the classes that it needs to go on. */
bool cushion_refill_third(void);

/* Gives the system a part of it, after which a request that was refused is worth repeating. False if none is left. */
bool cushion_spend(void);

/* jemalloc crashes if a thread's first allocation does not find this much room for an arena and a cache. */
#define FIRST_ALLOCATION_BYTES (6 * MIB)

/* Spends as much of it as will leave `bytes` free. False if that is more than there is. */
bool cushion_make_room(size_t bytes);

/* Says which limits are set. `action` is a verb, such as "commit". */
_Noreturn void exit_for_lack_of_memory(const char *action, size_t bytes);
