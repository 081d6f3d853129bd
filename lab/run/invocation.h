/* invocation.h: one process of one workload in one configuration, and the judgement of it.
 * An exit status of 0 proves nothing: the output must be right, and the run must show which VM and collector made it.
 */
#pragma once

#include "lab/base/contention.h"
#include "lab/base/process.h"
#include "lab/run/configuration.h"
#include "lab/run/workload.h"

typedef struct Invocation {
    const Workload *workload;
    const Configuration *configuration;
    Bytes heap;
    unsigned iterations, timeout_seconds;
    const Entries *extras; /* more options for the VM; may be NULL */
    const char *folder; /* absolute. It is made, and gets the files that docs/result-folder.md lists, but no outcome */
} Invocation;

/* The clocks at a line that marks an iteration. What is not known is -1. */
typedef struct Instant {
    Nanoseconds time, cpu_time;
    PeerThreads threads; /* none for Midden */
} Instant;

typedef struct RunResult {
    char *failure; /* why its numbers must not be used, in one line; NULL if it succeeded */
    enum { FAILURE_OTHER, FAILURE_OUT_OF_MEMORY, FAILURE_TIMED_OUT, FAILURE_KILLED } failure_kind;
    ProcessResult process;
    char *answer; /* the line that matched the workload's expectation */
    unsigned iterations;
    Instant timed_start, timed_end;         /* of the last iteration, on the clock of the trace or log */
    Nanoseconds clock_origin;               /* of the trace or log, by CLOCK_MONOTONIC; -1 if its clock is virtual */
    Contention contention;                  /* in the last iteration, or else in the whole run */
    int64_t recording_lines, latency_lines; /* negative if there is no such file */
} RunResult;

/* A workload that fails is a result. An error means that the lab could not start the VM, or use the folder. */
bool invocation_run(const Invocation *invocation, RunResult *result, GError **error);

/* The shell command that does the same. */
char *invocation_describe(const Invocation *invocation);

/* Marks it as failed. The first cause stands, since later ones tend to be its effects. */
void run_result_reject(RunResult *result, const char *format, ...) G_GNUC_PRINTF(2, 3);

void run_result_clear(RunResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunResult, run_result_clear)
