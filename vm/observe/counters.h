/* counters.h: the counters that -XX:GCCounters names. Each is a weighted sum of the kernel's events, usually just one.
 */
#pragma once

#include "vm/observe/event_meter.h"

typedef enum CounterSource { SOURCE_KERNEL, SOURCE_COUNTED, SOURCE_SIMULATED } CounterSource;

typedef struct Counter {
    const char *name;
    const char *absence; /* why this machine cannot count it, or NULL */
    bool counts_kernel;  /* and not only what threads do in user mode */
    bool is_software;
    CounterSource source;
    int32_t weights[EVENT_AND_TALLY_COUNT];
} Counter;

typedef VECTOR(Counter) Counters;
extern Counters counters;

/* Obeys the option, and says on stderr what is absent. Returns NULL, or a message for the user. */
const char *counters_configure(const char *list);

/* Adds a counter of the VM's own: one tally, less another unless that is NO_TALLY. */
void counters_add_tallied(const char *name, CounterSource source, Tally added, Tally taken);

int64_t counter_value(const Counter *counter, const EventCounts *counted);
