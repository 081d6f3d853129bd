/* worker_count.h: how many workers a collector has: what the user gives, or else what suits the processors.
 * For `create` and later. A collector lists the options of the counts that it asks for. */
#pragma once

#include <midden/option.h>

extern Option option_parallel_gc_threads, option_conc_gc_threads;

/* The sizes of a gang that works in pauses, and of one that works beside the mutators. */
unsigned parallel_worker_count(void);
unsigned concurrent_worker_count(void);
