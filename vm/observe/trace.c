/* trace.c: see trace.h. Each batch of records is flushed, so a run that crashes leaves whole lines. */
#include "vm/observe/trace.h"

#include "vm/base/footprint.h"
#include "vm/base/messages.h"
#include "vm/base/text.h"
#include "vm/observe/trace_header.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static Json output, *const json = &output;
static const char *file_path;
static char *_Atomic failure;

/* ---- Parts of records ---- */

Json *trace_begin_record(const char *type) {
    json_begin_object(json, NULL);
    json_text(json, "type", type);
    return json;
}

static void put_span(uint64_t start_ns, uint64_t end_ns) {
    json_count(json, "start_ns", start_ns);
    json_count(json, "duration_ns", end_ns - start_ns);
}

static void put_cost_of(const char *key, const Cost *cost, MeterScope scope) {
    json_begin_object(json, key);
    json_count(json, "cpu_ns", cost->cpu_ns);
    FOR_EACH(counter, &counters)
        if (!counter->absence && (scope == METER_OF_THREAD || counter->is_software))
            json_signed(json, counter->name, counter_value(counter, &cost->events));
    json_end_object(json);
}

static void put_cost(const Cost *cost) { put_cost_of("cost", cost, METER_OF_THREAD); }

/* `process` is optional. */
static void put_costs(const Cost costs[ACTIVITY_COUNT], const Cost *process) {
    json_begin_object(json, "costs");
    for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        put_cost_of(activity_names[activity], &costs[activity], METER_OF_THREAD);
    if (process)
        put_cost_of("process", process, METER_OF_PROCESS);
    json_end_object(json);
}

static void put_usage(HeapUsage before, HeapUsage after) {
    json_count(json, "used_before_bytes", before.used_bytes);
    json_count(json, "used_after_bytes", after.used_bytes);
    json_count(json, "capacity_bytes", after.capacity_bytes);
}

static void put_intake(Intake intake, int64_t freed_bytes) {
    json_count(json, "allocated_bytes", intake.allocated_bytes);
    json_count(json, "wasted_bytes", intake.wasted_bytes);
    json_signed(json, "freed_bytes", freed_bytes);
}

static void put_workers(const WorkerTimes *times, uint64_t span_ns) {
    if (times->count == 0)
        return;
    json_begin_array(json, "workers");
    for (size_t worker = 0; worker < times->count; worker++) {
        uint64_t busy_ns = worker_busy_ns(times, worker, span_ns);
        json_begin_object(json, NULL);
        json_count(json, "busy_ns", busy_ns);
        json_count(json, "idle_ns", span_ns - busy_ns);
        json_end_object(json);
    }
    json_end_array(json);
}

/* ---- The collector's own metrics ---- */

static bool is_new_metric(const Metric *metric) {
    static VECTOR(const Metric *) declared;
    FOR_EACH(known, &declared)
        if (*known == metric)
            return false;
    VECTOR_PUSH(&declared, metric);
    return true;
}

static void declare_metrics(const Measurements *measurements) {
    FOR_EACH(measurement, measurements) {
        const Metric *metric = measurement->metric;
        if (!is_new_metric(metric))
            continue;
        trace_begin_record("metric");
        json_text(json, "name", metric->name);
        json_text(json, "unit", metric->unit);
        json_text(json, "kind", metric->kind == METRIC_COUNTER ? "counter" : "gauge");
        json_end_object(json);
    }
}

static void put_metrics(const Measurements *measurements) {
    if (measurements->count == 0)
        return;
    json_begin_object(json, "metrics");
    FOR_EACH(measurement, measurements)
        json_count(json, measurement->metric->name, measurement->value);
    json_end_object(json);
}

/* ---- Pauses ---- */

