/* trace_events.c: reads the records that any run may have, from its first metric to its end. */
#include "lab/read/trace_record.h"

#include <inttypes.h>

/* A zero for each counter, or NULL if there are none. They last for this line. */
static int64_t *new_counts(Reader *reader) {
    int64_t *counts = g_new0(int64_t, reader->recording->counters->len);
    if (counts)
        g_ptr_array_add(reader->counts, counts);
    return counts;
}

static Cost cost(Reader *reader, const Json *record, const char *key) {
    const Json *object = field(reader, record, key, JSON_MEMBERS);
    const GArray *counters = reader->recording->counters;
    Cost result = {number(reader, object, "cpu_ns"), object ? new_counts(reader) : NULL};
    for (guint i = 0; result.counts && i < counters->len; i++)
        result.counts[i] = number(reader, object, g_array_index(counters, Counter, i).name);
    return result;
}

static Costs costs(Reader *reader, const Json *record) {
    const Json *object = field(reader, record, "costs", JSON_MEMBERS);
    Cost compiler =
        recording_is_interpreted(reader->recording) ? (Cost){0, new_counts(reader)} : cost(reader, object, "compiler");
    return (Costs){cost(reader, object, "mutator"), cost(reader, object, "pause"), cost(reader, object, "concurrent"),
                   compiler, cost(reader, object, "process")};
}

/* ---- Readings ---- */

static inline void take_field_reading(Reader *reader, GArray *readings, const Json *record, const char *key,
                                      Quantity quantity) {
    const Json *value = field(reader, record, key, JSON_NUMBER);
    quantity.name = quantity.name ? quantity.name : key;
    if (value)
        readings_add(readings, recording_quantity(reader->recording, quantity), real_number(reader, value));
}

static void take_member_readings(Reader *reader, GArray *readings, const Json *record, Quantity family) {
    const Json *object = field(reader, record, family.name, JSON_MEMBERS);
    FOR_EACH_JSON(member, object)
        if (member->type == JSON_NUMBER)
            readings_add(readings, recording_member_quantity(reader->recording, family, member->key),
                         real_number(reader, member));
}

static void take_metric_readings(Reader *reader, GArray *readings, const Json *record) {
    const Json *metrics = field(reader, record, "metrics", JSON_MEMBERS);
    FOR_EACH_JSON(metric, metrics) {
        const Quantity *quantity = recording_find_quantity(reader->recording, metric->key, true);
        if (!quantity)
            FAULT(reader, "no earlier record declares the metric %.80s", metric->key);
        else if (metric->type != JSON_NONE && of_type(reader, metric, JSON_NUMBER))
            readings_add(readings, quantity, real_number(reader, metric));
    }
}

static void take_age_readings(Reader *reader, GArray *readings, const Json *record) {
    static const char *const ages[] = {"1", "2",  "3",  "4",  "5",  "6",  "7",  "8",
                                       "9", "10", "11", "12", "13", "14", "15", "16"};
    static const Quantity family = {"ages", "bytes", .is_gauge = true};
    const Json *table = field(reader, record, "ages", JSON_LIST);
    size_t age = 0;
    FOR_EACH_JSON(bytes, table)
        if (of_type(reader, bytes, JSON_NUMBER) && age < G_N_ELEMENTS(ages))
            readings_add(readings, recording_member_quantity(reader->recording, family, ages[age++]),
                         real_number(reader, bytes));
}

/* ---- Records ---- */

