/* log_run.c: see log_run.h. */
#include "lab/read/log_run.h"

#include "lab/read/log_collection.h"
#include "lab/read/log_extent.h"
#include "lab/read/log_kind.h"
#include "lab/read/log_repeats.h"
#include "lab/read/log_stops.h"
#include "lab/read/log_vm.h"

#define LONGEST_START_UP (60 * (Nanoseconds)SECOND)

struct LogRun {
    Recording *recording;
    Listener *listener;
    LogStops *stops;
    LogRepeats *repeats;
    LogCollection collection;
    LogExtent extent;

    Nanoseconds origins[NO_CLOCK]; /* what each clock read at time 0 */
    Nanoseconds now;               /* the last line's time, from the origin */

    Nanoseconds last_stop_time; /* of its line */
    int64_t last_pause_id, latest_id;
    char *first_pause; /* its text */

    bool has_marking_steps;
    Nanoseconds cycle_start; /* of ZGC's cycle */
    const char *operation;   /* of JDK 11's safepoint */
    GHashTable *thread_ids;  /* by name */
    GArray *no_readings;
};

LogRun *log_run_new(Recording *recording, Listener *listener) {
    LogRun *run = g_new(LogRun, 1);
    *run = (LogRun){
        .recording = recording,
        .listener = listener,
        .stops = log_stops_new(recording, listener),
        .repeats = log_repeats_new(),
        .collection = log_collection_begin(recording),
        .extent = log_extent_begin(),
        .origins = {UNKNOWN, UNKNOWN, UNKNOWN},
        .now = UNKNOWN,
        .last_stop_time = UNKNOWN,
        .last_pause_id = UNKNOWN,
        .latest_id = UNKNOWN,
        .cycle_start = UNKNOWN,
        .operation = recording_intern(recording, "Safepoint"),
        .thread_ids = g_hash_table_new(NULL, NULL),
        .no_readings = NEW_ARRAY(Reading),
    };
    return run;
}

void log_run_free(LogRun *run) {
    log_stops_free(run->stops);
    log_repeats_free(run->repeats);
    log_collection_clear(&run->collection);
    log_extent_clear(&run->extent);
    g_free(run->first_pause);
    g_hash_table_unref(run->thread_ids);
    g_array_unref(run->no_readings);
    g_free(run);
}

/* ---- Time ---- */

/* Time 0 is the VM's start if the clock tells it, and otherwise that of the first line. */
static void start_clock(LogRun *run, const LogLine *line) {
    LogClock clock = log_line_clock(line);
    Nanoseconds time = line->times[clock], uptime = line->times[CLOCK_OF_UPTIME], first = time - MAX(line->duration, 0);
    Nanoseconds *origin = &run->origins[clock];
    run->extent.has_fine_clock = clock == CLOCK_OF_NANOS;
    if (is_known(uptime))
        *origin = time - uptime > SECOND ? time - uptime : 0;
    else
        *origin = clock == CLOCK_OF_WALL || (run->extent.has_start && time > LONGEST_START_UP) ? MAX(first, 0) : 0;
    bool is_near_start = run->extent.has_start || line->id == 0;
    run->recording->start = run->recording->end = is_near_start ? 0 : MAX(first - *origin, 0);
}

/* By the finest of its clocks that the run has met. */
static Nanoseconds time_of(const LogRun *run, const LogLine *line) {
    for (LogClock clock = 0; clock < NO_CLOCK; clock++)
        if (is_known(line->times[clock]) && is_known(run->origins[clock]))
            return CLAMP(line->times[clock] - run->origins[clock], 0, 4 * LARGEST_NUMBER);
    return UNKNOWN;
}

/* A second output may have a clock of its own. That is set by the line before its first, which is mostly the same. */
static void advance_clock(LogRun *run, const LogLine *line) {
    if (log_line_clock(line) == NO_CLOCK)
        return;
    if (!is_known(run->now))
        start_clock(run, line);
    Nanoseconds time = time_of(run, line);
    run->now = is_known(time) ? time : run->now;
    run->recording->end = MAX(run->recording->end, run->now);
    for (LogClock clock = 0; clock < NO_CLOCK && !is_known(time); clock++)
        if (is_known(line->times[clock]))
            run->origins[clock] = line->times[clock] - run->now;
}

