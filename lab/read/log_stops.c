/* log_stops.c: see log_stops.h. */
#include "lab/read/log_stops.h"

enum {
    MOST_HELD = 8,   /* more collections than any collector makes in one stop */
    ROUNDING = 1000, /* of a pause line's duration */
};

typedef struct Held {
    CollectionEvent *event;
    const char *cause;
    Nanoseconds cpu;
    bool shares_stop; /* with the one before */
} Held;

struct LogStops {
    Recording *recording;
    Listener *listener;
    Held held[MOST_HELD];
    size_t count;
    int64_t opened_last, opened_before; /* the ids of the last two opening lines */
    int64_t unclosed;                   /* opening lines that no line has closed */
    bool is_open, has_pause_lines;
    Nanoseconds released; /* when the last pause ended */
    GArray *no_readings;
};

LogStops *log_stops_new(Recording *recording, Listener *listener) {
    LogStops *stops = g_new(LogStops, 1);
    *stops = (LogStops){recording, listener, .opened_last = UNKNOWN, .opened_before = UNKNOWN,
                        .no_readings = NEW_ARRAY(Reading)};
    return stops;
}

void log_stops_free(LogStops *stops) {
    for (size_t i = 0; i < stops->count; i++)
        collection_event_free(stops->held[i].event);
    g_array_unref(stops->no_readings);
    g_free(stops);
}

/* ---- Letting go ---- */

static Nanoseconds duration_of_first(const LogStops *stops, size_t count) {
    Nanoseconds total = 0;
    for (size_t i = 0; i < count; i++)
        total = add_known(total, stops->held[i].event->summary.duration);
    return total;
}

/* Times are rounded, often to a millisecond, and durations are not. So it is starts that give way, to keep pauses from
 * overlapping and each collection within its pause. */
static void place(LogStops *stops, Pause *pause, size_t count) {
    if (!is_known(pause->start))
        return;
    Recording *recording = stops->recording;
    pause->start = CLAMP(pause->start, stops->released, INT64_MAX / 2);
    stops->released = MIN(pause->start + pause->duration, INT64_MAX / 2);
    recording->start = MIN(recording->start, pause->start);
    recording->end = MAX(recording->end, stops->released);

    Nanoseconds earliest = pause->start + CLAMP(pause->time_to_safepoint, 0, pause->duration);
    Nanoseconds left = duration_of_first(stops, count);
    for (size_t i = 0; i < count; i++) {
        Collection *collection = &stops->held[i].event->summary;
        collection->start = MAX(pause->start, MIN(MAX(collection->start, earliest), stops->released - left));
        earliest = collection->start + collection->duration;
        left -= collection->duration;
    }
}

/* Makes one pause of the first `count` held. */
static void release(LogStops *stops, size_t count, Pause summary) {
    CollectionEvent *collections[MOST_HELD];
    for (size_t i = 0; i < count; i++) {
        collections[i] = stops->held[i].event;
        summary.cpu = add_known(summary.cpu, stops->held[i].cpu);
    }
    if (count > 0)
        summary.cause = stops->held[0].cause;
    place(stops, &summary, count);
    stops->recording->shows_pauses = true;
    PauseEvent pause = {summary, UNKNOWN, {summary.cpu, NULL}, stops->no_readings, collections, count};
    TELL(stops->listener, pause, stops->recording, &pause);
    for (size_t i = 0; i < count; i++)
        collection_event_free(collections[i]);
    stops->count -= count;
    memmove(stops->held, stops->held + count, stops->count * sizeof(Held));
}

static void release_oldest(LogStops *stops) {
    size_t count = 1;
    while (count < stops->count && stops->held[count].shares_stop)
        count++;
    release(stops, count,
            (Pause){stops->held[0].event->summary.start, duration_of_first(stops, count), UNKNOWN, UNKNOWN, UNKNOWN});
}

void log_stops_flush(LogStops *stops) {
    while (stops->count > 0)
        release_oldest(stops);
}

/* ---- Pause lines ---- */

void log_stops_open(LogStops *stops, int64_t id) {
    stops->opened_before = stops->opened_last;
    stops->opened_last = id;
    stops->is_open = true;
    stops->unclosed++;
}

int64_t log_stops_lost(const LogStops *stops) { return stops->unclosed - stops->is_open; }

bool log_stops_are_open(const LogStops *stops) { return stops->is_open; }

/* In JDK 11, Serial and CMS log a full collection within the young one that gave up, and CMS may log a young one
 * within its remark. The inner one closes first, and has the later id. */
static bool encloses(const LogStops *stops, const Collection *outer, const Held *last) {
    const Collection *inner = &last->event->summary;
    if (outer->id >= inner->id || outer->duration < inner->duration)
        return false;
    if (is_known(stops->opened_last))
        return stops->opened_before == outer->id && stops->opened_last == inner->id;
    if (g_str_equal(outer->kind, "Young") && g_str_equal(inner->kind, "Full"))
        return outer->id + 1 == inner->id;
    return g_str_equal(outer->kind, "Remark") && g_str_equal(last->cause, "CMS Final Remark");
}

/* Leaves `outer` only its own time and its own change to the heap, and puts the two in the order of their work. */
static void unnest(Held *inner, Held *outer) {
    Collection *part = &inner->event->summary, *whole = &outer->event->summary;
    whole->duration -= part->duration;
    if (g_strcmp0(part->kind, "Full") == 0) {
        whole->used_after = part->used_before;
        whole->allocated = part->allocated;
        whole->promoted = UNKNOWN;
        part->allocated = is_known(part->allocated) ? 0 : UNKNOWN;
        Held first = *outer;
        *outer = *inner;
        first.shares_stop = inner->shares_stop;
        *inner = first;
    } else {
        whole->used_before = part->used_after;
        part->start = whole->start;
    }
    outer->shares_stop = true;
}

void log_stops_close(LogStops *stops, CollectionEvent *collection, const char *cause) {
    if (stops->count == MOST_HELD)
        release_oldest(stops);
    Held *held = &stops->held[stops->count++];
    *held = (Held){collection, cause, UNKNOWN};
    if (stops->count > 1 && encloses(stops, &collection->summary, held - 1))
        unnest(held - 1, held);
    stops->unclosed -= stops->unclosed > 0;
    stops->is_open = false;
    stops->has_pause_lines = true;
}

/* A concurrent phase's line has its cycle's id too, but comes later. */
void log_stops_add_cpu(LogStops *stops, int64_t id, Nanoseconds cpu) {
    for (size_t i = stops->count; i-- > 0;) {
        if (stops->held[i].event->summary.id == id) {
            if (!is_known(stops->held[i].cpu))
                stops->held[i].cpu = cpu;
            return;
        }
    }
}

/* ---- Safepoint lines ---- */

static bool is_collectors_operation(const char *name) {
    static const char *const prefixes[] = {"G1",    "GenCollect", "Serial",     "Parallel", "CMS_",
                                           "CGC_",  "CollectFor", "ZOperation", "ZMark",    "ZRelocate",
                                           "XMark", "XRelocate",  "Shenandoah"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i]))
            return true;
    return false;
}

bool log_stops_add_safepoint(LogStops *stops, Pause safepoint) {
    while (duration_of_first(stops, stops->count) > safepoint.duration + ROUNDING * (Nanoseconds)stops->count)
        release_oldest(stops);
    /* Without pause lines, as in ZGC's plain log, only the name tells. */
    if (stops->count == 0 && (stops->has_pause_lines || !is_collectors_operation(safepoint.cause)))
        return false;
    release(stops, stops->count, safepoint);
    return true;
}
