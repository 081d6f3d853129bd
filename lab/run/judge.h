/* judge.h: decides from what a finished run left whether it succeeded, and finds its timed iteration. */
#pragma once

#include "lab/run/invocation.h"

#define TRACE_FILE "trace.jsonl"
#define LOG_FILE "gc.log"
#define CLOCK_FILE "clock.log"

/* Follows the lines that mark iterations. */
typedef struct Marks {
    GRegex *start_line, *end_line; /* NULL if the workload marks none */
    bool running;
    Instant running_since, last_start, last_end;
    unsigned finished;
} Marks;

Marks marks_begin(const Workload *workload);

void marks_take(Marks *marks, const char *line, Instant instant);
void marks_clear(Marks *marks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Marks, marks_clear)

/* Completes a result that has only its `process`. A peer's `marks` have been taken, by CLOCK_MONOTONIC. */
bool judge_run(const Invocation *invocation, Marks *marks, RunResult *result, GError **error);