/* A line's time is that of its event's end. */
static Nanoseconds start_of(const LogRun *run, Nanoseconds duration) {
    return is_known(run->now) ? MAX(run->now - duration, 0) : UNKNOWN;
}

/* ---- Whose line it is ---- */

bool log_run_is_foreign(const LogRun *run, const LogLine *line) {
    return is_known(run->now) && !is_known(time_of(run, line)) && !line->tags && !is_known(line->id) &&
           !log_line_is_event(line) && !log_line_starts_run(line);
}

bool log_run_passes_over(LogRun *run, const LogLine *line) {
    Repetition repetition = log_repeats_check(run->repeats, line);
    if (repetition == ECHO)
        advance_clock(run, line);
    if (repetition == REPLAY && log_line_is_pause(line))
        log_collection_clear(&run->collection);
    return repetition != FIRST_TIME;
}

/* Stops follow each other, so their lines are in order of time. Other lines need not be. */
static bool stops_the_mutators(const LogLine *line) { return log_line_is_pause(line) || log_line_is_safepoint(line); }

/* The wall clock may be set back within a run. */
bool log_run_is_contradicted(const LogRun *run, const LogLine *line) {
    if (log_line_has_latest_id(line) && !id_may_follow(run->latest_id, line->id))
        return true;
    if (!log_line_is_event(line))
        return false;
    Nanoseconds time = log_line_clock(line) == CLOCK_OF_WALL ? UNKNOWN : time_of(run, line);
    if (stops_the_mutators(line) && is_known(time) && time + MILLISECOND < run->last_stop_time)
        return true;
    return line->id == 0 && run->last_pause_id > 0 && g_str_equal(line->text, run->first_pause) && !line->generation;
}

/* ---- Pauses ---- */

static void take_pause(LogRun *run, LogLine *line) {
    run->last_pause_id = line->id;
    run->extent.has_pause_lines = true;
    if (!run->first_pause)
        run->first_pause = g_strdup(line->text);
    const char *cause;
    CollectionEvent *event = log_collection_close(&run->collection, line, run->extent.has_start, &cause);
    event->summary.start = start_of(run, line->duration);
    log_stops_close(run->stops, event, cause);
}

static void take_cpu(LogRun *run, const LogLine *line) {
    Nanoseconds user = number_between(line->text, "User=", "s", SECOND),
                system = number_between(line->text, "Sys=", "s", SECOND);
    if (is_known(user) && is_known(system)) {
        log_stops_add_cpu(run->stops, line->id, user + system);
        run->extent.has_cpu = true;
    }
}

/* ---- Beside the mutators ---- */

static void tell_occupancy(LogRun *run, const LogLine *line, const char *kind, Nanoseconds duration) {
    if (!run->extent.has_safepoints)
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
    run->extent.has_cycles = true;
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
    tell_occupancy(run, line, OCCUPANCY_READING, 0);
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
    run->extent.has_safepoints = true;
    if (log_stops_add_safepoint(run->stops, pause))
        return true;
    TELL(run->listener, other_stop, run->recording, &pause);
    return false;
}

/* ---- Lines ---- */

/* Returns whether it was a GC event. */
static bool take_event(LogRun *run, LogLine *line) {
    if (stops_the_mutators(line))
        run->last_stop_time = run->now;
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
    else if (log_line_is_exit(line))
        run->recording->complete = true;
    else if (!run->extent.has_events)
        take_setting(run, rest);
}

void log_run_take(LogRun *run, LogLine *line) {
    run->extent.has_start |= log_line_starts_run(line);
    log_extent_take(&run->extent, line);
    advance_clock(run, line);
    if (log_line_has_latest_id(line))
        run->latest_id = line->id;
    if (is_known(line->id))
        log_vm_guess_collector(run->recording, line);
    if (log_line_is_event(line))
        run->extent.has_events |= take_event(run, line);
    else
        take_other(run, line);
}

void log_run_take_notice(LogRun *run, const LogLine *line) { log_extent_take_notice(&run->extent, line); }

bool log_run_has_events(const LogRun *run) { return run->extent.has_events; }

void log_run_finish(LogRun *run, bool torn) {
    log_stops_flush(run->stops);
    run->extent.is_open = torn || (log_stops_are_open(run->stops) && run->extent.has_plain_lines);
    run->extent.lost_pauses = log_stops_lost(run->stops);
    log_extent_finish(&run->extent, run->recording);
    TELL(run->listener, end, run->recording);
}
