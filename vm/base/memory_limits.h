/* memory_limits.h: living within `ulimit -v` and `ulimit -d`.
 * A program may start threads or allocate native memory until it is refused, catch the OutOfMemoryError, and go on. The
 * VM will need a little more memory for that, so under either limit it holds some back: the cushion. */
#pragma once

#include <midden/base.h>

/* How many more bytes `ulimit -d` lets the process commit, or SIZE_MAX. See also address_space_room. */
size_t memory_commit_room(void);

/* Makes the cushion whole. False if there is no room for that, and so none for what the VM can do without. */
bool cushion_refill(void);

/* Gives the system a part of it, after which a request that was refused is worth repeating. False if none is left. */
bool cushion_spend(void);

/* Says which limits are set. `action` is a verb, such as "commit". */
_Noreturn void exit_for_lack_of_memory(const char *action, size_t bytes);
