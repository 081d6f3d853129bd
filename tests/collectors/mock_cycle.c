/* mock_cycle.c: see mock_cycle.h. */
#include "tests/collectors/mock_cycle.h"

#include "tests/collectors/mock_vm.h"

#include <string.h>

#define TALLY_LIMIT 64

typedef struct Tally {
    const char *name;
    uint64_t amount;
} Tally;

/* The lock guards the rest. */
static Mutex lock;
static Condition changed;
static Tally tallies[TALLY_LIMIT];
static const char *held_cause;
static bool is_holding;

/* ---- Tallies ---- */

/* Requires the lock. */
static Tally *tally_for(const char *name) {
    for (Tally *tally = tallies; tally < tallies + TALLY_LIMIT; tally++) {
        if (!tally->name)
            tally->name = name;
        if (strcmp(tally->name, name) == 0)
            return tally;
    }
    fatal("too many tallies");
}

uint64_t mock_tally(const char *name) {
    mutex_lock(&lock);
    uint64_t amount = tally_for(name)->amount;
    mutex_unlock(&lock);
    return amount;
}

void mock_tally_add(const char *name, uint64_t amount) {
    if (!name)
        return;
    mutex_lock(&lock);
    tally_for(name)->amount += amount;
    condition_broadcast(&changed);
    mutex_unlock(&lock);
}

void mock_await_tally(const char *name, uint64_t least) {
    mock_blocking_begin();
    mutex_lock(&lock);
    while (tally_for(name)->amount < least)
        condition_wait(&changed, &lock);
    mutex_unlock(&lock);
    mock_blocking_end();
}

void mock_tally_reset(void) { memset(tallies, 0, sizeof tallies); }

/* ---- Pauses ---- */

void mock_hold_pause(const char *cause) {
    mutex_lock(&lock);
    held_cause = cause;
    is_holding = false;
    condition_broadcast(&changed);
    mutex_unlock(&lock);
}

void mock_release_pause(void) { mock_hold_pause(NULL); }

void mock_await_held_pause(void) {
    mock_blocking_begin();
    mutex_lock(&lock);
    while (!is_holding)
        condition_wait(&changed, &lock);
    mutex_unlock(&lock);
    mock_blocking_end();
}

static void wait_while_held(const char *cause) {
    mutex_lock(&lock);
    while (held_cause && strcmp(held_cause, cause) == 0) {
        is_holding = true;
        condition_broadcast(&changed);
        condition_wait(&changed, &lock);
    }
    mutex_unlock(&lock);
}

void host_pause(Task *task, const char *cause) {
    wait_while_held(cause);
    mock_pause_begin();
    references_expire_soft_before(0);
    task->run(task);
    mock_pause_end();
}

/* ---- Reports ---- */

#define PHASE_DEPTH_LIMIT 8

static _Thread_local const char *phase_names[PHASE_DEPTH_LIMIT];
static _Thread_local size_t phase_depth;

void host_phase_begin(const char *name) {
    if (phase_depth == PHASE_DEPTH_LIMIT)
        fatal("the phase %s is nested too deeply, or others have not been ended", name);
    phase_names[phase_depth++] = name;
    if (!mock_leads_pause())
        wait_while_held(name);
}

void host_phase_end(void) {
    if (phase_depth == 0)
        fatal("a phase is ended that has not begun");
    mock_tally_add(phase_names[--phase_depth], 1);
}

void host_cycle_begin(const char *name) {}
void host_full_cycle_begin(const char *name, const char *cause) {
    mock_tally_add(MOCK_FULL_CYCLE, 1);
    mock_tally_add(cause, 1);
}
void host_name_collection(const char *name) { mock_tally_add(name, 1); }
void host_cycle_end(void) { mock_tally_add(MOCK_CYCLE, 1); }
void host_note(const char *text) { mock_tally_add(text, 1); }
void host_measure(Metric *metric, uint64_t value) { mock_tally_add(metric->name, value); }
void host_report_stall(const char *cause, uint64_t start_ns) { mock_tally_add(cause, 1); }

/* These serve only the VM's trace. */
void host_report_tenuring(const Tenuring *tenuring) {}
void host_report_freed(ptrdiff_t bytes) {}
void host_report_job(uint64_t job_ns, const uint64_t busy_ns[], unsigned worker_count) {}
void host_thread_begin(const char *name, Activity activity, unsigned worker) {}
void host_thread_end(void) {}

void host_describe_collection(const char *label, const char *cause) {
    mock_tally_add(label, 1);
    mock_tally_add(cause, 1);
}
