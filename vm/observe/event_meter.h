/* event_meter.h: counting the kernel's events for a thread or the process, by perf_event_open.
 * A thread's hardware events are a group for each kind of core, pinned to its counters. So they are never multiplexed
 * or scaled: a list that does not fit is refused, and a run in which they miss any of a thread's time is ended. */
#pragma once

#include "vm/base/tallies.h"
#include "vm/base/vector.h"

#define MOST_EVENTS 16

/* The kernel's events, then the VM's own tallies. */
#define EVENT_AND_TALLY_COUNT (MOST_EVENTS + TALLY_COUNT)

typedef struct EventCounts {
    uint64_t counts[EVENT_AND_TALLY_COUNT];
} EventCounts;

/* ---- The events that every meter counts. They are settled before the first is opened. ---- */

typedef VECTOR(struct perf_event_attr) EventList;
extern EventList metered_events;

/* 0 if those from `first` on can be counted together, or else the errno value that says why not. */
int metered_events_try(size_t first);

/* False for an event of one kind of core, if the process may run on another. */
bool event_covers_every_core(const struct perf_event_attr *event);

/* ---- Meters ---- */

/* Open events. Zeroed memory has none, and reads as zeros. */
typedef VECTOR(struct EventGroup) EventMeter;

/* A process's meter counts the calling thread and all that it goes on to start. It has only the software events, since
 * the others would each take a second hardware counter. */
typedef enum MeterScope { METER_OF_THREAD, METER_OF_PROCESS } MeterScope;

EventMeter event_meter_open(MeterScope scope);
EventCounts event_meter_read(const EventMeter *meter); /* for any thread */
void event_meter_close(EventMeter *meter);
