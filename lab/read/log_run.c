/* log_run.c: see log_run.h. */
#include "lab/read/log_run.h"

#include "lab/read/log_collection.h"
#include "lab/read/log_kind.h"
#include "lab/read/log_stops.h"
#include "lab/read/log_vm.h"

#include <inttypes.h>

#define LONGEST_START_UP (60 * (Nanoseconds)SECOND)

struct LogRun {
    Recording *recording;
    Listener *listener;
    LogStops *stops;
    LogCollection collection;

    Nanoseconds origin; /* of the lines' clock */
    Nanoseconds now;    /* the last line's time, from the origin */
    bool has_fine_clock, is_on_wall_clock;

    bool has_start, has_events, has_safepoints, has_cpu, has_marking_steps, at_new_file;
    int64_t highest_id;

    /* The last pause line, and the text of the first. */
    Nanoseconds last_pause_time;
    int64_t last_pause_id;
    char *first_pause;

    Nanoseconds cycle_start; /* of ZGC's cycle */
    const char *operation;   /* of JDK 11's safepoint */
    GHashTable *thread_ids;  /* by name */
    int64_t other_safepoints;
    Nanoseconds other_safepoints_time;
    GArray *no_readings;
};

LogRun *log_run_new(Recording *recording, Listener *listener) {
    LogRun *run = g_new(LogRun, 1);
    *run = (LogRun){
        .recording = recording,
        .listener = listener,
        .stops = log_stops_new(recording, listener),
        .collection = log_collection_begin(recording),
        .origin = UNKNOWN,
        .now = UNKNOWN,
        .highest_id = UNKNOWN,
        .last_pause_time = UNKNOWN,
        .last_pause_id = UNKNOWN,
        .cycle_start = UNKNOWN,
        .operation = recording_intern(recording, "Safepoint"),
        .thread_ids = g_hash_table_new(NULL, NULL),
        .no_readings = NEW_ARRAY(Reading),
    };
    return run;
}

void log_run_free(LogRun *run) {
    log_stops_free(run->stops);
    log_collection_clear(&run->collection);
    g_free(run->first_pause);
    g_hash_table_unref(run->thread_ids);
    g_array_unref(run->no_readings);
    g_free(run);
}

/* ---- Time ---- */

/* Time 0 is the VM's start if the clock tells it, and otherwise that of the first line. */
static void start_clock(LogRun *run, const LogLine *line) {
    Nanoseconds time = log_line_time(line), first = time - MAX(line->duration, 0);
    run->has_fine_clock = is_known(line->nanos);
    run->is_on_wall_clock = !is_known(line->nanos) && !is_known(line->uptime);
    if (is_known(line->uptime))
        run->origin = time - line->uptime > SECOND ? time - line->uptime : 0;
    else
        run->origin = run->is_on_wall_clock || (run->has_start && time > LONGEST_START_UP) ? MAX(first, 0) : 0;
    bool is_near_start = run->has_start || line->id == 0;
    run->recording->start = run->recording->end = is_near_start ? 0 : MAX(first - run->origin, 0);
}

static void advance_clock(LogRun *run, const LogLine *line) {
    Nanoseconds time = log_line_time(line);
    if (!is_known(time))
        return;
    if (!is_known(run->origin))
        start_clock(run, line);
    run->now = MAX(time - run->origin, 0);
    run->recording->end = MAX(run->recording->end, run->now);
}

/* A line's time is that of its event's end. */
static Nanoseconds start_of(const LogRun *run, Nanoseconds duration) {
    return is_known(run->now) ? MAX(run->now - duration, 0) : UNKNOWN;
}

static void check_for_gap(LogRun *run, int64_t id) {
    if (run->at_new_file && is_known(run->highest_id) && id > run->highest_id + 2) /* a cycle's id may be unlogged */
        recording_add_limit(run->recording,
                            "A rotated file is missing: GC(%" PRId64 ") to GC(%" PRId64
                            ") are not in the log, so its totals are too low.",
                            run->highest_id + 1, id - 1);
    run->at_new_file = false;
    run->highest_id = MAX(run->highest_id, id);
}

void log_run_next_file(LogRun *run) { run->at_new_file = true; }

bool log_run_is_contradicted(const LogRun *run, const LogLine *line) {
    if (!log_line_is_pause(line) || !run->first_pause)
        return false;
    Nanoseconds time = log_line_time(line);
    if (is_known(time) && !run->is_on_wall_clock && time < run->last_pause_time - MILLISECOND)
        return true;
    return line->id == 0 && run->last_pause_id > 0 && g_str_equal(line->text, run->first_pause) && !line->generation;
}

/* ---- Pauses ---- */

static void take_pause(LogRun *run, LogLine *line) {
    run->last_pause_time = log_line_time(line);
    run->last_pause_id = line->id;
    if (!run->first_pause)
        run->first_pause = g_strdup(line->text);
    const char *cause;
    CollectionEvent *event = log_collection_close(&run->collection, line, run->has_start, &cause);
    event->summary.start = start_of(run, line->duration);
    log_stops_close(run->stops, event, cause);
}

