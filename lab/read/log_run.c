/* log_run.c: see log_run.h. */
#include "lab/read/log_run.h"

#include "lab/read/log_stops.h"

#include <inttypes.h>

#define LONGEST_START_UP (60 * (Nanoseconds)SECOND)

struct LogRun {
    Recording *recording;
    Listener *listener;
    Stops *stops;

    Nanoseconds origin; /* of the lines' clock */
    Nanoseconds now;    /* the last line's time, from the origin */
    bool has_fine_clock, is_on_wall_clock;

    bool has_start, has_events, has_safepoints, has_cpu, has_marking_steps, at_new_file;
    int64_t highest_id;

    /* The last pause line, and the text of the first. */
    Nanoseconds last_pause_time;
    int64_t last_pause_id;
    char *first_pause;

    CollectionEvent *details; /* what lines have said of a collection that has not closed, or NULL */
    Bytes region_size, last_used;
    Nanoseconds cycle_start; /* of ZGC's cycle */
    const char *operation;   /* of JDK 11's safepoint */
    GHashTable *thread_ids;  /* by name */
    int64_t other_safepoints;
    Nanoseconds other_safepoints_time;
    GArray *no_samples;
};

LogRun *log_run_new(Recording *recording, Listener *listener) {
    LogRun *run = g_new(LogRun, 1);
    *run = (LogRun){
        .recording = recording,
        .listener = listener,
        .stops = stops_new(recording, listener),
        .origin = UNKNOWN,
        .now = UNKNOWN,
        .highest_id = UNKNOWN,
        .last_pause_time = UNKNOWN,
        .last_pause_id = UNKNOWN,
        .region_size = UNKNOWN,
        .last_used = UNKNOWN,
        .cycle_start = UNKNOWN,
        .operation = recording_intern(recording, "Safepoint"),
        .thread_ids = g_hash_table_new(NULL, NULL),
        .no_samples = NEW_ARRAY(Sample),
    };
    return run;
}

void log_run_free(LogRun *run) {
    stops_free(run->stops);
    g_clear_pointer(&run->details, collection_event_free);
    g_free(run->first_pause);
    g_hash_table_unref(run->thread_ids);
    g_array_unref(run->no_samples);
    g_free(run);
}

/* ---- Kinds of line ---- */

/* The text after the first `label`, or "". */
static const char *after(const char *text, const char *label) {
    const char *found = strstr(text, label);
    return found ? found + strlen(label) : "";
}

/* The number between `label` and `suffix`. */
static int64_t labelled(const char *text, const char *label, const char *suffix, int64_t unit) {
    text = after(text, label);
    int64_t number = scan_number(&text, unit);
    return scan_literal(&text, suffix) ? number : UNKNOWN;
}

static bool starts(const LogLine *line, const char *prefix) {
    const char *text = line->text;
    return scan_literal(&text, prefix);
}

static bool is_about_pause(const LogLine *line) {
    return is_known(line->id) && line->indent == 0 && starts(line, "Pause ");
}

static bool is_pause(const LogLine *line) { return is_about_pause(line) && is_known(line->duration); }

static bool is_about_zgc_cycle(const LogLine *line) {
    return is_known(line->id) && (starts(line, "Garbage Collection (") || starts(line, "Major Collection (") ||
                                  starts(line, "Minor Collection ("));
}

static bool is_concurrent_phase(const LogLine *line) {
    if (!is_known(line->id) || !is_known(line->duration) || line->is_detail || line->indent > 0 || is_about_pause(line))
        return false;
    return starts(line, "Concurrent ") || starts(line, "Coalescing ") || g_strcmp0(line->tags, "gc") == 0;
}

/* A stall with an id is a collector thread's own. */
static bool is_stall(const LogLine *line) {
    return !is_known(line->id) && is_known(line->duration) && log_line_may_be(line, "gc") &&
           g_str_has_suffix(line->text, ")") &&
           (starts(line, "Allocation Stall (") || starts(line, "Relocation Stall (") || starts(line, "Pacing (") ||
            (line->tags && !line->is_detail && strstr(line->text, " (")));
}