static void put_spaces(const Pools *before, const Pools *after) {
    json_begin_array(json, "spaces");
    for (size_t i = 0; i < after->count; i++) {
        json_begin_object(json, NULL);
        json_text(json, "name", after->items[i].name);
        put_usage(before->items[i].usage, after->items[i].usage);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_tenuring(const Tenuring *tenuring) {
    json_begin_array(json, "ages");
    for (unsigned age = 1; age <= age_table_oldest(&tenuring->ages); age++)
        json_count(json, NULL, tenuring->ages.bytes[age]);
    json_end_array(json);
    json_count(json, "tenuring_threshold", tenuring->threshold);
}

static void put_references(const size_t queued[]) {
    json_begin_object(json, "references_cleared");
    json_count(json, "soft", queued[STRENGTH_SOFT]);
    json_count(json, "weak", queued[STRENGTH_WEAK]);
    json_count(json, "final", queued[STRENGTH_FINAL]);
    json_count(json, "phantom", queued[STRENGTH_PHANTOM]);
    json_end_object(json);
}

static void put_pause_phase(const PausePhase *phase) {
    json_begin_object(json, NULL);
    json_text(json, "name", phase->name);
    json_count(json, "depth", phase->depth);
    put_span(phase->start_ns, phase->end_ns);
    if (counters.count)
        put_cost(&phase->cost);
    json_end_object(json);
}

static void put_collection(const CollectionEvent *event) {
    json_begin_object(json, NULL);
    json_count(json, "id", event->id);
    json_text(json, "kind", event->name);
    if (event->label)
        json_text(json, "label", event->label);
    put_span(event->start_ns, event->end_ns);
    put_usage(event->before, event->after);
    json_count(json, "copied_bytes", event->work.copied_bytes);
    json_count(json, "promoted_bytes", event->work.promoted_bytes);
    json_flag(json, "promotion_failed", event->work.promotion_failed);
    put_intake(event->intake, (int64_t)(event->before.used_bytes - event->after.used_bytes));
    if (event->reachable_bytes)
        json_count(json, "reachable_bytes", event->reachable_bytes);
    put_spaces(&event->pools_before, &event->pools_after);
    if (event->has_tenuring)
        put_tenuring(&event->tenuring);
    put_references(event->queued_references);
    json_count(json, "classes_unloaded", event->unloaded_classes);
    json_count(json, "metadata_bytes", event->metadata_bytes_after);
    json_count(json, "side_table_bytes", event->side_table_bytes);
    json_begin_array(json, "phases");
    FOR_EACH(phase, &event->lists.phases)
        put_pause_phase(phase);
    json_end_array(json);
    put_workers(&event->lists.workers, event->end_ns - event->start_ns);
    put_metrics(&event->lists.measurements);
    if (event->lists.notes.count)
        json_texts(json, "notes", event->lists.notes.items, event->lists.notes.count);
    json_end_object(json);
}

static void put_native_memory(void) {
    size_t bytes[MEMORY_PURPOSE_COUNT];
    if (schedule_is_on || !native_memory_measure(bytes))
        return;
    json_begin_object(json, "native_bytes");
    json_count(json, "runtime", bytes[MEMORY_RUNTIME]);
    json_count(json, "metadata", bytes[MEMORY_METADATA]);
    json_count(json, "collector", bytes[MEMORY_COLLECTOR]);
    json_end_object(json);
}

static void write_pause(const PauseEvent *event) {
    FOR_EACH(collection, &event->collections)
        declare_metrics(&collection->lists.measurements);
    trace_begin_record("pause");
    put_span(event->requested_ns, event->released_ns);
    json_count(json, "time_to_safepoint_ns", event->stopped_ns - event->requested_ns);
    json_text(json, "cause", event->cause);
    json_count(json, "thread", event->thread);
    put_cost(&event->cost);
    Residence residence;
    if (!schedule_is_on && residence_measure(&residence))
        json_count(json, "rss_bytes", residence.bytes);
    put_native_memory();
    json_begin_array(json, "collections");
    FOR_EACH(collection, &event->collections)
        put_collection(collection);
    json_end_array(json);
    json_end_object(json);
}

/* ---- The other records ---- */

static void write_header(const StartEvent *event) {
    trace_begin_record("header");
    trace_header_write(json, event);
    json_end_object(json);
}

static void write_phase(const PhaseEvent *event) {
    if (!event->end_ns)
        return;
    declare_metrics(&event->measurements);
    trace_begin_record("phase");
    json_count(json, "id", event->id);
    json_text(json, "name", event->name);
    json_flag(json, "whole_cycle", event->spans_others);
    if (event->cause) {
        json_text(json, "cause", event->cause);
        json_count(json, "used_before_bytes", event->before.used_bytes);
        json_count(json, "used_after_bytes", event->after.used_bytes);
    }
    put_span(event->start_ns, event->end_ns);
    json_count(json, "thread", event->thread);
    put_cost(&event->cost);
    json_count(json, "allocated_bytes", event->allocated_bytes);
    json_signed(json, "freed_bytes", event->freed_bytes);
    put_workers(&event->workers, event->end_ns - event->start_ns);
    put_metrics(&event->measurements);
    json_end_object(json);
}

static void write_stall(const StallEvent *event) {
    trace_begin_record("stall");
    json_count(json, "thread", event->thread);
    json_text(json, "thread_name", event->thread_name);
    json_text(json, "cause", event->cause);
    put_span(event->start_ns, event->end_ns);
    json_end_object(json);
}

static void write_code(const CodeEvent *event) {
    trace_begin_record(event->is_compilation ? "compilation" : "deoptimization");
    json_count(json, "id", event->id);
    json_text(json, "method", event->method);
    json_count(json, "level", event->level);
    if (event->loop_at >= 0)
        json_count(json, "loop_at", event->loop_at);
    if (event->is_compilation) {
        put_span(event->start_ns, event->end_ns);
        json_count(json, "bytecode_bytes", event->bytecode_bytes);
        json_count(json, "code_bytes", event->code_bytes);
    } else {
        json_count(json, "time_ns", event->end_ns);
        json_flag(json, "ends_use", event->ends_use);
    }
    if (event->reason)
        json_text(json, event->is_compilation ? "failure" : "reason", event->reason);
    if (event->place)
        json_text(json, "place", event->place);
    json_end_object(json);
}

static void write_thread(const Account *account) {
    trace_begin_record("thread");
    json_count(json, "id", account->id);
    json_text(json, "name", account->name ? account->name : "");
    json_text(json, "role",
              account->role == ACTIVITY_PAUSE || account->role == ACTIVITY_CONCURRENT ? "collector"
                                                                                      : activity_names[account->role]);
    json_count(json, "start_ns", account->start_ns);
    json_count(json, "end_ns", uptime_ns());
    if (account->role == ACTIVITY_MUTATOR)
        json_count(json, "allocated_bytes", account->allocated_bytes);
    put_costs(account->costs, NULL);
    json_end_object(json);
}

static void put_totals(const Totals *totals) {
    json_count(json, "time_ns", totals->time_ns);
    json_count(json, "pauses", totals->pause_count);
    json_count(json, "paused_ns", totals->paused_ns);
    json_count(json, "stalls", totals->stall_count);
    json_count(json, "stalled_ns", totals->stalled_ns);
    put_intake(totals->intake, totals->freed_bytes);
    json_count(json, "used_bytes", totals->usage.used_bytes);
    json_count(json, "capacity_bytes", totals->usage.capacity_bytes);
    Residence residence;
    if (!schedule_is_on && residence_measure(&residence)) {
        json_count(json, "rss_bytes", residence.bytes);
        json_count(json, "peak_rss_bytes", residence.peak_bytes);
    }
    put_costs(totals->costs.by_activity, &totals->costs.process);
}

static void write_mark(const char *text, const Totals *totals) {
    trace_begin_record("mark");
    json_text(json, "text", text);
    put_totals(totals);
    json_end_object(json);
}

void trace_note_failure(const char *format, ...) {
    char *cause = TEXT_OF_ARGUMENTS(format), *none = NULL;
    if (!atomic_compare_exchange_strong(&failure, &none, cause))
        free(cause);
}

static void write_end(const Totals *totals, const Measurements *last) {
    declare_metrics(last);
    trace_begin_record("end");
    put_totals(totals);
    put_metrics(last);
    if (failure)
        json_text(json, "failure", failure);
    json_end_object(json);
}

static void flush(void) {
    if (fflush(json->file) != 0 || ferror(json->file))
        abandon_run("cannot write the trace %s: %s", file_path, strerror(errno));
}

/* A child may be given its parent's options. The claim is a lock on the file, which lasts as long as the process. */
static bool is_claimed_by_another_run(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return false;
    int claim = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    return claim >= 0 && flock(claim, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

bool trace_open(const char *path) {
    static const Sink sink = {.start = write_header,
                              .pause = write_pause,
                              .phase = write_phase,
                              .stall = write_stall,
                              .code = write_code,
                              .thread_end = write_thread,
                              .mark = write_mark,
                              .end = write_end,
                              .flush = flush};
    file_path = is_claimed_by_another_run(path) ? text_format("%s.%d", path, getpid()) : path;
    json->file = fopen(file_path, "we");
    if (json->file)
        events_add_sink(&sink);
    return json->file != NULL;
}
