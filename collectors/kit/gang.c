/* gang.c: see gang.h. An idle worker spins for a moment, since more work usually follows at once, and then sleeps.
 * The lock is only for sleeping and waking. */
#include "kit/gang.h"

#include "kit/pages.h"

#include <string.h>

#define WORKER_STACK_BYTES (512 * KIB)
#define SPIN_NS 50000
#define SPINS_BEFORE_YIELDING 1000
#define CALLER 0

typedef struct Helper {
    Task task;
    Gang *gang;
    unsigned worker;
} Helper;

struct Gang {
    unsigned size;
    Activity activity;
    uint64_t spin_ns;
    uint64_t *busy_ns;          /* by worker, in this job */
    Job *job;                   /* valid for a worker that is inside it */
    _Atomic unsigned inside;    /* workers in the job. Once it is 0, none can join */
    _Atomic unsigned vacancies; /* calls for help that no worker has answered yet */
    _Atomic unsigned spinning;
    _Atomic bool disbanding;

    Mutex lock; /* guards the rest */
    Condition wake_caller, wake_helper;
    bool caller_sleeps, has_started;
    unsigned living_helpers;
    Helper helpers[];
};

/* ---- Joining and leaving a job ---- */

static void work(Gang *gang, Job *job, unsigned worker) {
    /* Each newcomer calls two more, so waking many takes logarithmic time and little of the caller's. */
    for (size_t called = 1; gang && called <= 2 && job->tasks_claimed + called < job->task_count; called++)
        gang_recruit(gang);
    for (size_t task; job->tasks_claimed < job->task_count && (task = job->tasks_claimed++) < job->task_count;)
        job->do_task(job, worker, task);
    if (job->help)
        job->help(job, worker);
}

static void work_and_leave(Gang *gang, unsigned worker) {
    uint64_t start_ns = clock_now_ns();
    work(gang, gang->job, worker);
    gang->busy_ns[worker] += clock_now_ns() - start_ns;
    if (--gang->inside > 0 || worker == CALLER)
        return;
    mutex_lock(&gang->lock);
    condition_signal(&gang->wake_caller);
    mutex_unlock(&gang->lock);
}

/* Changes a count by one, unless it is 0. */
static bool step_unless_zero(_Atomic unsigned *count, int step) {
    unsigned seen = *count;
    while (seen > 0 && !atomic_compare_exchange_weak(count, &seen, seen + (unsigned)step))
        continue;
    return seen > 0;
}

/* ---- Idling ---- */

static bool is_dismissed(const Gang *gang, unsigned worker) {
    return worker == CALLER ? gang->inside == 0 : gang->disbanding;
}

static bool has_news(const Gang *gang, unsigned worker) { return gang->vacancies > 0 || is_dismissed(gang, worker); }

/* May return with no news. */
static void await_news(Gang *gang, unsigned worker) {
    gang->spinning++;
    for (uint64_t deadline = clock_now_ns() + gang->spin_ns; !has_news(gang, worker) && clock_now_ns() < deadline;)
        spin_pause();
    gang->spinning--;
    if (has_news(gang, worker))
        return;

    mutex_lock(&gang->lock);
    if (worker == CALLER)
        gang->caller_sleeps = true;
    if (!has_news(gang, worker))
        condition_wait(worker == CALLER ? &gang->wake_caller : &gang->wake_helper, &gang->lock);
    if (worker == CALLER)
        gang->caller_sleeps = false;
    mutex_unlock(&gang->lock);
}

static void serve(Gang *gang, unsigned worker) {
    while (!is_dismissed(gang, worker)) {
        if (step_unless_zero(&gang->vacancies, -1) && step_unless_zero(&gang->inside, +1))
            work_and_leave(gang, worker);
        else
            await_news(gang, worker);
    }
}

