/* profile.h: the instruments that only an interpreter can give. docs/exact-instruments.md describes them.
 * Each function starts one if its option is on, and returns NULL or a message for the user. */
#pragma once

#include "vm/interpreter/natives.h"

/* Before the VM has a second thread, or has read a clock or reserved memory. */
const char *determinism_start(void);

/* Before the trace is opened, so that its last record comes after theirs. */
const char *operation_counts_start(void);
const char *cache_simulation_start(void);
const char *lifetimes_start(void);
const char *heap_map_start(void);

/* For the second and third: has access.c report to them. */
void references_observe(void);
