/* gc_log.c: see gc_log.h. Tools parse these lines, so their words and order are HotSpot's. */
#include "vm/observe/gc_log.h"

#include "vm/base/machine.h"
#include "vm/base/text.h"
#include "vm/observe/events.h"
#include "vm/observe/log.h"
#include "vm/observe/phase_log.h"

#include <inttypes.h>
#include <sys/resource.h>

static const Collector *collector;

static double milliseconds(uint64_t start_ns, uint64_t end_ns) { return (double)(end_ns - start_ns) / NS_PER_MS; }

/* A line about a collection or a phase, stamped with its end. */
#define LOG_GC(level, tags, event, format, ...) \
    log_write(level, TAG(gc) | (tags), (event)->end_ns, "GC(%" PRIu64 ") " format, (event)->id, __VA_ARGS__)

/* ---- The beginning and the end ---- */

#define LOG_INIT(...) log_write(LOG_INFO, TAG(gc) | TAG(init), uptime_ns(), __VA_ARGS__)

static void log_start(const StartEvent *event) {
    collector = event->collector;
    log_write(LOG_INFO, TAG(gc), uptime_ns(), "Using %s", collector->type->log_name);
    if (!log_is_enabled(LOG_INFO, TAG(gc) | TAG(init)))
        return;
    LOG_INIT("Version: %s %s", PACKAGE_NAME, PACKAGE_VERSION);
    LOG_INIT("CPUs: %u total, %u available", machine_processor_count(), host_processor_count());
    LOG_INIT("Memory: %zuM", machine_memory_bytes() / MIB);
    LOG_INIT("Compressed Oops: %s", collector->encoding == ENCODING_NARROW ? "Enabled (Zero based)" : "Disabled");
    size_t region_bytes = collector->region_bytes;
    if (region_bytes)
        LOG_INIT("Heap Region Size: %zu%c", region_bytes / (region_bytes < MIB ? KIB : MIB),
                 region_bytes < MIB ? 'K' : 'M');
    LOG_INIT("Heap Initial Capacity: %zuM", event->config.initial_bytes / MIB);
    LOG_INIT("Heap Max Capacity: %zuM", event->config.max_bytes / MIB);
    LOG_INIT("Pre-touch: %s", event->config.pretouching ? "Enabled" : "Disabled");
}

static void log_end(const Totals *totals, const Measurements *last) {
    TagSet tags = TAG(gc) | TAG(heap) | TAG(exit);
    log_write(LOG_INFO, tags, totals->time_ns, "Heap");
    FOR_EACH(pool, &totals->pools)
        log_write(LOG_INFO, tags, totals->time_ns, " %-20s total %zuK, used %zuK", pool->name,
                  pool->usage.capacity_bytes / KIB, pool->usage.used_bytes / KIB);
}

/* ---- A collection's details ---- */

static char *describe_change(HeapUsage before, HeapUsage after) {
    return text_format("%zuK(%zuK)->%zuK(%zuK)", before.used_bytes / KIB, before.capacity_bytes / KIB,
                       after.used_bytes / KIB, after.capacity_bytes / KIB);
}

enum { EDEN, SURVIVORS, OLD, GENERATIONAL_POOL_COUNT };

static HeapUsage young_usage(const Pools *pools) {
    HeapUsage eden = pools->items[EDEN].usage, survivors = pools->items[SURVIVORS].usage;
    return (HeapUsage){eden.used_bytes + survivors.used_bytes, eden.capacity_bytes + survivors.capacity_bytes};
}

static void log_generations(const CollectionEvent *event) {
    const HeapPool *before = event->pools_before.items, *after = event->pools_after.items;
    OWNED char *young = describe_change(young_usage(&event->pools_before), young_usage(&event->pools_after));
    OWNED char *eden = describe_change(before[EDEN].usage, after[EDEN].usage);
    OWNED char *survivors = describe_change(before[SURVIVORS].usage, after[SURVIVORS].usage);
    OWNED char *old = describe_change(before[OLD].usage, after[OLD].usage);
    LOG_GC(LOG_INFO, TAG(heap), event, "%s: %s Eden: %s From: %s", collector->type->young_log_name, young, eden,
           survivors);
    LOG_GC(LOG_INFO, TAG(heap), event, "%s: %s", collector->type->old_log_name, old);
}

static size_t in_regions(size_t bytes) { return (bytes + collector->region_bytes - 1) / collector->region_bytes; }

