/* mock_threads.c: see mock_threads.h. */
#include "tests/collectors/mock_threads.h"

#include <midden/cycle.h>
#include <string.h>

#define STACK_BYTES MIB

typedef struct MockMutator {
    Mutator base;
    Range cell_buffers[UINT8_MAX + 1];
    Task task;
    void (*body)(void);
    bool is_attached;
} MockMutator;

static Collector *collector;
static MockMutator mutators[MOCK_MUTATOR_LIMIT];
static _Thread_local MockMutator *current;
static _Thread_local bool leads_pause;

/* A pause holds the lock, which guards the rest. */
static Mutex lock;
static Condition changed;
static unsigned running, unfinished;
static _Atomic bool pause_is_wanted;

Mutator *host_current_mutator(void) { return current ? &current->base : NULL; }
unsigned mock_mutator_number(void) { return (unsigned)(current - mutators); }

/* ---- Both require the lock ---- */

static void stop_running(void) {
    running--;
    condition_broadcast(&changed);
}

static void start_running(void) {
    while (pause_is_wanted)
        condition_wait(&changed, &lock);
    running++;
    if (current)
        host_visit_deferred_roots(); /* the mutators share their roots, and use them without a barrier */
}

/* ---- Pauses ---- */

void mock_poll(void) {
    if (!pause_is_wanted)
        return;
    mutex_lock(&lock);
    stop_running();
    start_running();
    mutex_unlock(&lock);
}

void mock_blocking_begin(void) {
    mutex_lock(&lock);
    stop_running();
    mutex_unlock(&lock);
}

void mock_blocking_end(void) {
    mutex_lock(&lock);
    start_running();
    mutex_unlock(&lock);
}

void host_block_begin(void) { mock_blocking_begin(); }
void host_block_end(void) { mock_blocking_end(); }

/* A collector's own thread counts as running for as long as its pause lasts. */
void mock_pause_begin(void) {
    mutex_lock(&lock);
    if (current)
        stop_running();
    start_running();
    pause_is_wanted = true;
    while (running > 1)
        condition_wait(&changed, &lock);
    for (MockMutator *mutator = mutators; mutator < mutators + MOCK_MUTATOR_LIMIT; mutator++) {
        if (mutator->is_attached && collector->type->flush)
            collector->type->flush(collector, &mutator->base);
        mutator->base.buffer = (Range){0};
        memset(mutator->cell_buffers, 0, collector->size_classes.count * sizeof(Range));
    }
    leads_pause = true;
}

bool mock_leads_pause(void) { return leads_pause; }

void mock_pause_end(void) {
    leads_pause = false;
    running -= !current;
    pause_is_wanted = false;
    condition_broadcast(&changed);
    mutex_unlock(&lock);
}

/* ---- Threads ---- */

static void attach(MockMutator *mutator) {
    current = mutator;
    mutex_lock(&lock);
    start_running();
    static size_t mutator_count;
    mutator->base = (Mutator){.number = mutator_count++, .cell_buffers = mutator->cell_buffers};
    memset(mutator->cell_buffers, 0, sizeof mutator->cell_buffers);
    mutator->is_attached = true;
    if (collector->type->attach)
        collector->type->attach(collector, &mutator->base);
    mutex_unlock(&lock);
}

static void detach(void) {
    mutex_lock(&lock);
    if (collector->type->detach)
        collector->type->detach(collector, &current->base);
    current->is_attached = false;
    unfinished -= current != mutators;
    stop_running();
    mutex_unlock(&lock);
}

void mock_threads_start(Collector *started) {
    collector = started;
    attach(mutators);
}

void mock_threads_stop(void) { detach(); }

static void run_mutator(Task *task) {
    attach(CONTAINER_OF(task, MockMutator, task));
    current->body();
    detach();
}

void mock_run_mutators(unsigned count, void (*body)(void)) {
    if (count >= MOCK_MUTATOR_LIMIT)
        fatal("too many mutators");
    mutex_lock(&lock);
    stop_running();
    for (unfinished = 0; unfinished < count;) {
        MockMutator *mutator = &mutators[++unfinished];
        mutator->task.run = run_mutator;
        mutator->body = body;
        if (task_start(&mutator->task, STACK_BYTES) != 0)
            fatal("cannot start a mutator");
    }
    while (unfinished > 0)
        condition_wait(&changed, &lock);
    start_running();
    mutex_unlock(&lock);
}