#define STOPPED_IN_JDK_11 "Total time for which application threads were stopped: "

/* UNKNOWN if the line is not a safepoint's. */
static Nanoseconds safepoint_duration(const LogLine *line) {
    if (starts(line, STOPPED_IN_JDK_11))
        return labelled(line->text, STOPPED_IN_JDK_11, " seconds", SECOND);
    return starts(line, "Safepoint \"") ? labelled(line->text, ", Total: ", " ns", 1) : UNKNOWN;
}

static bool is_safepoint(const LogLine *line) { return is_known(safepoint_duration(line)); }

static bool is_epsilon_reading(const LogLine *line) {
    return starts(line, "Heap: ") && log_line_may_be(line, "gc") && g_str_has_suffix(line->text, "%) used");
}

bool log_line_is_event(const LogLine *line) {
    return is_pause(line) || is_concurrent_phase(line) || is_stall(line) || is_safepoint(line) ||
           is_epsilon_reading(line) || (is_about_zgc_cycle(line) && is_known(line->sizes.after));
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
    if (!is_pause(line) || !run->first_pause)
        return false;
    Nanoseconds time = log_line_time(line);
    if (is_known(time) && !run->is_on_wall_clock && time < run->last_pause_time - MILLISECOND)
        return true;
    return line->id == 0 && run->last_pause_id > 0 && g_str_equal(line->text, run->first_pause) && !line->generation;
}

/* ---- The VM ---- */

static void name_collector(LogRun *run, const char *name) {
    g_autofree char *option = collector_option_name(name);
    run->recording->collector_name = recording_intern(run->recording, name);
    run->recording->collector = recording_intern(run->recording, option);
}