static void log_regions(const CollectionEvent *event) {
    static const char *const names[] = {[EDEN] = "Eden", [SURVIVORS] = "Survivor", [OLD] = "Old"};
    for (size_t pool = 0; pool < GENERATIONAL_POOL_COUNT; pool++) {
        HeapUsage before = event->pools_before.items[pool].usage, after = event->pools_after.items[pool].usage;
        OWNED char *capacity = text_format("(%zu)", in_regions(after.capacity_bytes));
        LOG_GC(LOG_INFO, TAG(heap), event, "%s regions: %zu->%zu%s", names[pool], in_regions(before.used_bytes),
               in_regions(after.used_bytes), pool == OLD ? "" : capacity);
    }
}

/* Tools know HotSpot's spaces by name, and would stumble over any other. */
static void log_spaces(const CollectionEvent *event) {
    if (event->pools_after.count != GENERATIONAL_POOL_COUNT || !log_is_enabled(LOG_INFO, TAG(gc) | TAG(heap)))
        return;
    if (collector->region_bytes)
        log_regions(event);
    else if (collector->type->young_log_name)
        log_generations(event);
}

static void log_tenuring(const CollectionEvent *event) {
    const Tenuring *tenuring = &event->tenuring;
    LOG_GC(LOG_DEBUG, TAG(age), event, "Desired survivor size %zu bytes, new threshold %u (max threshold %u)",
           tenuring->desired_bytes, tenuring->threshold, tenuring->most_threshold);
    LOG_GC(LOG_TRACE, TAG(age), event, "Age table with threshold %u (max threshold %u)", tenuring->threshold,
           tenuring->most_threshold);
    size_t total = 0;
    for (unsigned age = 1; age <= MARK_AGE_LIMIT; age++)
        if (tenuring->ages.bytes[age])
            LOG_GC(LOG_TRACE, TAG(age), event, "- age %3u: %10zu bytes, %10zu total", age, tenuring->ages.bytes[age],
                   total += tenuring->ages.bytes[age]);
}

static void log_details(const CollectionEvent *event) {
    if (event->lists.workers.count)
        LOG_GC(LOG_INFO, TAG(task), event, "Using %zu workers", event->lists.workers.count);
    if (event->has_tenuring)
        log_tenuring(event);
    log_pause_phases(event, collector->type);
    const size_t *queued = event->queued_references;
    LOG_GC(LOG_DEBUG, TAG(ref), event, "Cleared references: Soft: %zu Weak: %zu Final: %zu Phantom: %zu",
           queued[STRENGTH_SOFT], queued[STRENGTH_WEAK], queued[STRENGTH_FINAL], queued[STRENGTH_PHANTOM]);
    FOR_EACH(measured, &event->lists.measurements)
        LOG_GC(LOG_DEBUG, TAG(stats), event, "%s: %" PRIu64 " %s", measured->metric->name, measured->value,
               measured->metric->unit);
    log_spaces(event);
    size_t before = event->metadata_bytes_before / KIB, after = event->metadata_bytes_after / KIB;
    LOG_GC(LOG_INFO, TAG(metaspace), event, "Metaspace: %zuK(%zuK)->%zuK(%zuK)", before, before, after, after);
}

/* ---- Pauses ---- */

/* GCViewer passes over `gc,ergo`. Under `gc` it warns of a note, but without the full stop would count some as pauses.
 */
static void log_notes(const CollectionEvent *event) {
    FOR_EACH(note, &event->lists.notes) {
        OWNED char *message = text_format("GC(%" PRIu64 ") %s.", event->id, *note);
        log_write_either(LOG_INFO, TAG(gc) | TAG(ergo), TAG(gc), event->end_ns, message);
    }
}

static void log_collection(const CollectionEvent *event) {
    OWNED char *title = text_format("Pause %s", event->name);
    if (event->label)
        text_append(&title, " (%s)", event->label);
    if (event->cause)
        text_append(&title, " (%s)", event->cause);
    if (event->kind == COLLECTION_STEP && collector->type->log_style != LOG_STYLE_SIZES) {
        LOG_GC(LOG_INFO, 0, event, "%s %.3fms", title, milliseconds(event->start_ns, event->end_ns));
        return;
    }
    log_write(LOG_INFO, TAG(gc) | TAG(start), event->start_ns, "GC(%" PRIu64 ") %s", event->id, title);
    log_notes(event);
    log_details(event);
    LOG_GC(LOG_INFO, 0, event, "%s %zuM->%zuM(%zuM) %.3fms", title, event->before.used_bytes / MIB,
           event->after.used_bytes / MIB, event->after.capacity_bytes / MIB,
           milliseconds(event->start_ns, event->end_ns));
}

static struct rusage usage_before_pause;

