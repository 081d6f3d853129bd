/* events.c: see events.h. Sinks are called under one lock, so none of them runs beside another. */
#include "vm/observe/events.h"

#include "vm/base/watch.h"

/* A mutator that has stalled or left its code has been held up enough, so its event waits for the next of another kind,
 * or until there are this many. */
#define MOST_HELD_EVENTS 256

static VECTOR(const Sink *) sinks;
static uint64_t origin_ns;

static Mutex lock; /* guards the rest */
static bool is_pausing, has_ended;
static VECTOR(PhaseEvent) held_phases;
static VECTOR(StallEvent) held_stalls;
static VECTOR(CodeEvent) held_code;
static uint64_t pause_count, paused_ns, stall_count, stalled_ns;

__attribute__((constructor)) void uptime_restart(void) { origin_ns = clock_now_ns(); }

uint64_t uptime_ns(void) { return clock_now_ns() - origin_ns; }
uint64_t uptime_origin_ns(void) { return origin_ns; }

void events_add_sink(const Sink *sink) { VECTOR_PUSH(&sinks, sink); }

#define DELIVER(kind, ...)                   \
    do {                                     \
        UNWATCHED;                           \
        FOR_EACH(sink, &sinks)               \
            if ((*sink)->kind && !has_ended) \
                (*sink)->kind(__VA_ARGS__);  \
    } while (0)

static void deliver_held(void) {
    FOR_EACH(stall, &held_stalls) {
        stall_count++;
        stalled_ns += stall->end_ns - stall->start_ns;
        DELIVER(stall, stall);
        native_free(stall->thread_name);
    }
    FOR_EACH(phase, &held_phases) {
        DELIVER(phase, phase);
        VECTOR_FREE(&phase->measurements);
        VECTOR_FREE(&phase->workers);
    }
    FOR_EACH(event, &held_code) {
        DELIVER(code, event);
        native_free(event->method);
        native_free(event->place);
    }
    held_stalls.count = held_phases.count = held_code.count = 0;
}

static void deliver_and_unlock(void) {
    if (!is_pausing) {
        deliver_held();
        DELIVER(flush);
    }
    mutex_unlock(&lock);
}

void publish_start(const StartEvent *event) {
    mutex_lock(&lock);
    DELIVER(start, event);
    deliver_and_unlock();
}

void events_hold_for_pause(void) {
    mutex_lock(&lock);
    is_pausing = true;
    DELIVER(before_pause);
    mutex_unlock(&lock);
}

void publish_pause(const PauseEvent *event) {
    mutex_lock(&lock);
    is_pausing = false;
    pause_count++;
    paused_ns += event->released_ns - event->requested_ns;
    DELIVER(pause, event);
    deliver_and_unlock();
}

void publish_phase(const PhaseEvent *event) {
    mutex_lock(&lock);
    VECTOR_PUSH(&held_phases, *event);
    deliver_and_unlock();
}

static void unlock_and_deliver_if_many(void) {
    if (held_stalls.count + held_code.count < MOST_HELD_EVENTS)
        mutex_unlock(&lock);
    else
        deliver_and_unlock();
}

void publish_stall(const StallEvent *event) {
    mutex_lock(&lock);
    VECTOR_PUSH(&held_stalls, *event);
    unlock_and_deliver_if_many();
}

void publish_code(const CodeEvent *event) {
    mutex_lock(&lock);
    VECTOR_PUSH(&held_code, *event);
    unlock_and_deliver_if_many();
}

void publish_thread_end(const Account *account) {
    mutex_lock(&lock);
    DELIVER(thread_end, account);
    deliver_and_unlock();
}

static void lock_and_complete(Totals *totals) {
    totals->costs = costs_of_run();
    mutex_lock(&lock);
    deliver_held();
    totals->pause_count = pause_count;
    totals->paused_ns = paused_ns;
    totals->stall_count = stall_count;
    totals->stalled_ns = stalled_ns;
}

void publish_mark(const char *text, Totals totals) {
    lock_and_complete(&totals);
    DELIVER(mark, text, &totals);
    deliver_and_unlock();
}

/* A collector's thread may still be at work. */
void publish_end(Totals totals, const Measurements *last) {
    lock_and_complete(&totals);
    DELIVER(end, &totals, last);
    DELIVER(flush);
    has_ended = true;
    mutex_unlock(&lock);
}