/* For a log whose first lines are gone. */
static void guess_collector(LogRun *run, const LogLine *line) {
    static const char *const signs[][2] = {
        {"(G1 ", "G1"},
        {"DefNew:", "Serial"},
        {"PSYoungGen:", "Parallel"},
        {"ParNew:", "Concurrent Mark Sweep"},
        {"Concurrent Sweep", "Concurrent Mark Sweep"},
        {"Pause Init Mark", "Shenandoah"},
        {"Pause Mark Start", "The Z Garbage Collector"},
        {" Collection (", "The Z Garbage Collector"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(signs) && !run->recording->collector; i++)
        if (strstr(line->text, signs[i][0]))
            name_collector(run, signs[i][1]);
}

static bool collector_is(const LogRun *run, const char *name) {
    return g_strcmp0(run->recording->collector, name) == 0;
}

static void take_setting(LogRun *run, const char *text) {
    Recording *recording = run->recording;
    scan_literal(&text, "Heap ");
    if (scan_literal(&text, "Initial Capacity: ")) {
        recording->heap_initial = scan_size(&text);
    } else if (scan_literal(&text, "Max Capacity: ")) {
        recording->heap_max = scan_size(&text);
    } else if (scan_literal(&text, "address: ") && !is_known(recording->heap_max)) {
        recording->heap_max = labelled(text, "size: ", " MB", MIB);
    } else if (scan_literal(&text, "Region Size: ") || scan_literal(&text, "region size: ")) {
        run->region_size = scan_size(&text);
    } else if (scan_literal(&text, "Version: Midden ")) {
        recording->vm = recording_intern(recording, "Midden");
        recording->vm_version = recording_intern(recording, text);
    } else if (scan_literal(&text, "Version: ") &&
               (g_str_has_suffix(text, "release)") || g_str_has_suffix(text, "debug)"))) {
        g_autofree char *version = g_strndup(text, strcspn(text, " "));
        recording->vm = recording_intern(recording, "HotSpot");
        recording->vm_version = recording->jdk_version = recording_intern(recording, version);
    }
}

/* ---- Collections ---- */

/* The details so far of the collection `id`. Those of any other were a concurrent phase's, and are dropped. */
static CollectionEvent *details_of(LogRun *run, int64_t id) {
    if (!run->details)
        run->details = collection_event_new();
    else if (is_known(id) && run->details->summary.id != (uint32_t)id)
        collection_event_reset(run->details);
    if (is_known(id))
        run->details->summary.id = id;
    return run->details;
}

/* Cuts the next (group) out of `*text`. Groups may nest, as in (System.gc()). */
static const char *next_group(char **text) {
    char *open = *text, *c = open;
    for (int depth = 0; *c; c++) {
        depth += (*c == '(') - (*c == ')');
        if (depth == 0)
            break;
    }
    if (*open != '(' || !*c)
        return NULL;
    *c++ = '\0';
    *text = c + strspn(c, " ");
    return open + 1;
}

/* Ends `title` before its (groups), and returns them. */
static char *cut_groups(char *title) {
    char *groups = strstr(title, " (");
    if (!groups)
        return title + strlen(title);
    *groups = '\0';
    return groups + 1;
}

static bool is_generation(const char *word) {
    return g_strv_contains((const char *const[]){"Young", "Old", "Global", NULL}, word);
}

static bool is_label(const char *group) {
    static const char *const labels[] = {"Normal", "Concurrent Start", "Prepare Mixed", "Mixed", "Major", NULL};
    return is_generation(group) || g_strv_contains(labels, group);
}

/* As in `Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure: Pinned)`. Returns the cause. */
static const char *take_title(LogRun *run, char *title, CollectionEvent *event) {
    const char *label = NULL, *cause = NULL;
    char *groups = cut_groups(title);
    for (const char *group; (group = next_group(&groups));) {
        if (g_str_has_prefix(group, "Evacuation Failure")) {
            collection_event_add_note(event, run->recording, group);
        } else if (is_label(group)) {
            label = group;
        } else if (!g_ascii_islower(*group)) { /* not a remark such as (unload classes) */
            label = cause ? cause : label;
            cause = group;
        }
    }
    event->summary.kind = recording_intern(run->recording, title);
    event->summary.label = recording_intern(run->recording, label);
    return cause ? recording_intern(run->recording, cause) : event->summary.kind;
}

static void take_sizes(const LogLine *line, Collection *collection) {
    collection->used_before = line->sizes.before;
    collection->used_after = line->sizes.after;
    collection->capacity = line->sizes.capacity;
}

/* Growth between pauses is allocation only where nothing is freed between them. */
static void estimate_allocation(LogRun *run, Collection *collection) {
    if (!is_known(collection->used_before))
        return;
    Bytes last_used = !is_known(run->last_used) && run->has_start ? 0 : run->last_used;
    if (is_known(last_used) &&
        (collector_is(run, "serial") || collector_is(run, "parallel") || collector_is(run, "g1")))
        collection->allocated = MAX(collection->used_before - last_used, 0);
    run->last_used = collection->used_after;
}

static void take_pause(LogRun *run, LogLine *line) {
    run->last_pause_time = log_line_time(line);
    run->last_pause_id = line->id;
    if (!run->first_pause)
        run->first_pause = g_strdup(line->text);
    CollectionEvent *event = details_of(run, line->id);
    run->details = NULL;
    Collection *collection = &event->summary;
    const char *cause = take_title(run, line->text + strlen("Pause "), event);
    if (line->generation)
        collection->label = recording_intern(run->recording, line->generation);
    collection->start = start_of(run, line->duration);
    collection->duration = line->duration;
    bool is_young = g_str_equal(collection->kind, "Young");
    if (!is_young)
        collection->promoted = is_known(collection->promoted) ? 0 : UNKNOWN;
    bool shows_copies = is_young && is_known(collection->copied) && is_known(collection->promoted);
    collection->copied = shows_copies ? add_known(collection->copied, collection->promoted) : UNKNOWN;
    take_sizes(line, collection);
    estimate_allocation(run, collection);
    stops_close(run->stops, event, cause);
}

/* G1 lists its phases after the pause, with a colon, and indents their parts. The others log each as it ends, so their
 * parts, which only the debug level has, come first and are left out. */
static void take_pause_phase(LogRun *run, LogLine *line) {
    bool is_listed = line->indent > 0 && g_str_has_suffix(line->text, ":");
    if (line->tags ? !g_str_equal(line->tags, "gc,phases") : !stops_are_open(run->stops))
        return;
    if ((line->is_detail && !is_listed) || line->generation)
        return;
    if (is_listed)
        line->text[strlen(line->text) - 1] = '\0';
    GArray *phases = details_of(run, line->id)->phases;
    int deepest = phases->len ? g_array_index(phases, PausePhase, phases->len - 1).depth + 1 : 0;
    PausePhase phase = {recording_intern(run->recording, line->text),
                        CLAMP(line->indent / 2 - 1, 0, MIN(deepest, DEEPEST_PHASE - 1)), UNKNOWN, line->duration,
                        NO_COST};
    g_array_append_val(phases, phase);
}

/* 6->0(3), in regions */
static bool scan_region_change(const LogRun *run, const char **text, SizeChange *change) {
    if (run->region_size <= 0)
        return false;
    *change = (SizeChange){scan_number(text, run->region_size), UNKNOWN, UNKNOWN};
    return is_known(change->before) && scan_literal(text, "->") &&
           is_known(change->after = scan_number(text, run->region_size));
}

/* `Tenured: 0K(24576K)->8327K(24576K)`, or `Eden regions: 6->0(3)` */
static void take_space(LogRun *run, LogLine *line) {
    char *name_end = line->text + strcspn(line->text, ": ");
    const char *rest = name_end;
    SizeChange change;
    if (!(scan_literal(&rest, ": ") && scan_size_change(&rest, &change)) &&
        !(scan_literal(&rest, " regions: ") && scan_region_change(run, &rest, &change)))
        return;
    *name_end = '\0';
    CollectionEvent *event = details_of(run, line->id);
    if (g_str_equal(line->text, "Metaspace")) {
        Quantity metadata = {"metadata_bytes", "bytes", .is_gauge = true};
        samples_add(event->samples, recording_quantity(run->recording, metadata), change.after);
        return;
    }
    Space space = {recording_intern(run->recording, line->text), change.before, change.after, change.capacity};
    collection_event_add_space(event, run->recording, space);
    if (g_strv_contains((const char *const[]){"Tenured", "ParOldGen", "CMS", NULL}, space.name))
        event->summary.promoted = MAX(change.after - change.before, 0);
    else if (g_strv_contains((const char *const[]){"DefNew", "PSYoungGen", "ParNew", NULL}, space.name))
        event->summary.copied = change.after; /* the survivors; take_pause adds what was promoted */
}

/* G1's `Old PLAB allocation: ... used: 5160000B, ...` and `Young other allocation: ... direct allocated: 0B, ...`.
 * Its regions do not show what a mixed pause promoted. */
static void take_copy_buffers(LogRun *run, const LogLine *line) {
    const char *label = strstr(line->text, " PLAB ") ? ", used: " : "direct allocated: ";
    Bytes bytes = labelled(line->text, label, "B", 1);
    if (!is_known(bytes) || !collector_is(run, "g1"))
        return;
    Collection *collection = &details_of(run, line->id)->summary;
    Bytes *total = starts(line, "Old ") ? &collection->promoted : &collection->copied;
    *total = add_known(*total, bytes);
}

static void take_note(LogRun *run, LogLine *line) {
    line->text[strcspn(line->text, ".")] = '\0';
    collection_event_add_note(details_of(run, line->id), run->recording, line->text);
}

static void take_cpu(LogRun *run, const LogLine *line) {
    Nanoseconds user = labelled(line->text, "User=", "s", SECOND), system = labelled(line->text, "Sys=", "s", SECOND);
    if (is_known(user) && is_known(system)) {
        stops_add_cpu(run->stops, line->id, user + system);
        run->has_cpu = true;
    }
}

/* ---- Beside the mutators ---- */

static void tell_occupancy(LogRun *run, const LogLine *line, const char *kind, Nanoseconds duration) {
    if (!run->has_safepoints)
        stops_flush(run->stops); /* to keep collections in order */
    Collection collection = collection_unknown();
    collection.start = start_of(run, duration);
    collection.duration = duration;
    collection.kind = recording_intern(run->recording, kind);
    collection.id = MAX(line->id, 0);
    take_sizes(line, &collection);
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
        .samples = run->no_samples,
    };
    TELL(run->listener, phase, run->recording, &phase);
}

