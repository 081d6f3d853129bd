/* profile.h: the instruments that only an interpreter can give. docs/exact-instruments.md describes them.
 * Each function starts one if its option is on. Those that can fail return NULL, or a message for the user. */
#pragma once

/* Before the VM has a second thread, or has read a clock or reserved memory. */
const char *determinism_start(void);

/* Before the trace is opened, so that its last record comes after theirs. */
void operation_counts_start(void);
const char *cache_simulation_start(void);
const char *lifetimes_start(void);
const char *heap_map_start(void);
