#include "vm/observe/events.h"

static VECTOR(const Sink *) sinks;
static uint64_t origin_ns, pause_count, paused_ns;

__attribute__((constructor)) static void start_clock(void) { origin_ns = clock_now_ns(); }

uint64_t uptime_ns(void) { return clock_now_ns() - origin_ns; }

void events_add_sink(const Sink *sink) { VECTOR_PUSH(&sinks, sink); }

/* A collector's thread may still be at work after the last event. */
static Mutex lock;
static bool has_ended;

#define PUBLISH(kind, event, is_last)        \
    do {                                     \
        mutex_lock(&lock);                   \
        FOR_EACH(sink, &sinks)               \
            if ((*sink)->kind && !has_ended) \
                (*sink)->kind(event);        \
        has_ended |= is_last;                \
        mutex_unlock(&lock);                 \
    } while (0)

void publish_start(const StartEvent *event) { PUBLISH(start, event, false); }
void publish_phase(const PhaseEvent *event) { PUBLISH(phase, event, false); }

void publish_pause(const PauseEvent *event) {
    pause_count++;
    paused_ns += event->released_ns - event->requested_ns;
    PUBLISH(pause, event, false);
}

void publish_end(HeapUsage usage) {
    EndEvent event = {uptime_ns(), pause_count, paused_ns, usage};
    PUBLISH(end, &event, true);
}
