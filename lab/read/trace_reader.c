/* trace_reader.c: see trace_reader.h. Fields and types that it does not know are never looked at. */
#include "lab/read/trace_reader.h"

#include "lab/read/json_line.h"

#include <inttypes.h>
#include <math.h>

enum { NEWEST_VERSION = 1, MOST_COUNTERS = 256 };

#define LARGEST_NUMBER ((int64_t)1 << 60) /* so that adding a few cannot overflow */

typedef struct Reader {
    GPtrArray *runs;
    Listener *listener;
    Recording *recording; /* the last of `runs`, once there is a header */
    int64_t pauses;
    GError *error; /* the first fault in this line. The functions below go on after it, but tell nobody. */

    /* Memory that each line reuses. */
    GPtrArray *collections, *counts;
    GArray *samples, *workers, *deaths, *sizes, *cells;
} Reader;

/* ---- Fields. One that is missing is UNKNOWN or NULL; one of the wrong type is a fault. ---- */

#define FAULT(reader, ...) ((reader)->error ? false : fail(&(reader)->error, __VA_ARGS__))

static const Json *of_type(Reader *reader, const Json *value, JsonType type) {
    static const char *const names[] = {[JSON_BOOLEAN] = "true or false",
                                        [JSON_NUMBER] = "a number",
                                        [JSON_TEXT] = "a string",
                                        [JSON_LIST] = "a list",
                                        [JSON_MEMBERS] = "an object"};
    if (!value || value->type == type)
        return value;
    FAULT(reader, "%.80s must be %s", *value->key ? value->key : "each item", names[type]);
    return NULL;
}

static inline const Json *field(Reader *reader, const Json *record, const char *key, JsonType type) {
    return of_type(reader, json_member(record, key), type);
}

static int64_t whole_number(Reader *reader, const Json *value) {
    if (!value)
        return UNKNOWN;
    int64_t number = 0;
    const char *digit = value->text;
    for (; g_ascii_isdigit(*digit) && number <= LARGEST_NUMBER / 10; digit++)
        number = number * 10 + (*digit - '0');
    if (!*digit || g_str_equal(digit, ".0")) /* as pandas writes it back */
        return number;
    FAULT(reader, "%.80s must be a whole number from 0 to 2^60, not %.30s", value->key, value->text);
    return UNKNOWN;
}

static inline int64_t number(Reader *reader, const Json *record, const char *key) {
    return whole_number(reader, field(reader, record, key, JSON_NUMBER));
}

static inline int64_t required_number(Reader *reader, const Json *record, const char *key) {
    int64_t value = number(reader, record, key);
    if (!is_known(value))
        FAULT(reader, "%s is missing", key);
    return MAX(value, 0);
}

static double real_number(Reader *reader, const Json *value) {
    const char *digit = value->text;
    double result = 0;
    for (; g_ascii_isdigit(*digit); digit++) /* most are whole, and strtod is slow */
        result = result * 10 + (*digit - '0');
    if (*digit)
        result = g_ascii_strtod(value->text, NULL);
    if (fabs(result) <= (double)LARGEST_NUMBER)
        return result;
    FAULT(reader, "%.80s is out of range", value->key);
    return 0;
}

static inline const char *text(Reader *reader, const Json *record, const char *key) {
    const Json *value = field(reader, record, key, JSON_TEXT);
    return value ? recording_intern(reader->recording, value->text) : NULL;
}

static inline const char *required_text(Reader *reader, const Json *record, const char *key) {
    const char *value = text(reader, record, key);
    if (!value)
        FAULT(reader, "%s is missing", key);
    return value ? value : "";
}

static inline bool flag(Reader *reader, const Json *record, const char *key) {
    const Json *value = field(reader, record, key, JSON_BOOLEAN);
    return value && *value->text == 't';
}

