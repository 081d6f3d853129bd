/* counters.h: the counters that -XX:GCCounters names. Each is a weighted sum of the kernel's events, usually just one.
 * A thread's events are one group that is pinned to the hardware, so they are never multiplexed or scaled: a list that
 * does not fit is refused, and a run that loses them is ended. */
#pragma once

#include "vm/base/tallies.h"
#include "vm/base/vector.h"

#define MOST_EVENTS 16

/* The kernel's events, then the VM's own tallies. */
#define EVENT_AND_TALLY_COUNT (MOST_EVENTS + TALLY_COUNT)

typedef enum CounterSource { SOURCE_KERNEL, SOURCE_COUNTED, SOURCE_SIMULATED } CounterSource;

typedef struct EventCounts {
    uint64_t counts[EVENT_AND_TALLY_COUNT];
} EventCounts;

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

/* Open events. Zeroed memory has none, and reads as zeros. */
typedef struct EventMeter {
    unsigned count;
    int descriptors[MOST_EVENTS];
    uint8_t indexes[MOST_EVENTS]; /* of the event that each counts */
} EventMeter;

/* A process's meter counts the calling thread and all that it goes on to start. It has only the software events, since
 * the others would each take a second hardware counter. */
typedef enum MeterScope { METER_OF_THREAD, METER_OF_PROCESS } MeterScope;

EventMeter event_meter_open(MeterScope scope);
EventCounts event_meter_read(const EventMeter *meter); /* for any thread */
void event_meter_close(EventMeter *meter);