void trace_read_metric(Reader *reader, const Json *record) {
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

static void take_collection_readings(Reader *reader, const Json *record, CollectionEvent *event) {
    static const Quantity byte_count = {.unit = "bytes"}, byte_level = {.unit = "bytes", .is_gauge = true};
    GArray *readings = event->readings;
    take_field_reading(reader, readings, record, "wasted_bytes", byte_count);
    take_field_reading(reader, readings, record, "freed_bytes", byte_count);
    take_field_reading(reader, readings, record, "reachable_bytes", byte_level);
    take_field_reading(reader, readings, record, "metadata_bytes", byte_level);
    take_field_reading(reader, readings, record, "side_table_bytes", byte_level);
    take_field_reading(reader, readings, record, "classes_unloaded", (Quantity){.unit = "classes"});
    take_field_reading(reader, readings, record, "tenuring_threshold",
                       (Quantity){.unit = "collections", .is_gauge = true});
    take_member_readings(reader, readings, record, (Quantity){"references_cleared", "references"});
    take_age_readings(reader, readings, record);
    take_metric_readings(reader, readings, record);
    if (flag(reader, record, "promotion_failed"))
        collection_event_add_note(event, reader->recording, "Promotion failed");
    const Json *notes = field(reader, record, "notes", JSON_LIST);
    FOR_EACH_JSON(note, notes)
        if (of_type(reader, note, JSON_TEXT))
            collection_event_add_note(event, reader->recording, note->text);
}

/* What is in use after a full collection may include gaps between objects, unless it copied them. So what it marked
 * comes first. */
static Bytes live_bytes(Reader *reader, const Json *record, const Collection *collection) {
    if (g_strcmp0(collection->kind, "Full") != 0)
        return UNKNOWN;
    const Json *marked = field(reader, field(reader, record, "metrics", JSON_MEMBERS), "marked_bytes", JSON_NUMBER);
    if (marked)
        return (Bytes)real_number(reader, marked);
    return collection->copied > 0 ? collection->used_after : number(reader, record, "reachable_bytes");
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
    event->summary.live = live_bytes(reader, record, &event->summary);
    FOR_EACH_RECORD(space, reader, record, "spaces") {
        collection_event_add_space(
            event, reader->recording,
            (Space){required_text(reader, space, "name"), number(reader, space, "used_before_bytes"),
                    number(reader, space, "used_after_bytes"), number(reader, space, "capacity_bytes")});
    }
    read_workers(reader, record, event->workers);
    read_pause_phases(reader, record, event->phases);
    take_collection_readings(reader, record, event);
}

void trace_read_pause(Reader *reader, const Json *record) {
    PauseEvent pause = {
        .summary = {.start = required_number(reader, record, "start_ns"),
                    .duration = required_number(reader, record, "duration_ns"),
                    .time_to_safepoint = number(reader, record, "time_to_safepoint_ns"),
                    .rss = number(reader, record, "rss_bytes"),
                    .cause = text(reader, record, "cause")},
        .thread = number(reader, record, "thread"),
        .cost = cost(reader, record, "cost"),
        .readings = reader->readings,
    };
    pause.summary.cpu = pause.cost.cpu;
    take_member_readings(reader, pause.readings, record, (Quantity){"native_bytes", "bytes", .is_gauge = true});
    FOR_EACH_RECORD(item, reader, record, "collections") {
        if (reader->error)
            return;
        if (pause.collection_count == reader->collections->len)
            g_ptr_array_add(reader->collections, collection_event_new());
        read_collection(reader, item, reader->collections->pdata[pause.collection_count++]);
    }
    pause.collections = (CollectionEvent **)reader->collections->pdata;
    reader->pauses++;
    if (!reached(reader, pause.summary.start + pause.summary.duration))
        return;
    if (pause.collection_count == 0 && json_member(record, "collections"))
        TELL(reader->listener, other_stop, reader->recording, &pause.summary);
    else
        TELL(reader->listener, pause, reader->recording, &pause);
}

void trace_read_phase(Reader *reader, const Json *record) {
    PhaseEvent phase = {
        .summary = {.start = required_number(reader, record, "start_ns"),
                    .duration = required_number(reader, record, "duration_ns"),
                    .name = required_text(reader, record, "name"),
                    .whole_cycle = flag(reader, record, "whole_cycle")},
        .id = number(reader, record, "id"),
        .thread = number(reader, record, "thread"),
        .cost = cost(reader, record, "cost"),
        .readings = reader->readings,
        .workers = reader->workers,
    };
    phase.summary.cpu = phase.cost.cpu;
    read_workers(reader, record, reader->workers);
    if (!phase.summary.whole_cycle) {
        take_field_reading(reader, phase.readings, record, "allocated_bytes",
                           (Quantity){"concurrently_allocated_bytes", "bytes"});
        take_field_reading(reader, phase.readings, record, "freed_bytes",
                           (Quantity){"concurrently_freed_bytes", "bytes"});
    }
    take_metric_readings(reader, phase.readings, record);
    if (reached(reader, phase.summary.start + phase.summary.duration))
        TELL(reader->listener, phase, reader->recording, &phase);
}

void trace_read_stall(Reader *reader, const Json *record) {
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

void trace_read_thread(Reader *reader, const Json *record) {
    const char *role = text(reader, record, "role") ?: "";
    RecordedThread thread = {
        .id = required_number(reader, record, "id"),
        .name = text(reader, record, "name"),
        .role = g_str_equal(role, "mutator")    ? ROLE_MUTATOR
                : g_str_equal(role, "compiler") ? ROLE_COMPILER
                                                : ROLE_COLLECTOR,
        .start = number(reader, record, "start_ns"),
        .end = number(reader, record, "end_ns"),
        .allocated = number(reader, record, "allocated_bytes"),
        .costs = costs(reader, record),
    };
    if (reached(reader, thread.end))
        TELL(reader->listener, thread, reader->recording, &thread);
}

static Totals totals(Reader *reader, const Json *record) {
    return (Totals){
        .text = text(reader, record, "text"),
        .time = required_number(reader, record, "time_ns"),
        .pauses = number(reader, record, "pauses"),
        .paused = number(reader, record, "paused_ns"),
        .allocated = number(reader, record, "allocated_bytes"),
        .used = number(reader, record, "used_bytes"),
        .rss = number(reader, record, "rss_bytes"),
        .peak_rss = number(reader, record, "peak_rss_bytes"),
        .costs = costs(reader, record),
    };
}

void trace_read_mark(Reader *reader, const Json *record) {
    Totals mark = totals(reader, record);
    mark.text = required_text(reader, record, "text");
    if (reached(reader, mark.time))
        TELL(reader->listener, mark, reader->recording, &mark);
}

void trace_read_end(Reader *reader, const Json *record) {
    Recording *recording = reader->recording;
    recording->totals = totals(reader, record);
    recording->totals.costs = recording_keep_costs(recording, recording->totals.costs);
    if (is_known(recording->totals.pauses) && recording->totals.pauses != reader->pauses)
        FAULT(reader, "the VM counted %" PRId64 " pauses, but the trace has %" PRId64, recording->totals.pauses,
              reader->pauses);
    take_metric_readings(reader, reader->readings, record);
    recording->failure = text(reader, record, "failure");
    recording->complete = reached(reader, recording->totals.time);
    if (recording->complete)
        TELL(reader->listener, last_readings, recording, reader->readings);
}
