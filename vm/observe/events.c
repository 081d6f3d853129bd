#include "vm/observe/events.h"

static VECTOR(const Sink *) sinks;
static uint64_t origin_ns, pause_count, paused_ns;

__attribute__((constructor)) static void start_clock(void) { origin_ns = clock_now_ns(); }

uint64_t uptime_ns(void) { return clock_now_ns() - origin_ns; }

void events_add_sink(const Sink *sink) { VECTOR_PUSH(&sinks, sink); }

#define PUBLISH(kind, event) \
    FOR_EACH(sink, &sinks)   \
        if ((*sink)->kind)   \
    (*sink)->kind(event)

void publish_start(const StartEvent *event) { PUBLISH(start, event); }

void publish_pause(const PauseEvent *event) {
    pause_count++;
    paused_ns += event->released_ns - event->requested_ns;
    PUBLISH(pause, event);
}

void publish_end(HeapUsage usage) {
    EndEvent event = {uptime_ns(), pause_count, paused_ns, usage};
    PUBLISH(end, &event);
}

const char *collection_kind_name(CollectionKind kind) { return kind == COLLECTION_YOUNG ? "Young" : "Full"; }