static void note_cpu_times(void) {
    if (log_is_enabled(LOG_INFO, TAG(gc) | TAG(cpu)))
        getrusage(RUSAGE_SELF, &usage_before_pause);
}

static double seconds_between(struct timeval start, struct timeval end) {
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_usec - start.tv_usec) / 1e6;
}

/* The line is for the whole pause, and has its last collection's id. */
static void log_cpu_times(const PauseEvent *pause) {
    struct rusage now;
    if (!pause->collections.count || !log_is_enabled(LOG_INFO, TAG(gc) | TAG(cpu)) || getrusage(RUSAGE_SELF, &now) != 0)
        return;
    LOG_GC(LOG_INFO, TAG(cpu), &pause->collections.items[pause->collections.count - 1],
           "User=%.2fs Sys=%.2fs Real=%.2fs", seconds_between(usage_before_pause.ru_utime, now.ru_utime),
           seconds_between(usage_before_pause.ru_stime, now.ru_stime),
           milliseconds(pause->requested_ns, pause->released_ns) / 1e3);
}

static void log_pause(const PauseEvent *pause) {
    static uint64_t previous_release_ns;
    FOR_EACH(collection, &pause->collections)
        log_collection(collection);
    log_cpu_times(pause);
    log_write(LOG_INFO, TAG(safepoint), pause->released_ns,
              "Safepoint \"%s\", Time since last: %" PRIu64 " ns, Reaching safepoint: %" PRIu64
              " ns, Cleanup: 0 ns, At safepoint: %" PRIu64 " ns, Total: %" PRIu64 " ns",
              pause->cause, pause->requested_ns - previous_release_ns, pause->stopped_ns - pause->requested_ns,
              pause->released_ns - pause->stopped_ns, pause->released_ns - pause->requested_ns);
    previous_release_ns = pause->released_ns;
}

/* ---- Between pauses ---- */

static size_t percent_used(HeapUsage usage) { return usage.used_bytes * 100 / usage.limit_bytes; }

static void log_whole_cycle(const PhaseEvent *event) {
    if (collector->type->log_style == LOG_STYLE_TRIGGER && !event->end_ns)
        log_write(LOG_INFO, TAG(gc), event->start_ns, "Trigger: %s", event->cause);
    if (collector->type->log_style == LOG_STYLE_PERCENTAGE && event->end_ns)
        LOG_GC(LOG_INFO, 0, event, "%s (%s) %zuM(%zu%%)->%zuM(%zu%%)", event->name, event->cause,
               event->before.used_bytes / MIB, percent_used(event->before), event->after.used_bytes / MIB,
               percent_used(event->after));
}

/* Tools expect sizes of the phases that HotSpot calls cleanups, and of no others. */
static void log_ended_phase(const PhaseEvent *event) {
    double duration = milliseconds(event->start_ns, event->end_ns);
    TagSet tags = collector->type->log_style == LOG_STYLE_PERCENTAGE ? TAG(phases) : 0;
    if (strstr(event->name, "cleanup"))
        LOG_GC(LOG_INFO, tags, event, "%s %zuM->%zuM(%zuM) %.3fms", event->name, event->before.used_bytes / MIB,
               event->after.used_bytes / MIB, event->after.capacity_bytes / MIB, duration);
    else
        LOG_GC(LOG_INFO, tags, event, "%s %.3fms", event->name, duration);
}

static void log_phase(const PhaseEvent *event) {
    if (collector->type->log_style != LOG_STYLE_SIZES) {
        if (event->cause)
            log_whole_cycle(event);
        else if (event->end_ns)
            log_ended_phase(event);
        return;
    }
    TagSet tags = event->is_in_named_cycle ? TAG(marking) : 0;
    if (event->end_ns)
        LOG_GC(LOG_INFO, tags, event, "%s %.3fms", event->name, milliseconds(event->start_ns, event->end_ns));
    else
        log_write(LOG_INFO, TAG(gc) | tags, event->start_ns, "GC(%" PRIu64 ") %s", event->id, event->name);
}

/* HotSpot logs only the kinds that it calls stalls. */
static void log_stall(const StallEvent *event) {
    log_write(strstr(event->cause, "Stall") ? LOG_INFO : LOG_DEBUG, TAG(gc), event->end_ns, "%s (%s) %.3fms",
              event->cause, event->thread_name, milliseconds(event->start_ns, event->end_ns));
}

void gc_log_start(void) {
    static const Sink sink = {.start = log_start,
                              .before_pause = note_cpu_times,
                              .pause = log_pause,
                              .phase = log_phase,
                              .stall = log_stall,
                              .end = log_end};
    events_add_sink(&sink);
}
