/* background.h: a thread that runs a collector's cycles beside the mutators.
 *
 * Concurrent work never overlaps a pause. A thread touches the heap only while it is "inside", and comes to a yield
 * point every few tens of microseconds; a pause that a mutator began suspends the background, which waits until nobody
 * is inside. Objects may move, and the cycle may be abandoned, across any yield point. */
#pragma once

#include <midden/cycle.h>

typedef struct Background {
    const char *name; /* of its thread */
    /* Called inside, once for each request. It must return soon after a yield point fails. */
    void (*run_cycle)(struct Background *self);

    /* Optional: called once by the thread, before it first comes inside. */
    void (*prepare)(void);

    /* The rest starts as zero. */
    Task task;
    Mutex lock;
    Condition changed;
    unsigned inside_count;
    _Atomic bool is_suspended, is_abandoned;
    _Atomic bool is_busy; /* from a request until its cycle has returned */
    _Atomic unsigned awaiting_count;
    uint64_t cycles_ended;
    bool has_thread, is_requested, is_closing;
} Background;

/* For `create`, and fails as that does. The thread starts now, since later the program may have taken all that the
 * system allows, and a collector cannot do without it. */
bool background_start(Background *self, const char **error);

/* Starts a cycle, unless one is under way. Callable by any thread at any time. */
void background_request(Background *self);
/* The same, but if one is under way, another follows it. */
void background_request_another(Background *self);

/* Returns once a cycle that started after the call has ended. For a thread that keeps no pause waiting. */
void background_await_cycle(Background *self);
static inline bool background_is_awaited(const Background *self) { return self->awaiting_count > 0; }

/* Around all that `collect` does. Between them, a full collection may abandon the cycle. */
void background_suspend(Background *self);
void background_resume(Background *self);
void background_abandon(Background *self);

/* Abandons any cycle, and ends the thread. */
void background_close(Background *self);

/* ---- For the cycle's own thread. Workers that help it stop when it should yield, and it yields for them all. ---- */

static inline bool background_should_yield(const Background *self) {
    return atomic_load_explicit(&self->is_suspended, memory_order_relaxed) ||
           atomic_load_explicit(&self->is_abandoned, memory_order_relaxed);
}

/* Each of these is a yield point, and is false if the cycle has been abandoned. */
bool background_yield(Background *self);
bool background_sleep(Background *self, uint64_t nanoseconds);
/* Runs `step` with the mutators stopped, unless the cycle is abandoned first. */
bool background_pause(Background *self, void (*step)(Background *self), const char *cause);