static void run_helper(Task *task) {
    Helper *helper = CONTAINER_OF(task, Helper, task);
    Gang *gang = helper->gang;
    host_thread_begin(gang->activity == ACTIVITY_PAUSE ? "GC Worker" : "GC Concurrent Worker", gang->activity,
                      helper->worker);
    serve(gang, helper->worker);
    host_thread_end();
    mutex_lock(&gang->lock);
    gang->living_helpers--;
    condition_signal(&gang->wake_caller);
    mutex_unlock(&gang->lock);
}

/* If the system refuses a thread, the others do its share. */
static void start_helpers(Gang *gang) {
    gang->has_started = true;
    for (unsigned worker = 1; worker < gang->size; worker++) {
        Helper *helper = &gang->helpers[worker - 1];
        *helper = (Helper){{run_helper}, gang, worker};
        gang->living_helpers += task_start(&helper->task, WORKER_STACK_BYTES) == 0;
    }
}

/* ---- The interface ---- */

Gang *gang_create(unsigned size, Activity activity) {
    if (size <= 1)
        return NO_GANG;
    Gang *gang = native_allocate(MEMORY_COLLECTOR, sizeof *gang + (size - 1) * sizeof(Helper));
    gang->size = size;
    gang->activity = activity;
    gang->busy_ns = native_allocate(MEMORY_COLLECTOR, size * sizeof *gang->busy_ns);
    gang->spin_ns = size <= host_processor_count() ? SPIN_NS : 0; /* or it would keep a busy worker from running */
    return gang;
}

void gang_destroy(Gang *gang) {
    if (!gang)
        return;
    mutex_lock(&gang->lock);
    gang->disbanding = true;
    condition_broadcast(&gang->wake_helper);
    while (gang->living_helpers > 0)
        condition_wait(&gang->wake_caller, &gang->lock);
    mutex_unlock(&gang->lock);
    native_free(gang->busy_ns);
    native_free(gang);
}

unsigned gang_size(const Gang *gang) { return gang ? gang->size : 1; }

void gang_run(Gang *gang, Job *job) {
    if (!gang) {
        work(gang, job, CALLER);
        return;
    }
    uint64_t start_ns = clock_now_ns();
    memset(gang->busy_ns, 0, gang->size * sizeof *gang->busy_ns);
    gang->job = job;
    gang->inside = 1;
    work_and_leave(gang, CALLER);
    serve(gang, CALLER);
    gang->vacancies = 0;
    host_report_job(clock_now_ns() - start_ns, gang->busy_ns, gang->size);
}

bool gang_has_idle_workers(const Gang *gang) { return gang && gang->inside + gang->vacancies < gang->size; }

void gang_recruit(Gang *gang) {
    if (!gang_has_idle_workers(gang) || ++gang->vacancies <= gang->spinning)
        return;
    mutex_lock(&gang->lock);
    if (!gang->has_started)
        start_helpers(gang);
    Condition *sleeper = gang->caller_sleeps ? &gang->wake_caller : &gang->wake_helper;
    gang->caller_sleeps = false;
    mutex_unlock(&gang->lock);
    condition_signal(sleeper);
}

void gang_await(const _Atomic bool *flag) {
    for (unsigned spins = 0; !*flag; spins++) {
        if (spins < SPINS_BEFORE_YIELDING)
            spin_pause();
        else
            yield_processor();
    }
}

/* ---- Stripes ---- */

#define STRIPES_PER_WORKER 32

Stripes stripes_divide(Range range, const Gang *gang) {
    size_t bytes = range_bytes(range), wanted = gang ? gang->size * STRIPES_PER_WORKER : 1;
    size_t stripe_bytes = align_up(bytes / wanted + 1, SPACE_ALIGNMENT);
    return (Stripes){range, stripe_bytes, (bytes + stripe_bytes - 1) / stripe_bytes};
}

Range stripes_at(const Stripes *stripes, size_t index) {
    char *start = stripes->range.start + index * stripes->stripe_bytes;
    return (Range){start, address_min(start + stripes->stripe_bytes, stripes->range.end)};
}
