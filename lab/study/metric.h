/* metric.h: the one table of everything that a report can tabulate or plot. The lab's own metrics are listed here, and
 * measure.c takes them. A collector's metrics and phases, and hardware counters, join as recordings bring them. */
#pragma once

#include "lab/base/error.h"

/* The most CPU time that a compiler may use beside warm mutators, as a percentage of theirs. It is not 0, because a
 * large program goes on making lukewarm methods hot long after its time has stopped falling. */
#define WARM_COMPILER_PERCENT 20
#define WARM_COMPILER_SHARE G_STRINGIFY(WARM_COMPILER_PERCENT) "%"

/* X(ID, name, label, unit, meaning). A name ends with its unit. */
#define BUILT_IN_METRICS(X)                                                                                            \
    X(TIME, "time_s", "Total time", "s", "wall time of the timed iteration, or of the whole run if it marks none")     \
    X(MUTATOR_TIME, "mutator_s", "Mutator time", "s", "total time less time paused")                                   \
    X(PAUSED, "paused_ms", "Time paused", "ms", "all pauses together, counting overlaps once")                         \
    X(PAUSED_SHARE, "paused_percent", "Time paused", "%", "as a share of total time")                                  \
    X(PROCESS_TIME, "process_s", "Process time", "s", "real time of the whole process, with start-up and warm-up")     \
    X(RUN_QUEUE, "run_queue_ms", "Run-queue delay", "ms",                                                              \
      "all threads' waits for a processor, even behind each other")                                                    \
    X(STEAL, "steal_ms", "Steal time", "ms", "that the hypervisor kept from the processors that the run could use")    \
    X(LOST, "lost_ms", "Time lost to others", "ms", "the part of those two that other work can have caused")           \
    X(CHILDREN_CPU, "children_cpu_s", "Children's CPU time", "s", "of child processes, which no trace or log covers")  \
    X(CPU, "cpu_s", "CPU time", "s", "of all threads")                                                                 \
    X(GC_CPU, "gc_cpu_ms", "GC CPU time", "ms", "used in pauses and, where measured, by concurrent collector threads") \
    X(MUTATOR_CPU, "mutator_cpu_s", "Mutator CPU time", "s",                                                           \
      "CPU time less the collector's and, where measured, the compiler's")                                             \
    X(COMPILER_CPU, "compiler_cpu_s", "Compiler CPU time", "s", "used in making machine code")                         \
    X(COMPILER_SHARE, "compiler_percent", "Compiler CPU time", "%", "as a share of mutator CPU time")                  \
    X(STILL_COMPILING, "still_compiling", "Still compiling", "",                                                       \
      "1 if that share is above " WARM_COMPILER_SHARE ", and otherwise 0")                                             \
    X(COMPILATIONS, "compilations", "Compilations", "", "attempts to make machine code")                               \
    X(DEOPTIMIZATIONS, "deoptimizations", "Deoptimisations", "", "times that code gave up a frame, or became invalid") \
    X(WORKERS_BUSY, "workers_busy_percent", "Workers busy", "%", "of the time that they had in pauses")                \
    X(CONCURRENT, "concurrent_ms", "Concurrent work", "ms", "wall time in which a concurrent phase ran")               \
    X(WALL_LBO, "wall_lbo", "Wall LBO", "", "total time over the workload's least mean mutator time")                  \
    X(CPU_LBO, "cpu_lbo", "CPU LBO", "", "CPU time, less the compiler's, over the least mean of that outside GC")      \
    X(PAUSES, "pauses", "Pauses", "", "stops of all mutators in which the collector worked")                           \
    X(OTHER_STOPS, "other_stops", "Other stops", "", "stops of all mutators for anything else, such as thread dumps")  \
    X(OTHER_STOPPED, "other_stopped_ms", "Time in other stops", "ms", "which is a part of mutator time")               \
    X(COLLECTIONS, "collections", "Collections", "", "a concurrent cycle counts once")                                 \
    X(FULL_COLLECTIONS, "full_collections", "Full collections", "",                                                    \
      "of the whole heap in a pause, degenerated ones too")                                                            \
    X(LONGEST_PAUSE, "longest_pause_ms", "Longest pause", "ms", "of each invocation; 0 if it never paused")            \
    X(PAUSE_P50, "pause_p50_ms", "Pause p50", "ms", "of all invocations' pauses, pooled")                              \
    X(PAUSE_P95, "pause_p95_ms", "Pause p95", "ms", "pooled")                                                          \
    X(PAUSE_P99, "pause_p99_ms", "Pause p99", "ms", "pooled; the maximum, below 100 pauses")                           \
    X(PAUSE_MAX, "pause_max_ms", "Pause max", "ms", "pooled")                                                          \
    X(TIME_TO_SAFEPOINT, "time_to_safepoint_ms", "Time to safepoint", "ms", "the part of time paused spent stopping")  \
    X(STALLS, "stalls", "Stalls", "", "times that the collector held up one thread while others could run")            \
    X(STALLED, "stalled_ms", "Time stalled", "ms", "summed over threads, counting each one's overlaps once")           \
    X(HELD, "held_ms", "Time paused or stalled", "ms", "the two added up")                                             \
    X(MMU_1MS, "mmu_1ms_percent", "MMU at 1 ms", "%", "of the worst-off thread, counting its stalls")                  \
    X(MMU_10MS, "mmu_10ms_percent", "MMU at 10 ms", "%", "likewise")                                                   \
    X(MMU_100MS, "mmu_100ms_percent", "MMU at 100 ms", "%", "likewise")                                                \
    X(MMU_1S, "mmu_1s_percent", "MMU at 1 s", "%", "likewise")                                                         \
    X(ALLOCATED, "allocated_mib", "Allocated", "MiB", "from a log, the heap's growth between collections")             \
    X(ALLOCATION_RATE, "allocation_mib_per_s", "Allocation rate", "MiB/s", "over total time")                          \
    X(COPIED, "copied_mib", "Copied", "MiB", "all that collections moved")                                             \
    X(YOUNG_COPIED, "young_copied_mib", "Copied when young", "MiB", "the part that young collections moved")           \
    X(PROMOTED, "promoted_mib", "Promoted", "MiB", "moved from young to old")                                          \
    X(SURVIVAL, "survival_percent", "Survival", "%", "of what young collections examined, the share that they copied") \
    X(PEAK_LIVE, "peak_live_mib", "Peak live", "MiB", "the most that a full collection found reachable")               \
    X(FOOTPRINT, "footprint_mib", "Average footprint", "MiB", "heap occupancy, averaged over time")                    \
    X(PEAK_RSS, "peak_rss_mib", "Peak RSS", "MiB", "resident memory of the whole process")                             \
    X(SIDE_TABLES, "side_tables_mib", "Side tables", "MiB", "the collector's tables outside the heap")                 \
    X(THREADS, "threads", "Threads", "", "those that allocated at least 1% as much as the busiest")                    \
    X(HEAP, "heap_mib", "Heap", "MiB", "-Xmx, which includes copy reserves but not side tables")                       \
    X(HEAP_MULTIPLE, "heap_multiple", "Heap", "× minimum", "over the workload's minimum heap")                         \
    X(MINIMUM_HEAP, "min_heap_mib", "Minimum heap", "MiB", "that heap multiples are taken of")                         \
    X(SWEEP, "sweep", "Swept option", "", "its value, if that is a number")                                            \
    X(REQUESTS, "requests", "Requests", "", "served in the timed iteration")                                           \
    LATENCY_METRICS(X, LATENCY, "latency", "Latency", "end less start")                                                \
    LATENCY_METRICS(X, METERED, "metered", "Metered latency", "with arrivals evened out over 100 ms")                  \
    LATENCY_METRICS(X, METERED_FULL, "metered_full", "Fully metered latency", "with evenly spaced arrivals")

