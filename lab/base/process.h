/* process.h: runs a program to its end and times it. No shell is involved, and the program dies with the lab. */
#pragma once

#include "lab/base/units.h"

typedef struct ProcessRequest {
    char *const *arguments;                /* the program first, NULL last */
    const char *directory;                 /* NULL: the lab's own */
    const char *stdout_path, *stderr_path; /* NULL: the lab's own. Its stdin is empty. */
    unsigned timeout_seconds;              /* after which it is killed */
} ProcessRequest;

typedef struct ProcessResult {
    enum { PROCESS_EXITED, PROCESS_SIGNALLED, PROCESS_TIMED_OUT } ending;
    int code; /* the exit status, or the signal */
    Nanoseconds wall_time;
} ProcessResult;

/* Fails only if the program could not be started. */
bool process_run(const ProcessRequest *request, ProcessResult *result, GError **error);

static inline bool process_succeeded(const ProcessResult *result) {
    return result->ending == PROCESS_EXITED && result->code == 0;
}
