/* process.h: runs a program to its end and measures it. No shell is involved.
 * Neither the program nor any child of its own outlives the call, even if the lab is killed. */
#pragma once

#include "lab/base/units.h"

/* A line of a program's output, with the clocks as they stood when it arrived. */
typedef struct HeardLine {
    const char *text;
    Nanoseconds time;     /* by CLOCK_MONOTONIC, like System.nanoTime() */
    Nanoseconds cpu_time; /* of all the program's threads; -1 if it could not be read */
    GPid process;
} HeardLine;

typedef struct ProcessRequest {
    char *const *arguments;                /* the program first, NULL last */
    const char *directory;                 /* NULL: the lab's own */
    const char *stdout_path, *stderr_path; /* NULL: the lab's own. Its stdin is empty. */
    unsigned timeout_seconds;              /* after which it is killed */

    /* Optional. The output then passes through the lab on its way to the files. Long lines are heard in pieces. */
    void (*listen)(const HeardLine *line, void *context);
    void *context;

    bool measures_contention;
} ProcessRequest;

typedef struct ProcessResult {
    enum { PROCESS_EXITED, PROCESS_SIGNALLED, PROCESS_TIMED_OUT } ending;
    int code; /* the exit status, or the signal */
    Nanoseconds wall_time;
    Nanoseconds cpu_time, own_cpu_time; /* with that of all its descendants, and without; the second may be -1 */
    Bytes peak_rss;
    GArray
        *contention; /* the readings for contention_between, which the caller frees; NULL unless they were asked for */
} ProcessResult;

/* Fails only if the program could not be started, or its output could not be kept. */
bool process_run(const ProcessRequest *request, ProcessResult *result, GError **error);

static inline bool process_succeeded(const ProcessResult *result) {
    return result->ending == PROCESS_EXITED && result->code == 0;
}

/* Runs a brief program and returns what it printed, stdout before stderr. */
char *process_ask(char *const *arguments, const char *directory, bool *succeeded, GError **error);
