/* gc_log.c: the sink that turns the heap's events into HotSpot's log lines. */
#include "vm/base/text.h"
#include "vm/observe/events.h"
#include "vm/observe/log.h"

#include <inttypes.h>

static void log_start(const StartEvent *event) {
    uint64_t now = uptime_ns();
    log_write(LOG_INFO, TAG(gc), now, "Using %s", event->collector->type->log_name);
    log_write(LOG_INFO, TAG(gc) | TAG(init), now, "Heap Initial Capacity: %zuM", event->config.initial_bytes / MIB);
    log_write(LOG_INFO, TAG(gc) | TAG(init), now, "Heap Max Capacity: %zuM", event->config.max_bytes / MIB);
}

static double milliseconds(uint64_t start_ns, uint64_t end_ns) { return (double)(end_ns - start_ns) / 1e6; }

static void log_collection(const CollectionEvent *event) {
    OWNED char *title = text_format("GC(%" PRIu64 ") Pause %s", event->id, event->name);
    if (event->label)
        text_append(&title, " (%s)", event->label);
    if (event->cause)
        text_append(&title, " (%s)", event->cause);
    log_write(LOG_INFO, TAG(gc) | TAG(start), event->start_ns, "%s", title);
    for (size_t i = 0; i < event->note_count; i++)
        log_write(LOG_INFO, TAG(gc), event->end_ns, "GC(%" PRIu64 ") %s", event->id, event->notes[i]);
    log_write(LOG_INFO, TAG(gc), event->end_ns, "%s %zuM->%zuM(%zuM) %.3fms", title, event->before.used_bytes / MIB,
              event->after.used_bytes / MIB, event->after.capacity_bytes / MIB,
              milliseconds(event->start_ns, event->end_ns));
}

static void log_phase(const PhaseEvent *event) {
    if (event->end_ns)
        log_write(LOG_INFO, TAG(gc), event->end_ns, "GC(%" PRIu64 ") %s %.3fms", event->id, event->name,
                  milliseconds(event->start_ns, event->end_ns));
    else
        log_write(LOG_INFO, TAG(gc), event->start_ns, "GC(%" PRIu64 ") %s", event->id, event->name);
}

static void log_pause(const PauseEvent *pause) {
    static uint64_t previous_release_ns;
    FOR_EACH(collection, &pause->collections)
        log_collection(collection);
    log_write(LOG_INFO, TAG(safepoint), pause->released_ns,
              "Safepoint \"%s\", Time since last: %" PRIu64 " ns, Reaching safepoint: %" PRIu64
              " ns, Cleanup: 0 ns, At safepoint: %" PRIu64 " ns, Total: %" PRIu64 " ns",
              pause->cause, pause->requested_ns - previous_release_ns, pause->stopped_ns - pause->requested_ns,
              pause->released_ns - pause->stopped_ns, pause->released_ns - pause->requested_ns);
    previous_release_ns = pause->released_ns;
}

void gc_log_start(void) {
    static const Sink sink = {.start = log_start, .pause = log_pause, .phase = log_phase};
    events_add_sink(&sink);
}
