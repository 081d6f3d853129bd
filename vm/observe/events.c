#include "vm/observe/events.h"

static VECTOR(const Sink *) sinks;
static uint64_t origin_ns, pause_count, paused_ns;

__attribute__((constructor)) static void start_clock(void) { origin_ns = clock_now_ns(); }

uint64_t uptime_ns(void) { return clock_now_ns() - origin_ns; }

void events_add_sink(const Sink *sink) { VECTOR_PUSH(&sinks, sink); }

/* A collector's thread may still be at work after the last event. */
static Mutex lock;
static bool has_ended;

/* It may also report while a pause is under way. That waits for the pause's own event, which it comes after. */
static bool is_pausing;
static VECTOR(PhaseEvent) held_phases;

#define DELIVER(kind, event)             \
    FOR_EACH(sink, &sinks)               \
        if ((*sink)->kind && !has_ended) \
    (*sink)->kind(event)

void publish_start(const StartEvent *event) { DELIVER(start, event); }

void events_hold_for_pause(void) {
    mutex_lock(&lock);
    is_pausing = true;
    mutex_unlock(&lock);
}

void publish_phase(const PhaseEvent *event) {
    mutex_lock(&lock);
    if (is_pausing)
        VECTOR_PUSH(&held_phases, *event);
    else
        DELIVER(phase, event);
    mutex_unlock(&lock);
}

void publish_pause(const PauseEvent *event) {
    mutex_lock(&lock);
    pause_count++;
    paused_ns += event->released_ns - event->requested_ns;
    DELIVER(pause, event);
    FOR_EACH(phase, &held_phases)
        DELIVER(phase, phase);
    held_phases.count = 0;
    is_pausing = false;
    mutex_unlock(&lock);
}

void publish_end(HeapUsage usage) {
    mutex_lock(&lock);
    EndEvent event = {uptime_ns(), pause_count, paused_ns, usage};
    DELIVER(end, &event);
    has_ended = true;
    mutex_unlock(&lock);
}
