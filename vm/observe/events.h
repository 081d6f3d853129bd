/* events.h: the one stream of what the heap does. The log and the trace are its sinks.
 * Events are published one at a time, and never by a thread that has the mutators stopped: sinks may do I/O. */
#pragma once

#include "vm/base/vector.h"

#include <midden/host.h>

/* Every time in an event is on this clock. */
uint64_t uptime_ns(void);

typedef struct StartEvent {
    const Collector *collector;
    HeapConfig config;
} StartEvent;

/* Their count and names never change. */
typedef struct Pools {
    size_t count;
    HeapPool items[MOST_HEAP_POOLS];
} Pools;

/* The kind of a concurrent cycle's step, beside the kinds of collection. */
#define COLLECTION_STEP ((CollectionKind)(COLLECTION_FULL + 1))

typedef struct NamedCount {
    const char *name;
    uint64_t amount;
} NamedCount;

typedef struct CollectionEvent {
    uint64_t id;
    CollectionKind kind;
    const char *name;          /* "Young", "Full", "Remark" */
    const char *label, *cause; /* either may be NULL */
    const char *notes[4];
    NamedCount counts[16];
    size_t note_count, count_count;
    uint64_t start_ns, end_ns;
    HeapUsage before, after;
    Pools pools_before, pools_after;
    size_t metadata_bytes_before, metadata_bytes_after;
    CollectionWork work;
} CollectionEvent;

typedef struct PauseEvent {
    const char *cause;
    uint64_t requested_ns, stopped_ns, released_ns;
    VECTOR(CollectionEvent) collections;
} PauseEvent;

/* Concurrent work. It is published when it starts, with no `end_ns`, and again when it ends. */
typedef struct PhaseEvent {
    uint64_t id;
    const char *name;
    uint64_t start_ns, end_ns;
    uint64_t allocated_bytes; /* by the mutators, meanwhile */
} PhaseEvent;

typedef struct EndEvent {
    uint64_t time_ns, pause_count, paused_ns;
    HeapUsage usage;
} EndEvent;

/* Any member may be NULL. */
typedef struct Sink {
    void (*start)(const StartEvent *event);
    void (*pause)(const PauseEvent *event);
    void (*phase)(const PhaseEvent *event);
    void (*end)(const EndEvent *event);
} Sink;

void events_add_sink(const Sink *sink);
void publish_start(const StartEvent *event);
void events_hold_for_pause(void);
void publish_pause(const PauseEvent *event);
void publish_phase(const PhaseEvent *event);
void publish_end(HeapUsage usage);
