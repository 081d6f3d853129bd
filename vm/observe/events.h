/* events.h: the one stream of what the heap does. The log and the trace are its sinks.
 * Events are published one at a time, and never during a pause: sinks may do I/O. */
#pragma once

#include "vm/base/vector.h"

#include <midden/host.h>

/* Every time in an event is on this clock. */
uint64_t uptime_ns(void);

typedef struct StartEvent {
    const Collector *collector;
    HeapConfig config;
} StartEvent;

#define MOST_POOLS 4

/* A part of the heap, as the management beans show it. */
typedef struct PoolUsage {
    const char *name;
    bool is_young; /* a young collection collects it */
    HeapUsage usage;
} PoolUsage;

/* Their count and names never change. */
typedef struct Pools {
    size_t count;
    PoolUsage items[MOST_POOLS];
} Pools;

typedef struct CollectionEvent {
    uint64_t id;
    CollectionKind kind;
    uint64_t start_ns, end_ns;
    HeapUsage before, after;
    Pools pools_before, pools_after;
    CollectionWork work;
} CollectionEvent;

typedef struct PauseEvent {
    const char *cause;
    uint64_t requested_ns, stopped_ns, released_ns;
    VECTOR(CollectionEvent) collections;
} PauseEvent;

typedef struct EndEvent {
    uint64_t time_ns, pause_count, paused_ns;
    HeapUsage usage;
} EndEvent;

/* Any member may be NULL. */
typedef struct Sink {
    void (*start)(const StartEvent *event);
    void (*pause)(const PauseEvent *event);
    void (*end)(const EndEvent *event);
} Sink;

void events_add_sink(const Sink *sink);
void publish_start(const StartEvent *event);
void publish_pause(const PauseEvent *event);
void publish_end(HeapUsage usage);

const char *collection_kind_name(CollectionKind kind);
