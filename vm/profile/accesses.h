/* accesses.h: the one AccessObserver, which tallies references' loads and stores and shows them to the cache model.
 * The operation counts and the simulated caches share it. */
#pragma once

#include <stdbool.h>

/* Before any Java code runs. */
void accesses_observe(void);
/* Once the heap exists: from now on, tallies stores by generation. False if there is no young one. */
bool accesses_learn_generations(void);
