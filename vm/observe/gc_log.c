/* gc_log.c: the sink that turns the heap's events into HotSpot's log lines. */
#include "vm/observe/events.h"
#include "vm/observe/log.h"

#include <inttypes.h>

static void log_start(const StartEvent *event) {
    uint64_t now = uptime_ns();
    log_write(LOG_INFO, TAG(gc), now, "Using %s", event->collector->type->log_name);
    log_write(LOG_INFO, TAG(gc) | TAG(init), now, "Heap Initial Capacity: %zuM", event->config.initial_bytes / MIB);
    log_write(LOG_INFO, TAG(gc) | TAG(init), now, "Heap Max Capacity: %zuM", event->config.max_bytes / MIB);
}

static void log_pause(const PauseEvent *pause) {
    static uint64_t previous_release_ns;
    FOR_EACH(collection, &pause->collections) {
        const char *kind = collection_kind_name(collection->kind);
        log_write(LOG_INFO, TAG(gc) | TAG(start), collection->start_ns, "GC(%" PRIu64 ") Pause %s (%s)", collection->id,
                  kind, pause->cause);
        log_write(LOG_INFO, TAG(gc), collection->end_ns, "GC(%" PRIu64 ") Pause %s (%s) %zuM->%zuM(%zuM) %.3fms",
                  collection->id, kind, pause->cause, collection->before.used_bytes / MIB,
                  collection->after.used_bytes / MIB, collection->after.capacity_bytes / MIB,
                  (double)(collection->end_ns - collection->start_ns) / 1e6);
    }
    log_write(LOG_INFO, TAG(safepoint), pause->released_ns,
              "Safepoint \"%s\", Time since last: %" PRIu64 " ns, Reaching safepoint: %" PRIu64
              " ns, Cleanup: 0 ns, At safepoint: %" PRIu64 " ns, Total: %" PRIu64 " ns",
              pause->cause, pause->requested_ns - previous_release_ns, pause->stopped_ns - pause->requested_ns,
              pause->released_ns - pause->stopped_ns, pause->released_ns - pause->requested_ns);
    previous_release_ns = pause->released_ns;
}

void gc_log_start(void) {
    static const Sink sink = {.start = log_start, .pause = log_pause};
    events_add_sink(&sink);
}
