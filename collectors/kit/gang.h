/* gang.h: worker threads that do one job at a time.
 *
 * The caller is worker 0, and starts at once. The others join if there is still work when they wake, and the job is
 * over when the last worker leaves it. So nobody waits for a thread that is slow to wake or has no processor, a job
 * needs no termination protocol of its own, and no job may count on a worker's taking part. */
#pragma once

#include "kit/worker_count.h"

#include <midden/report.h>

/* Whether other threads may be at the same data. It is always a constant, so a lone thread runs no atomics. */
typedef enum Sharing { EXCLUSIVE, SHARED } Sharing;

/* Embed it in the state that the workers share. */
typedef struct Job {
    /* Each task is done once, by any worker. They start in order, so a task may wait for an earlier one. */
    size_t task_count;
    void (*do_task)(struct Job *self, unsigned worker, size_t task);
    /* Optional: what a worker does when no task is left to start. It returns as soon as it finds nothing to do. */
    void (*help)(struct Job *self, unsigned worker);
    _Atomic size_t tasks_claimed; /* starts at 0 */
} Job;

typedef struct Gang Gang;

/* Wherever a gang is wanted, this is the caller alone. */
#define NO_GANG ((Gang *)NULL)

/* `size` counts the caller. The threads start when they are first needed. */
Gang *gang_create(unsigned size, Activity activity);
void gang_destroy(Gang *gang);
unsigned gang_size(const Gang *gang);

/* For one caller at a time. All that the workers did happens before it returns. */
void gang_run(Gang *gang, Job *job);

/* For a worker in a job that has made work for others: whether any is idle, and asking one to come and `help`. */
bool gang_has_idle_workers(const Gang *gang);
void gang_recruit(Gang *gang);

/* For a task that must wait until an earlier one has set the flag. */
void gang_await(const _Atomic bool *flag);

/* ---- Dividing a range of the heap into tasks ---- */

typedef struct Stripes {
    Range range;
    size_t stripe_bytes, count;
} Stripes;

/* Enough stripes to balance the gang's load. Each but the last is a multiple of SPACE_ALIGNMENT. */
Stripes stripes_divide(Range range, const Gang *gang);
Range stripes_at(const Stripes *stripes, size_t index);