#define FOR_EACH_RECORD(item, reader, record, key)                   \
    const Json *item##_list = field(reader, record, key, JSON_LIST); \
    FOR_EACH_JSON(item, item##_list)                                 \
        if (of_type(reader, item, JSON_MEMBERS))

/* Its counts last for this line. */
static Cost cost(Reader *reader, const Json *record, const char *key) {
    const Json *object = field(reader, record, key, JSON_MEMBERS);
    const GArray *counters = reader->recording->counters;
    Cost result = {number(reader, object, "cpu_ns"), NULL};
    if (object && counters->len > 0) {
        result.counts = g_new(int64_t, counters->len);
        g_ptr_array_add(reader->counts, result.counts);
        for (guint i = 0; i < counters->len; i++)
            result.counts[i] = number(reader, object, g_array_index(counters, Counter, i).name);
    }
    return result;
}

static Costs costs(Reader *reader, const Json *record) {
    const Json *object = field(reader, record, "costs", JSON_MEMBERS);
    return (Costs){cost(reader, object, "mutator"), cost(reader, object, "pause"), cost(reader, object, "concurrent"),
                   cost(reader, object, "process")};
}

/* ---- Samples ---- */

static inline void sample_field(Reader *reader, GArray *samples, const Json *record, const char *key,
                                Quantity quantity) {
    const Json *value = field(reader, record, key, JSON_NUMBER);
    quantity.name = quantity.name ? quantity.name : key;
    if (value)
        samples_add(samples, recording_quantity(reader->recording, quantity), real_number(reader, value));
}

static void sample_members(Reader *reader, GArray *samples, const Json *record, Quantity family) {
    const Json *object = field(reader, record, family.name, JSON_MEMBERS);
    FOR_EACH_JSON(member, object)
        if (member->type == JSON_NUMBER)
            samples_add(samples, recording_member_quantity(reader->recording, family, member->key),
                        real_number(reader, member));
}

static void sample_metrics(Reader *reader, GArray *samples, const Json *record) {
    const Json *metrics = field(reader, record, "metrics", JSON_MEMBERS);
    FOR_EACH_JSON(metric, metrics) {
        const Quantity *quantity = recording_find_quantity(reader->recording, metric->key, true);
        if (!quantity)
            FAULT(reader, "no earlier record declares the metric %.80s", metric->key);
        else if (metric->type != JSON_NONE && of_type(reader, metric, JSON_NUMBER))
            samples_add(samples, quantity, real_number(reader, metric));
    }
}

static void sample_ages(Reader *reader, GArray *samples, const Json *record) {
    static const char *const ages[] = {"1", "2",  "3",  "4",  "5",  "6",  "7",  "8",
                                       "9", "10", "11", "12", "13", "14", "15", "16"};
    static const Quantity family = {"ages", "bytes", .is_gauge = true};
    const Json *table = field(reader, record, "ages", JSON_LIST);
    size_t age = 0;
    FOR_EACH_JSON(bytes, table)
        if (of_type(reader, bytes, JSON_NUMBER) && age < G_N_ELEMENTS(ages))
            samples_add(samples, recording_member_quantity(reader->recording, family, ages[age++]),
                        real_number(reader, bytes));
}

/* ---- The header ---- */

static void finish_run(Reader *reader) {
    Recording *recording = reader->recording;
    recording->cut_off = !recording->complete;
    if (recording->cut_off)
        recording_add_limit(recording, "The trace is cut off after %.3f s: the VM was killed or is still running.",
                            in_seconds(recording->end));
    if (recording->is_virtual)
        recording_add_limit(recording, "Times are virtual: they count the work of a deterministic run, and are not "
                                       "what a clock would have read.");
    FOR_EACH_IN(const Setting, option, recording->options)
        if (g_str_equal(option->name, "MutatorSpeedup") && !g_str_equal(option->value, "1"))
            recording_add_limit(recording, "Mutators' work is made %s times cheaper, in virtual time.", option->value);
    FOR_EACH_IN(const Counter, counter, recording->counters)
        if (!counter->present)
            recording_add_limit(recording, "The counter %s is absent: %s.", counter->name,
                                counter->reason ? counter->reason : "the trace does not say why");
    TELL(reader->listener, end, recording);
}

static void read_settings(Reader *reader, GArray *settings, const Json *object) {
    FOR_EACH_JSON(member, object)
        if (member->type != JSON_NONE && member->type != JSON_LIST && member->type != JSON_MEMBERS)
            recording_add_setting(reader->recording, settings, member->key, member->text);
}

static void read_machine(Reader *reader, const Json *machine) {
    read_settings(reader, reader->recording->machine, machine);
    FOR_EACH_RECORD(cache, reader, machine, "caches") {
        const Json *bytes = field(reader, cache, "bytes", JSON_NUMBER);
        g_autofree char *name = g_strdup_printf("l%" PRId64 "_cache_bytes", required_number(reader, cache, "level"));
        if (bytes)
            recording_add_setting(reader->recording, reader->recording->machine, name, bytes->text);
    }
}

static void read_command(Reader *reader, const Json *header) {
    Recording *recording = reader->recording;
    const Json *words = field(reader, header, "command_line", JSON_LIST);
    const Json *ignored = field(reader, header, "ignored_options", JSON_LIST);
    FOR_EACH_JSON(word, words)
        if (of_type(reader, word, JSON_TEXT) && !recording->launcher)
            recording->launcher = recording_intern(recording, word->text);
    FOR_EACH_JSON(name, ignored)
        if (of_type(reader, name, JSON_TEXT))
            g_ptr_array_add(recording->ignored_options, (char *)recording_intern(recording, name->text));
    read_settings(reader, recording->options, field(reader, header, "options", JSON_MEMBERS));
}

static void read_counters(Reader *reader, const Json *header) {
    Recording *recording = reader->recording;
    FOR_EACH_RECORD(item, reader, header, "counters") {
        const char *source = text(reader, item, "source");
        Counter counter = {required_text(reader, item, "name"), flag(reader, item, "present"),
                           text(reader, item, "reason"),
                           g_strcmp0(source, "counted") == 0     ? COUNTER_COUNTED
                           : g_strcmp0(source, "simulated") == 0 ? COUNTER_SIMULATED
                                                                 : COUNTER_MEASURED};
        g_array_append_val(recording->counters, counter);
    }
    if (recording->counters->len > MOST_COUNTERS)
        FAULT(reader, "there are more counters than the limit of %d", MOST_COUNTERS);
    FOR_EACH_RECORD(level, reader, header, "simulated_caches") {
        SimulatedCache cache = {required_text(reader, level, "name"), required_number(reader, level, "bytes"),
                                required_number(reader, level, "line_bytes"), required_number(reader, level, "ways")};
        g_array_append_val(recording->simulated_caches, cache);
    }
}

static void read_header(Reader *reader, const Json *record, const char *path) {
    if (reader->recording)
        finish_run(reader);
    Recording *recording = reader->recording = recording_new(path, true);
    g_ptr_array_add(reader->runs, recording);
    reader->pauses = recording->start = recording->end = 0;
    recording->shows_pauses = recording->shows_stalls = true;

    int64_t version = required_number(reader, record, "version");
    if (version > NEWEST_VERSION)
        FAULT(reader, "trace format version %" PRId64 " is newer than this lab reads (%d)", version, NEWEST_VERSION);
    recording->vm = required_text(reader, record, "vm");
    recording->vm_version = text(reader, record, "vm_version");
    recording->commit = text(reader, record, "commit");
    recording->jdk_version = text(reader, field(reader, record, "jdk", JSON_MEMBERS), "version");
    recording->collector_name = required_text(reader, record, "collector");
    const char *plug_in = text(reader, record, "plug_in");
    recording->collector = plug_in ? plug_in : recording->collector_name;
    recording->heap_initial = number(reader, record, "heap_initial_bytes");
    recording->heap_max = number(reader, record, "heap_max_bytes");
    recording->clock_origin = number(reader, record, "clock_origin_ns");
    read_command(reader, record);
    read_machine(reader, field(reader, record, "machine", JSON_MEMBERS));
    read_counters(reader, record);
    const char *clock = text(reader, record, "clock");
    recording->is_virtual = clock != NULL;
    if (clock && !g_str_equal(clock, "virtual"))
        FAULT(reader, "clock must be virtual, or be left out");
}

/* ---- The other records ---- */

/* Whether the record is sound. If so, the run has lasted until `time`. */
static bool reached(Reader *reader, Nanoseconds time) {
    reader->recording->end = MAX(reader->recording->end, time);
    return !reader->error;
}

static void read_metric(Reader *reader, const Json *record) {
    const char *kind = required_text(reader, record, "kind"), *unit = required_text(reader, record, "unit");
    const Json *name = field(reader, record, "name", JSON_TEXT);
    if (!name)
        FAULT(reader, "name is missing");
    else if (!g_str_equal(kind, "gauge") && !g_str_equal(kind, "counter"))
        FAULT(reader, "kind must be counter or gauge");
    else
        recording_quantity(reader->recording, (Quantity){name->text, unit, g_str_equal(kind, "gauge"), true});
}

static void read_pause_phases(Reader *reader, const Json *record, GArray *phases) {
    int deepest = 0;
    FOR_EACH_RECORD(item, reader, record, "phases") {
        int64_t depth = required_number(reader, item, "depth");
        PausePhase phase = {required_text(reader, item, "name"), MIN(depth, deepest), number(reader, item, "start_ns"),
                            required_number(reader, item, "duration_ns"), cost(reader, item, "cost")};
        if (depth >= DEEPEST_PHASE)
            FAULT(reader, "phases are nested deeper than the limit of %d", DEEPEST_PHASE);
        if (depth > deepest)
            FAULT(reader, "the phase %.80s has depth %" PRId64 ", but no phase encloses it", phase.name, depth);
        deepest = phase.depth + 1;
        g_array_append_val(phases, phase);
    }
}

static void read_workers(Reader *reader, const Json *record, GArray *workers) {
    g_array_set_size(workers, 0);
    FOR_EACH_RECORD(item, reader, record, "workers") {
        WorkerSum worker = {number(reader, item, "busy_ns"), number(reader, item, "idle_ns")};
        g_array_append_val(workers, worker);
    }
}

static void sample_collection(Reader *reader, const Json *record, CollectionEvent *event) {
    static const Quantity byte_count = {.unit = "bytes"}, byte_level = {.unit = "bytes", .is_gauge = true};
    GArray *samples = event->samples;
    sample_field(reader, samples, record, "wasted_bytes", byte_count);
    sample_field(reader, samples, record, "freed_bytes", byte_count);
    sample_field(reader, samples, record, "reachable_bytes", byte_level);
    sample_field(reader, samples, record, "metadata_bytes", byte_level);
    sample_field(reader, samples, record, "side_table_bytes", byte_level);
    sample_field(reader, samples, record, "classes_unloaded", (Quantity){.unit = "classes"});
    sample_field(reader, samples, record, "tenuring_threshold", (Quantity){.unit = "collections", .is_gauge = true});
    sample_members(reader, samples, record, (Quantity){"references_cleared", "references"});
    sample_ages(reader, samples, record);
    sample_metrics(reader, samples, record);
    if (flag(reader, record, "promotion_failed"))
        collection_event_add_note(event, reader->recording, "Promotion failed");
    const Json *notes = field(reader, record, "notes", JSON_LIST);
    FOR_EACH_JSON(note, notes)
        if (of_type(reader, note, JSON_TEXT))
            collection_event_add_note(event, reader->recording, note->text);
}

static void read_collection(Reader *reader, const Json *record, CollectionEvent *event) {
    collection_event_reset(event);
    int64_t id = number(reader, record, "id");
    event->summary = (Collection){
        .start = required_number(reader, record, "start_ns"),
        .duration = required_number(reader, record, "duration_ns"),
        .used_before = number(reader, record, "used_before_bytes"),
        .used_after = number(reader, record, "used_after_bytes"),
        .capacity = number(reader, record, "capacity_bytes"),
        .allocated = number(reader, record, "allocated_bytes"),
        .copied = number(reader, record, "copied_bytes"),
        .promoted = number(reader, record, "promoted_bytes"),
        .kind = text(reader, record, "kind"),
        .label = text(reader, record, "label"),
        .id = MAX(id, 0),
    };
    FOR_EACH_RECORD(space, reader, record, "spaces") {
        collection_event_add_space(
            event, reader->recording,
            (Space){required_text(reader, space, "name"), number(reader, space, "used_before_bytes"),
                    number(reader, space, "used_after_bytes"), number(reader, space, "capacity_bytes")});
    }
    read_workers(reader, record, event->workers);
    read_pause_phases(reader, record, event->phases);
    sample_collection(reader, record, event);
}

static void read_pause(Reader *reader, const Json *record) {
    PauseEvent pause = {
        .summary = {.start = required_number(reader, record, "start_ns"),
                    .duration = required_number(reader, record, "duration_ns"),
                    .time_to_safepoint = number(reader, record, "time_to_safepoint_ns"),
                    .rss = number(reader, record, "rss_bytes"),
                    .cause = text(reader, record, "cause")},
        .thread = number(reader, record, "thread"),
        .cost = cost(reader, record, "cost"),
        .samples = reader->samples,
    };
    pause.summary.cpu = pause.cost.cpu;
    sample_members(reader, pause.samples, record, (Quantity){"native_bytes", "bytes", .is_gauge = true});
    FOR_EACH_RECORD(item, reader, record, "collections") {
        if (reader->error)
            return;
        if (pause.collection_count == reader->collections->len)
            g_ptr_array_add(reader->collections, collection_event_new());
        read_collection(reader, item, reader->collections->pdata[pause.collection_count++]);
    }
    pause.collections = (CollectionEvent **)reader->collections->pdata;
    reader->pauses++;
    if (reached(reader, pause.summary.start + pause.summary.duration))
        TELL(reader->listener, pause, reader->recording, &pause);
}

static void read_phase(Reader *reader, const Json *record) {
    PhaseEvent phase = {
        .summary = {.start = required_number(reader, record, "start_ns"),
                    .duration = required_number(reader, record, "duration_ns"),
                    .name = required_text(reader, record, "name"),
                    .whole_cycle = flag(reader, record, "whole_cycle")},
        .id = number(reader, record, "id"),
        .thread = number(reader, record, "thread"),
        .cost = cost(reader, record, "cost"),
        .samples = reader->samples,
        .workers = reader->workers,
    };
    phase.summary.cpu = phase.cost.cpu;
    read_workers(reader, record, reader->workers);
    if (!phase.summary.whole_cycle) {
        sample_field(reader, phase.samples, record, "allocated_bytes",
                     (Quantity){"concurrently_allocated_bytes", "bytes"});
        sample_field(reader, phase.samples, record, "freed_bytes", (Quantity){"concurrently_freed_bytes", "bytes"});
    }
    sample_metrics(reader, phase.samples, record);
    if (reached(reader, phase.summary.start + phase.summary.duration))
        TELL(reader->listener, phase, reader->recording, &phase);
}

static void read_stall(Reader *reader, const Json *record) {
    Stall stall = {
        .start = required_number(reader, record, "start_ns"),
        .duration = required_number(reader, record, "duration_ns"),
        .thread = required_number(reader, record, "thread"),
        .thread_name = text(reader, record, "thread_name"),
        .cause = text(reader, record, "cause"),
    };
    if (reached(reader, stall.start + stall.duration))
        TELL(reader->listener, stall, reader->recording, &stall);
}

static void read_thread(Reader *reader, const Json *record) {
    RecordedThread thread = {
        .id = required_number(reader, record, "id"),
        .name = text(reader, record, "name"),
        .is_mutator = g_strcmp0(text(reader, record, "role"), "mutator") == 0,
        .start = number(reader, record, "start_ns"),
        .end = number(reader, record, "end_ns"),
        .allocated = number(reader, record, "allocated_bytes"),
        .costs = costs(reader, record),
    };
    if (reached(reader, thread.end))
        TELL(reader->listener, thread, reader->recording, &thread);
}

static Totals totals(Reader *reader, const Json *record) {
    const Json *freed = field(reader, record, "freed_bytes", JSON_NUMBER); /* the one that may be negative */
    return (Totals){
        .text = text(reader, record, "text"),
        .time = required_number(reader, record, "time_ns"),
        .pauses = number(reader, record, "pauses"),
        .stalls = number(reader, record, "stalls"),
        .paused = number(reader, record, "paused_ns"),
        .stalled = number(reader, record, "stalled_ns"),
        .allocated = number(reader, record, "allocated_bytes"),
        .wasted = number(reader, record, "wasted_bytes"),
        .freed = freed ? (Bytes)real_number(reader, freed) : UNKNOWN,
        .used = number(reader, record, "used_bytes"),
        .capacity = number(reader, record, "capacity_bytes"),
        .rss = number(reader, record, "rss_bytes"),
        .peak_rss = number(reader, record, "peak_rss_bytes"),
        .costs = costs(reader, record),
    };
}

static void read_mark(Reader *reader, const Json *record) {
    Totals mark = totals(reader, record);
    mark.text = required_text(reader, record, "text");
    if (reached(reader, mark.time))
        TELL(reader->listener, mark, reader->recording, &mark);
}

static void read_end(Reader *reader, const Json *record) {
    Recording *recording = reader->recording;
    recording->totals = totals(reader, record);
    recording->totals.costs = recording_keep_costs(recording, recording->totals.costs);
    if (is_known(recording->totals.pauses) && recording->totals.pauses != reader->pauses)
        FAULT(reader, "the VM counted %" PRId64 " pauses, but the trace has %" PRId64, recording->totals.pauses,
              reader->pauses);
    sample_metrics(reader, reader->samples, record);
    recording->complete = reached(reader, recording->totals.time);
    if (recording->complete)
        TELL(reader->listener, last_samples, recording, reader->samples);
}

/* ---- The records of the lifetime profiler and of the heap map ---- */

static void read_census(Reader *reader, const Json *record) {
    Census census = {required_number(reader, record, "time_ns"), required_number(reader, record, "allocated_bytes"),
                     required_number(reader, record, "live_bytes")};
    if (reached(reader, census.time))
        TELL(reader->listener, census, reader->recording, &census);
}

static void read_site(Reader *reader, const Json *record) {
    SiteEvent site = {{.class_name = required_text(reader, record, "class"),
                       .method = required_text(reader, record, "method"),
                       .line = number(reader, record, "line"),
                       .bytecode_index = number(reader, record, "bytecode_index"),
                       .objects = required_number(reader, record, "objects"),
                       .bytes = required_number(reader, record, "bytes"),
                       .surviving = required_number(reader, record, "surviving_bytes")},
                      g_array_set_size(reader->deaths, 0),
                      g_array_set_size(reader->sizes, 0)};
    Bytes accounted = site.summary.surviving;
    FOR_EACH_RECORD(death, reader, record, "deaths") {
        Bin bin = {required_number(reader, death, "age_bytes"), required_number(reader, death, "objects"),
                   required_number(reader, death, "bytes")};
        accounted = add_known(accounted, bin.bytes);
        g_array_append_val(reader->deaths, bin);
    }
    FOR_EACH_RECORD(size, reader, record, "sizes") {
        Bin bin = {required_number(reader, size, "bytes"), required_number(reader, size, "objects"), UNKNOWN};
        g_array_append_val(reader->sizes, bin);
    }
    if (accounted > site.summary.bytes)
        FAULT(reader, "more bytes died or survived than the site allocated");
    if (!reader->error)
        TELL(reader->listener, site, reader->recording, &site);
}

/* One of a map's lists of numbers, which has one for each cell; NULL after a fault. */
static const Json *cell_list(Reader *reader, const Json *record, const char *key, guint cells) {
    const Json *list = field(reader, record, key, JSON_LIST);
    if (!list || list->size != cells + 1)
        FAULT(reader, "space, live and fresh must be lists of one length");
    FOR_EACH_JSON(item, list)
        of_type(reader, item, JSON_NUMBER);
    return reader->error ? NULL : list + 1;
}

static uint8_t percentage(Reader *reader, const Json *value) {
    double share = real_number(reader, value);
    if (share < 0 || share > 100)
        FAULT(reader, "live and fresh must be percentages, not %.30s", value->text);
    return CLAMP(share, 0, 100);
}

static void read_map_cells(Reader *reader, const Json *record) {
    const char *spaces[MOST_MAP_SPACES];
    int space_count = 0;
    const Json *names = field(reader, record, "spaces", JSON_LIST), *list = field(reader, record, "space", JSON_LIST);
    FOR_EACH_JSON(name, names)
        if (space_count == MOST_MAP_SPACES)
            FAULT(reader, "there are more spaces than the limit of %d", MOST_MAP_SPACES);
        else if (of_type(reader, name, JSON_TEXT))
            spaces[space_count++] = recording_intern(reader->recording, name->text);
    guint count = list ? list->size - 1 : 0;
    if (count > MOST_MAP_CELLS)
        FAULT(reader, "there are more cells than the limit of %d", MOST_MAP_CELLS);
    const Json *space = cell_list(reader, record, "space", count), *live = cell_list(reader, record, "live", count),
               *fresh = cell_list(reader, record, "fresh", count);
    g_array_set_size(reader->cells, space && live && fresh ? count : 0);
    for (guint i = 0; space && live && fresh && i < count; i++) {
        double index = g_str_equal(space[i].text, "-1") ? -1 : real_number(reader, &space[i]);
        if (index < -1 || index >= space_count)
            FAULT(reader, "the map has no space %.30s", space[i].text);
        g_array_index(reader->cells, MapCell, i) =
            (MapCell){index >= 0 && index < space_count ? spaces[(int)index] : NULL, percentage(reader, &live[i]),
                      percentage(reader, &fresh[i])};
    }
}

static void read_heap_map(Reader *reader, const Json *record) {
    const char *moment = required_text(reader, record, "moment");
    MapEvent map = {required_number(reader, record, "id"), g_str_equal(moment, "after") ? MAP_AFTER : MAP_BEFORE,
                    required_number(reader, record, "cell_bytes"), reader->cells};
    if (map.moment == MAP_BEFORE && !g_str_equal(moment, "before"))
        FAULT(reader, "moment must be before or after");
    if (map.cell_size == 0)
        FAULT(reader, "cell_bytes must be above 0");
    read_map_cells(reader, record);
    if (reached(reader, number(reader, record, "time_ns")))
        TELL(reader->listener, map, reader->recording, &map);
}

/* ---- Lines ---- */

typedef void RecordReader(Reader *reader, const Json *record);

static RecordReader *reader_of_type(const char *type) {
    static const struct {
        const char *type;
        RecordReader *read;
    } readers[] = {{"pause", read_pause},   {"phase", read_phase},      {"stall", read_stall}, {"mark", read_mark},
                   {"thread", read_thread}, {"metric", read_metric},    {"end", read_end},     {"census", read_census},
                   {"site", read_site},     {"heap_map", read_heap_map}};
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (g_str_equal(type, readers[i].type))
            return readers[i].read;
    return NULL;
}

static void read_record(Reader *reader, const Json *record, const char *path) {
    const Json *type = field(reader, record, "type", JSON_TEXT);
    RecordReader *read = type ? reader_of_type(type->text) : NULL;
    g_array_set_size(reader->samples, 0);
    g_ptr_array_set_size(reader->counts, 0);
    if (!type)
        FAULT(reader, "each line must be an object with a type");
    else if (g_str_equal(type->text, "header"))
        read_header(reader, record, path);
    else if (!reader->recording)
        FAULT(reader, "a trace starts with its header");
    else if (read && reader->recording->complete)
        FAULT(reader, "a record follows the end");
    else if (read)
        read(reader, record);
}

bool starts_a_trace(const Line *line) {
    if (*line->text != '{')
        return false;
    g_autoptr(JsonParser) parser = json_line_parser_new();
    const Json *record = json_line_parse(parser, line->text, line->length, NULL), *type = json_member(record, "type");
    if (!record)
        return g_str_has_prefix(line->text, "{\"type\"");
    return type && (g_str_equal(type->text, "header") || reader_of_type(type->text));
}

bool trace_read_lines(Lines *lines, GPtrArray *runs, Listener *listener, GError **error) {
    g_autoptr(JsonParser) parser = json_line_parser_new();
    g_autoptr(GPtrArray) collections = g_ptr_array_new_with_free_func((GDestroyNotify)collection_event_free);
    g_autoptr(GPtrArray) counts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) samples = NEW_ARRAY(Sample), workers = NEW_ARRAY(WorkerSum);
    g_autoptr(GArray) deaths = NEW_ARRAY(Bin), sizes = NEW_ARRAY(Bin), cells = NEW_ARRAY(MapCell);
    Reader reader = {runs,
                     listener,
                     .collections = collections,
                     .counts = counts,
                     .samples = samples,
                     .workers = workers,
                     .deaths = deaths,
                     .sizes = sizes,
                     .cells = cells};

    for (const Line *line; !reader.error && (line = lines_next(lines, &reader.error));) {
        const Json *record = json_line_parse(parser, line->text, line->length, &reader.error);
        if (record)
            read_record(&reader, record, lines_path(lines));
        else if (!line->is_terminated && reader.recording && !reader.recording->complete)
            g_clear_error(&reader.error); /* it was cut off within this line */
        if (reader.error)
            lines_blame(lines, &reader.error);
    }
    if (reader.error) {
        g_propagate_error(error, reader.error);
        return false;
    }
    if (reader.recording)
        finish_run(&reader);
    return true;
}