static void take_cpu(LogRun *run, const LogLine *line) {
    Nanoseconds user = number_between(line->text, "User=", "s", SECOND),
                system = number_between(line->text, "Sys=", "s", SECOND);
    if (is_known(user) && is_known(system)) {
        log_stops_add_cpu(run->stops, line->id, user + system);
        run->has_cpu = true;
    }
}

/* ---- Beside the mutators ---- */

static void tell_occupancy(LogRun *run, const LogLine *line, const char *kind, Nanoseconds duration) {
    if (!run->has_safepoints)
        log_stops_flush(run->stops); /* to keep collections in order */
    Collection collection = collection_unknown();
    collection.start = start_of(run, duration);
    collection.duration = duration;
    collection.kind = recording_intern(run->recording, kind);
    collection.id = MAX(line->id, 0);
    collection_take_sizes(line, &collection);
    TELL(run->listener, occupancy, run->recording, &collection);
}

static void tell_phase(LogRun *run, const LogLine *line, const char *name, Nanoseconds duration, bool whole_cycle) {
    g_autofree char *qualified = line->generation ? g_strdup_printf("%s (%s)", name, line->generation) : NULL;
    PhaseEvent phase = {
        .summary = {start_of(run, duration), duration, UNKNOWN,
                    recording_intern(run->recording, qualified ? qualified : name), whole_cycle},
        .id = line->id,
        .thread = UNKNOWN,
        .generation = recording_intern(run->recording, line->generation),
        .cost = NO_COST,
        .readings = run->no_readings,
    };
    TELL(run->listener, phase, run->recording, &phase);
}

static void take_concurrent_phase(LogRun *run, LogLine *line) {
    char *groups = cut_groups(line->text);
    for (const char *group; (group = cut_next_group(&groups));)
        if (names_generation(group))
            line->generation = group;
    run->has_marking_steps |= g_str_equal(line->text, "Concurrent Mark From Roots"); /* a part of G1's marking */
    bool spans_others = g_str_has_suffix(line->text, " Cycle") ||
                        (run->has_marking_steps && g_str_equal(line->text, "Concurrent Mark"));
    tell_phase(run, line, line->text, line->duration, spans_others);
    if (is_known(line->sizes.after))
        tell_occupancy(run, line, line->text, line->duration);
}

/* Only generational ZGC gives the duration. The older one logs the start, under gc*. */
static void take_zgc_cycle(LogRun *run, LogLine *line) {
    if (!is_known(line->sizes.after)) {
        run->cycle_start = run->now;
        return;
    }
    Nanoseconds duration = line->duration;
    if (!is_known(duration) && is_known(run->cycle_start))
        duration = MAX(run->now - run->cycle_start, 0);
    run->cycle_start = UNKNOWN;
    cut_groups(line->text);
    if (is_known(duration))
        tell_phase(run, line, line->text, duration, true);
    tell_occupancy(run, line, line->text, MAX(duration, 0));
}

/* Heap: 200M reserved, 200M (100.00%) committed, 10903K (5.32%) used */
static void take_epsilon_reading(LogRun *run, LogLine *line) {
    const char *committed = text_after(line->text, "reserved, "), *used = text_after(line->text, "committed, ");
    line->sizes.capacity = scan_size(&committed);
    line->sizes.before = line->sizes.after = scan_size(&used);
    if (!run->recording->collector)
        log_vm_name_collector(run->recording, "Epsilon");
    tell_occupancy(run, line, "Occupancy", 0);
}

static void take_stall(LogRun *run, LogLine *line) {
    char *name = cut_groups(line->text) + 1;
    name[strlen(name) - 1] = '\0';
    const char *thread = recording_intern(run->recording, name);
    if (!g_hash_table_contains(run->thread_ids, thread))
        g_hash_table_insert(run->thread_ids, (char *)thread, GUINT_TO_POINTER(g_hash_table_size(run->thread_ids) + 1));
    Stall stall = {start_of(run, line->duration), line->duration,
                   GPOINTER_TO_UINT(g_hash_table_lookup(run->thread_ids, thread)), thread,
                   recording_intern(run->recording, line->text)};
    run->recording->shows_stalls = true;
    TELL(run->listener, stall, run->recording, &stall);
}

/* Returns whether it was the collector's. */
static bool take_safepoint(LogRun *run, LogLine *line) {
    Pause pause = {
        .duration = log_line_safepoint_duration(line), .cpu = UNKNOWN, .rss = UNKNOWN, .cause = run->operation};
    if (log_line_starts(line, STOPPED_IN_JDK_11)) {
        pause.time_to_safepoint = number_between(line->text, "Stopping threads took: ", " seconds", SECOND);
    } else {
        pause.time_to_safepoint = number_between(line->text, ", Reaching safepoint: ", " ns", 1);
        char *name = strchr(line->text, '"') + 1;
        name[strcspn(name, "\"")] = '\0';
        pause.cause = recording_intern(run->recording, name);
    }
    pause.start = start_of(run, pause.duration);
    run->has_safepoints = true;
    if (log_stops_add_safepoint(run->stops, pause))
        return true;
    run->other_safepoints++;
    run->other_safepoints_time = add_known(run->other_safepoints_time, pause.duration);
    return false;
}

