/* outcome.h: what a result folder says of one finished run (docs/result-folder.md). Strings are phrases, except the
 * paths, which are interned as they are. A number that is not given is UNKNOWN, or NAN. */
#pragma once

#include "lab/read/recording.h"

/* Rises when a file in a result folder moves or changes its meaning. New files and keys leave it alone. */
enum { RESULT_FORMAT = 2 };

typedef struct Outcome {
    const char *folder;
    const char *recording, *latencies; /* NULL if there is none */
    const char *workload, *size, *configuration, *collector, *vm;
    const char *sweep_option, *sweep_value; /* NULL if there is none */
    const char *mode;                       /* those of a peer's options that change its mutator's speed, or NULL */
    const char *failure;                    /* NULL if it succeeded */
    int64_t invocation, workload_index, configuration_index;
    Bytes heap, minimum_heap, peak_rss;
    double heap_multiple;
    Nanoseconds wall, cpu, timed_start, timed_end, timed_cpu, timed_gc_cpu, timed_compiler_cpu;
    Nanoseconds run_queue, steal, lost, children_cpu;
    int64_t recording_lines, latency_lines; /* that those files had when the run finished */
} Outcome;

/* For a trace or log that comes by itself: nothing is known. */
Outcome outcome_unknown(void);

/* A copy without what was measured of the process from outside, which has no place among virtual times. */
Outcome outcome_without_host(const Outcome *outcome);

static inline bool outcome_is_timed(const Outcome *outcome) { return is_known(outcome->timed_start); }

/* Whether it is a peer's, whose compilers were off. */
bool outcome_is_of_peer_interpreter(const Outcome *outcome);

/* Reads the outcome.ini in a run's folder. */
bool outcome_read(const char *folder, Outcome *outcome, GError **error);

/* Every finished run in a result folder, in the user's order: an array of Outcome, never empty. */
GArray *outcomes_read(const char *folder, GError **error);