#define LATENCY_METRICS(X, ID, name, label, meaning)                                      \
    X(ID##_P50, name "_p50_ms", label " p50", "ms", meaning "; taken in each invocation") \
    X(ID##_P90, name "_p90_ms", label " p90", "ms", "likewise")                           \
    X(ID##_P99, name "_p99_ms", label " p99", "ms", "likewise")                           \
    X(ID##_P99_9, name "_p99.9_ms", label " p99.9", "ms", "likewise")                     \
    X(ID##_P99_99, name "_p99.99_ms", label " p99.99", "ms", "likewise")                  \
    X(ID##_MAX, name "_max_ms", label " max", "ms", "likewise")

/* An index into the table. Those that join later follow the built-in ones. */
typedef enum MetricId {
#define X(ID, ...) METRIC_##ID,
    BUILT_IN_METRICS(X)
#undef X
        METRIC_BUILT_IN_COUNT,
    METRIC_NONE = G_MAXINT
} MetricId;

typedef enum MetricKind {
    METRIC_KIND_LEVEL,     /* a cell has no value unless every run has one */
    METRIC_KIND_WORK,      /* a run that never mentions it did none, if another run of its cell does */
    METRIC_KIND_PHASE,     /* work too: the time in an outermost phase of pauses */
    METRIC_KIND_HARDWARE,  /* a counter's total, which NAME.mutator and NAME.gc split */
    METRIC_KIND_COUNTED,   /* the interpreter's count of an operation */
    METRIC_KIND_SIMULATED, /* a counter's total too, from the model of the caches */
} MetricKind;

/* Its strings are phrases. */
typedef struct Metric {
    const char *name, *label, *unit, *meaning;
    MetricKind kind;
    bool is_per_mutator; /* its values may be compared only among rows with one `mutator` */
    const char *phase;   /* for a counter's part in an outermost phase, that phase's name; else NULL */
    const char *clock; /* if it depends on the run's clock and not all runs' are real: "virtual" or "real or virtual" */
} Metric;

typedef struct Metrics {
    GArray *all;       /* of Metric */
    GHashTable *index; /* from a name to its id, plus 1 */
} Metrics;

enum { MOST_METRICS = 2000 };

/* Follows the name of an operation in that of its rate. */
#define PER_1000_BYTECODES ".per_1000_bytecodes"

Metrics metrics_begin(void);
void metrics_clear(Metrics *metrics);

static inline const Metric *metric_at(const Metrics *metrics, MetricId id) {
    return &g_array_index(metrics->all, Metric, id);
}

/* METRIC_NONE if there is none of exactly this name. */
MetricId metrics_find(const Metrics *metrics, const char *name);

/* Finds the metric with this name and unit, or adds it. If the name means something else already, it gets the prefix
 * "collector." and its unit. Returns METRIC_NONE past MOST_METRICS. */
MetricId metrics_join(Metrics *metrics, Metric metric);

/* Finds what a user typed, in any case and with or without its unit, or fails naming the nearest. */
bool metrics_parse(const Metrics *metrics, const char *text, MetricId *id, GError **error);

bool metric_depends_on_clock(MetricId id, const Metric *metric);

/* Gives every metric that depends on the run's clock this `clock`. */
void metrics_set_clock(Metrics *metrics, const char *clock);

/* As it is shown: "s", or "virtual s". */
const char *metric_unit(const Metric *metric);

/* `text`, followed by "(virtual)" if the metric is. */
const char *metric_qualify(const Metric *metric, const char *text);

static inline const char *metric_title(const Metric *metric) { return metric_qualify(metric, metric->label); }

/* "Total time (s)" */
const char *metric_heading(const Metric *metric);

static inline bool metric_is_overhead(MetricId id) { return id == METRIC_WALL_LBO || id == METRIC_CPU_LBO; }
static inline bool metric_is_pooled(MetricId id) { return id >= METRIC_PAUSE_P50 && id <= METRIC_PAUSE_MAX; }