/* ---- Lines ---- */

/* Returns whether it was a GC event. */
static bool take_event(LogRun *run, LogLine *line) {
    if (log_line_is_safepoint(line))
        return take_safepoint(run, line);
    if (log_line_is_pause(line))
        take_pause(run, line);
    else if (log_line_is_about_zgc_cycle(line))
        take_zgc_cycle(run, line);
    else if (log_line_is_concurrent_phase(line))
        take_concurrent_phase(run, line);
    else if (log_line_is_stall(line))
        take_stall(run, line);
    else
        take_epsilon_reading(run, line);
    return true;
}

static void take_setting(LogRun *run, const char *text) {
    log_vm_take_setting(run->recording, text);
    log_collection_take_setting(&run->collection, text);
}

static void take_other(LogRun *run, LogLine *line) {
    const char *rest = line->text;
    if (log_line_starts(line, "To-space exhausted") || log_line_starts(line, "Promotion failed"))
        log_collection_take_note(&run->collection, line);
    else if (log_line_is_about_pause(line))
        log_stops_open(run->stops, line->id);
    else if (log_line_is_about_zgc_cycle(line))
        take_zgc_cycle(run, line);
    else if (is_known(line->id) && log_line_starts(line, "User="))
        take_cpu(run, line);
    else if (is_known(line->id))
        log_collection_take_detail(&run->collection, line, log_stops_are_open(run->stops));
    else if (scan_literal(&rest, "Entering safepoint region: "))
        run->operation = recording_intern(run->recording, rest);
    else if (log_line_collector(line))
        log_vm_name_collector(run->recording, log_line_collector(line));
    else if (g_str_equal(rest, "Heap") && (!line->tags || g_str_has_suffix(line->tags, ",exit")))
        run->recording->complete = true;
    else if (!run->has_events)
        take_setting(run, rest);
}

void log_run_take(LogRun *run, LogLine *line) {
    run->has_start |= log_line_starts_run(line);
    advance_clock(run, line);
    if (is_known(line->id)) {
        check_for_gap(run, line->id);
        log_vm_guess_collector(run->recording, line);
    }
    if (log_line_is_event(line))
        run->has_events |= take_event(run, line);
    else
        take_other(run, line);
}

bool log_run_has_events(const LogRun *run) { return run->has_events; }

/* ---- What the log cannot show ---- */

static void describe_extent(LogRun *run) {
    Recording *recording = run->recording;
    if (recording->cut_off)
        recording_add_limit(recording, "The log is cut off: the VM was killed or is still running.");
    else if (!recording->complete)
        recording_add_limit(recording, "The log does not say when the VM exited, so the run ends at its last line.");
    if (!is_known(recording->end))
        recording_add_limit(recording, "The log has no times, so it shows no throughput, utilisation or timeline. "
                                       "The decorator uptimenanos adds them.");
    else if (!run->has_fine_clock)
        recording_add_limit(recording, "The log's times are whole milliseconds, so utilisation in windows of a few "
                                       "milliseconds is approximate.");
    if (!run->has_start)
        recording_add_limit(recording, "The log lacks the VM's first lines, so it may be only a part of the run.");
}

static void describe_pauses(LogRun *run) {
    Recording *recording = run->recording;
    if (!recording->shows_pauses)
        recording_add_limit(recording, "The log does not show pauses. For ZGC, -Xlog:gc* adds them.");
    else if (!run->has_safepoints && run->first_pause)
        recording_add_limit(recording,
                            "Pauses lack the time to safepoint, so they are too short. -Xlog:safepoint adds it.");
    if (run->other_safepoints > 0)
        recording_add_limit(recording,
                            "Stops that collected nothing are not counted as pauses: %" PRId64 ", of %.3f ms in all.",
                            run->other_safepoints, in_milliseconds(run->other_safepoints_time));
    if (!recording->shows_stalls)
        recording_add_limit(recording, "The log does not show the delays of single threads by pacing or by waiting "
                                       "for memory, so utilisation may be too high.");
}

void log_run_finish(LogRun *run, bool torn) {
    Recording *recording = run->recording;
    log_stops_flush(run->stops);
    recording->cut_off = !recording->complete && (torn || log_stops_are_open(run->stops));
    recording->shows_pauses |= !log_vm_collector_is(recording, "zgc") || !run->has_events;
    recording->shows_stalls |= !log_vm_collector_is(recording, "shenandoah") && g_strcmp0(recording->vm, "Midden") != 0;
    describe_extent(run);
    describe_pauses(run);
    recording_add_limit(recording,
                        "A log rounds the heap's sizes down to MiB, and allocation is estimated from those.");
    recording_add_limit(recording, run->has_cpu
                                       ? "A log gives the CPU time of pauses only, to 10 ms each. Only for an "
                                         "iteration that the lab timed is it that of all the collector's threads."
                                       : "The log shows no CPU time.");
    recording_add_limit(
        recording, "A log shows no workers' time, counters or resident memory, nor what a full collection copied.");
    TELL(run->listener, end, recording);
}