static void take_concurrent_phase(LogRun *run, LogLine *line) {
    char *groups = cut_groups(line->text);
    for (const char *group; (group = next_group(&groups));)
        if (is_generation(group))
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
    const char *committed = after(line->text, "reserved, "), *used = after(line->text, "committed, ");
    line->sizes.capacity = scan_size(&committed);
    line->sizes.before = line->sizes.after = scan_size(&used);
    if (!run->recording->collector)
        name_collector(run, "Epsilon");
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
    Pause pause = {.duration = safepoint_duration(line), .cpu = UNKNOWN, .rss = UNKNOWN, .cause = run->operation};
    if (starts(line, STOPPED_IN_JDK_11)) {
        pause.time_to_safepoint = labelled(line->text, "Stopping threads took: ", " seconds", SECOND);
    } else {
        pause.time_to_safepoint = labelled(line->text, ", Reaching safepoint: ", " ns", 1);
        char *name = strchr(line->text, '"') + 1;
        name[strcspn(name, "\"")] = '\0';
        pause.cause = recording_intern(run->recording, name);
    }
    pause.start = start_of(run, pause.duration);
    run->has_safepoints = true;
    if (stops_add_safepoint(run->stops, pause))
        return true;
    run->other_safepoints++;
    run->other_safepoints_time = add_known(run->other_safepoints_time, pause.duration);
    return false;
}

