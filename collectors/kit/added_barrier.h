/* added_barrier.h: -XX:AddBarrier runs a barrier under a collector that ignores what it records.
 * The difference between two runs is then the barrier's cost to the mutator, and nothing else. */
#pragma once

#include <midden/collector.h>

extern Option option_add_barrier;

/* The host calls this once, between `create` and its first look at the collector's barriers. It does nothing if the
 * option is not given, or names a barrier that the collector has. Returns NULL, or a message for the user. */
const char *added_barrier_install(Collector *collector, size_t max_heap_bytes);
