/* events.h: the one stream of what the heap does. The log, the trace and the management beans are its sinks.
 * Events are published one at a time, and never while the mutators are stopped: sinks may do I/O. */
#pragma once

#include "vm/base/vector.h"
#include "vm/observe/costs.h"

/* Every time in an event is on this clock. */
uint64_t uptime_ns(void);
uint64_t uptime_origin_ns(void); /* by clock_now_ns */
void uptime_restart(void);

typedef struct StartEvent {
    const Collector *collector;
    HeapConfig config;
} StartEvent;

/* Their count and names never change. */
typedef struct Pools {
    size_t count;
    HeapPool items[MOST_HEAP_POOLS];
} Pools;

typedef struct Measurement {
    const Metric *metric;
    uint64_t value;
} Measurement;
typedef VECTOR(Measurement) Measurements;

/* By worker, how long it has been busy. Worker 0 is busy unless it waits for the others, so its entry is that wait. */
typedef VECTOR(uint64_t) WorkerTimes;

static inline uint64_t worker_busy_ns(const WorkerTimes *times, size_t worker, uint64_t span_ns) {
    return worker == 0 ? span_ns - times->items[0] : times->items[worker];
}

/* A part of a collection. */
typedef struct PausePhase {
    const char *name;
    unsigned depth;
    uint64_t start_ns, end_ns;
    Cost cost; /* only if there are counters */
} PausePhase;

/* What the mutators have been given: objects, and the unused ends of buffers. */
typedef struct Intake {
    uint64_t allocated_bytes, wasted_bytes;
} Intake;

typedef struct CollectionEvent {
    uint64_t id;
    CollectionKind kind;
    bool has_tenuring;
    const char *name;          /* "Young", "Full", "Remark" */
    const char *label, *cause; /* either may be NULL */
    uint64_t start_ns, end_ns;
    HeapUsage before, after;
    Pools pools_before, pools_after;
    size_t metadata_bytes_before, metadata_bytes_after, unloaded_classes;
    size_t queued_references[STRENGTH_PHANTOM + 1];
    size_t side_table_bytes;
    size_t reachable_bytes; /* 0 unless the verifier has run */
    Intake intake;          /* since the last one began; only if costs are counted */
    CollectionWork work;

    Tenuring tenuring;

    /* The next event in its place reuses the memory of these. */
    struct CollectionLists {
        VECTOR(const char *) notes;
        VECTOR(PausePhase) phases;
        Measurements measurements;
        WorkerTimes workers;
    } lists;
} CollectionEvent;

typedef struct PauseEvent {
    const char *cause;
    uint64_t requested_ns, stopped_ns, released_ns;
    uint64_t thread;
    Cost cost;
    VECTOR(CollectionEvent) collections;
} PauseEvent;

/* Concurrent work. It is published when it starts, with no `end_ns`, and again when it ends. */
typedef struct PhaseEvent {
    uint64_t id;
    const char *name;
    const char *cause; /* only a cycle that collects the whole heap has one */
    bool spans_others, is_in_named_cycle;
    uint64_t start_ns, end_ns;
    uint64_t thread;
    Cost cost;
    uint64_t allocated_bytes; /* by the mutators, meanwhile */
    int64_t freed_bytes;
    HeapUsage before, after;
    Pools pools_before, pools_after;
    Measurements measurements; /* publishing frees these two */
    WorkerTimes workers;
} PhaseEvent;

typedef struct StallEvent {
    const char *cause;
    uint64_t start_ns, end_ns;
    uint64_t thread;
    char *thread_name; /* publishing frees it */
} StallEvent;

/* Machine code has been made, or has given a frame or all its frames back to the interpreter. */
typedef struct CodeEvent {
    bool is_compilation;
    uint32_t id;
    unsigned level;
    int32_t loop_at; /* the bytecode index at which the code is entered; -1 if calls enter it */
    uint64_t start_ns, end_ns;
    size_t bytecode_bytes, code_bytes;
    bool ends_use;
    const char *reason;   /* for a compilation, NULL unless it has failed */
    char *method, *place; /* publishing frees these. The second may be NULL */
} CodeEvent;

/* Of the whole run so far. */
typedef struct Totals {
    uint64_t time_ns;
    Intake intake;
    int64_t freed_bytes;
    HeapUsage usage;
    Pools pools;
    /* Publishing fills these in. */
    uint64_t pause_count, paused_ns, stall_count, stalled_ns;
    RunCosts costs;
} Totals;

/* Any member may be NULL. */
typedef struct Sink {
    void (*start)(const StartEvent *event);
    void (*before_pause)(void);
    void (*pause)(const PauseEvent *event);
    void (*phase)(const PhaseEvent *event);
    void (*stall)(const StallEvent *event);
    void (*code)(const CodeEvent *event);
    void (*thread_end)(const Account *account);
    void (*mark)(const char *text, const Totals *totals);
    void (*end)(const Totals *totals, const Measurements *last);
    void (*flush)(void); /* after each batch of events */
} Sink;

void events_add_sink(const Sink *sink);
void publish_start(const StartEvent *event);

/* What other threads publish between these two comes after the pause's own event. */
void events_hold_for_pause(void);
void publish_pause(const PauseEvent *event);

void publish_phase(const PhaseEvent *event);
void publish_stall(const StallEvent *event);
void publish_code(const CodeEvent *event);

/* These three require that no pause is under way. Nothing is published after the last. */
void publish_thread_end(const Account *account);
void publish_mark(const char *text, Totals totals);
void publish_end(Totals totals, const Measurements *last);