/* ---- Lines ---- */

/* Returns whether it was a GC event. */
static bool take_event(LogRun *run, LogLine *line) {
    if (is_safepoint(line))
        return take_safepoint(run, line);
    if (is_pause(line))
        take_pause(run, line);
    else if (is_about_zgc_cycle(line))
        take_zgc_cycle(run, line);
    else if (is_concurrent_phase(line))
        take_concurrent_phase(run, line);
    else if (is_stall(line))
        take_stall(run, line);
    else
        take_epsilon_reading(run, line);
    return true;
}

static void take_other(LogRun *run, LogLine *line) {
    const char *rest = line->text;
    if (starts(line, "To-space exhausted") || starts(line, "Promotion failed"))
        take_note(run, line);
    else if (is_about_pause(line))
        stops_open(run->stops, line->id);
    else if (is_about_zgc_cycle(line))
        take_zgc_cycle(run, line);
    else if (is_known(line->id) && starts(line, "User="))
        take_cpu(run, line);
    else if (is_known(line->id) && strstr(line->text, " allocation: "))
        take_copy_buffers(run, line);
    else if (is_known(line->id) && is_known(line->duration))
        take_pause_phase(run, line);
    else if (is_known(line->id))
        take_space(run, line);
    else if (scan_literal(&rest, "Entering safepoint region: "))
        run->operation = recording_intern(run->recording, rest);
    else if (log_line_collector(line))
        name_collector(run, log_line_collector(line));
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
        guess_collector(run, line);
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
    stops_flush(run->stops);
    recording->cut_off = !recording->complete && (torn || stops_are_open(run->stops));
    recording->shows_pauses |= !collector_is(run, "zgc") || !run->has_events;
    recording->shows_stalls |= !collector_is(run, "shenandoah") && g_strcmp0(recording->vm, "Midden") != 0;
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
