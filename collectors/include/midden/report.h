/* report.h: what a collector tells the host about its work, beyond a collection's kind. It never formats text: all of
 * this reaches the log, the trace and the lab's figures by itself. Every name and text must last for the whole run. */
#pragma once

#include <midden/host.h>

/* ---- Phases ---- */

/* In a collection, for the thread that collects: a part of it, such as "Mark". Outside pauses, for a cycle's own
 * thread: work beside the mutators, such as "Concurrent Mark". Phases nest. */
void host_phase_begin(const char *name);
void host_phase_end(void);

/* Ends one phase and begins the next. */
static inline void host_phase_next(const char *name) {
    host_phase_end();
    host_phase_begin(name);
}

/* ---- Between a collection's or a step's beginning and its end ---- */

/* The log then reads "Pause Young (label) (cause)". Either may be NULL: no label, or the pause's own cause. */
void host_describe_collection(const char *label, const char *cause);

/* Replaces "Young" or "Full", in the log and in the trace. */
void host_name_collection(const char *name);

/* Something unusual, such as "To-space exhausted": a line in the log, and an entry of the trace's `notes`. */
void host_note(const char *text);

/* How many bytes of each age a young collection has left in the survivor space. */
typedef struct AgeTable {
    size_t bytes[MARK_AGE_LIMIT + 1];
} AgeTable;

/* 0 if it is empty. */
static inline unsigned age_table_oldest(const AgeTable *ages) {
    unsigned age = MARK_AGE_LIMIT;
    while (age > 0 && ages->bytes[age] == 0)
        age--;
    return age;
}

typedef struct Tenuring {
    AgeTable ages;
    size_t desired_bytes;               /* of survivors */
    unsigned threshold, most_threshold; /* the age at which the next collection promotes, and its bound */
} Tenuring;

void host_report_tenuring(const Tenuring *tenuring);

/* ---- For any thread, at any time ---- */

typedef enum MetricKind {
    METRIC_COUNTER, /* work done: its values add up */
    METRIC_GAUGE,   /* a level: the last value stands */
} MetricKind;

/* A measure of the collector's own: static Metric scanned = {"scanned_cards", "cards", METRIC_COUNTER}; */
typedef struct Metric {
    const char *name; /* no two may share one */
    const char *unit; /* "bytes", "ns", "percent", or what is counted */
    MetricKind kind;

    /* The rest is the host's, and starts as zero. */
    _Atomic uint64_t value;
    _Atomic bool is_listed, has_news;
    struct Metric *next;
} Metric;

/* The value goes out with the next collection or concurrent phase to end. Each call is an atomic operation, so a hot
 * loop should count for itself and call this once. */
void host_measure(Metric *metric, uint64_t value);

/* The calling mutator has been held up by the collector since `start_ns`, by clock_now_ns. Ignored inside a pause. */
void host_report_stall(const char *cause, uint64_t start_ns);

/* Between collections, the heap's usage changes only by what is handed out, and by this: bytes that have been
 * reclaimed, or if negative, lost to padding. */
void host_report_freed(ptrdiff_t bytes);

/* ---- Workers. The kit's gangs and background threads make these calls for their collector. ---- */

typedef enum Activity {
    ACTIVITY_MUTATOR,
    ACTIVITY_PAUSE,
    ACTIVITY_CONCURRENT,
    ACTIVITY_COMPILER,
    ACTIVITY_COUNT
} Activity;

/* The first and last calls of a collector's own thread, which put it where the user wants it and count what it costs.
 * Workers of one activity are numbered from 0. Worker 0 of a pause is whichever thread asked for it. */
void host_thread_begin(const char *name, Activity activity, unsigned worker);
void host_thread_end(void);

/* The calling thread, as worker 0, has run a job for `job_ns`, and each worker has been busy in it for so long. */
void host_report_job(uint64_t job_ns, const uint64_t busy_ns[], unsigned worker_count);
