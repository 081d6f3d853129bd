/* export_chrome.c: see export.h. Each run is a process. Its threads keep their ids, and other tracks get higher ones.
 */
#include "lab/read/export.h"
#include "lab/read/sources.h"

#include <inttypes.h>
#include <yajl/yajl_gen.h>

/* Above any thread's id, since Perfetto takes a thread with a process's id for its main one. */
enum { FIRST_PROCESS = 1000000001, FIRST_NAMED_TRACK = 1 << 30 };

enum { FLUSH_SIZE = 64 * KIB };

/* One that is not a thread. Perfetto needs a track's slices to nest, which rounded times might not. */
typedef struct Track {
    int64_t id;
    Nanoseconds free_from;
} Track;

typedef struct Timeline {
    Listener listener;
    FILE *out;
    yajl_gen json;
    int64_t process;
    GHashTable *tracks;        /* of this process, by name */
    GHashTable *named_threads; /* their ids */
    const char *timeless;      /* the path of a log without times */
} Timeline;

/* ---- JSON ---- */

static void put_string(Timeline *timeline, const char *text) {
    yajl_gen_string(timeline->json, (const unsigned char *)text, strlen(text));
}

static void put_text(Timeline *timeline, const char *key, const char *text) {
    if (text) {
        put_string(timeline, key);
        put_string(timeline, text);
    }
}

static void put_number(Timeline *timeline, const char *key, int64_t number) {
    if (is_known(number)) {
        put_string(timeline, key);
        yajl_gen_integer(timeline->json, number);
    }
}

static void put_reading(Timeline *timeline, const char *key, double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    put_string(timeline, key);
    yajl_gen_number(timeline->json, text, strlen(reading_text(value, text)));
}

/* The format counts microseconds. */
static void put_time(Timeline *timeline, const char *key, Nanoseconds time) {
    char text[32];
    put_string(timeline, key);
    yajl_gen_number(timeline->json, text, sprintf(text, "%" PRId64 ".%03d", time / 1000, (int)(time % 1000)));
}

static void flush(Timeline *timeline, size_t least) {
    const unsigned char *text;
    size_t length;
    yajl_gen_get_buf(timeline->json, &text, &length);
    if (length >= least && !timeline->timeless) {
        fwrite(text, 1, length, timeline->out);
        yajl_gen_clear(timeline->json);
    }
}

/* ---- The format's events. Each begins here, gets its arguments, and ends with end_event. ---- */

static void begin_event(Timeline *timeline, const char *type, const char *name, int64_t track, Nanoseconds start,
                        Nanoseconds duration) {
    yajl_gen_map_open(timeline->json);
    put_text(timeline, "ph", type);
    put_text(timeline, "name", name);
    put_number(timeline, "pid", timeline->process);
    put_number(timeline, "tid", track);
    if (is_known(start))
        put_time(timeline, "ts", start);
    if (is_known(duration))
        put_time(timeline, "dur", duration);
    put_string(timeline, "args");
    yajl_gen_map_open(timeline->json);
}

static void end_event(Timeline *timeline) {
    yajl_gen_map_close(timeline->json);
    yajl_gen_map_close(timeline->json);
    flush(timeline, FLUSH_SIZE);
}

static void begin_slice(Timeline *timeline, const char *name, int64_t track, Nanoseconds start, Nanoseconds duration) {
    begin_event(timeline, "X", name, track, start, duration);
}

static void write_name(Timeline *timeline, const char *type, int64_t track, const char *name) {
    begin_event(timeline, "M", type, track, UNKNOWN, UNKNOWN);
    put_text(timeline, "name", name);
    end_event(timeline);
}

static void write_counter(Timeline *timeline, const char *name, const char *unit, Nanoseconds time, double value) {
    begin_event(timeline, "C", name, UNKNOWN, time, UNKNOWN);
    put_reading(timeline, unit, value);
    end_event(timeline);
}

static void write_size(Timeline *timeline, const char *name, Nanoseconds time, Bytes size) {
    if (is_known(size))
        write_counter(timeline, name, "bytes", time, size);
}

static void put_cost(Timeline *timeline, const Recording *recording, Cost cost) {
    put_number(timeline, "cpu_ns", cost.cpu);
    for (guint i = 0; i < recording->counters->len; i++)
        put_number(timeline, g_array_index(recording->counters, Counter, i).name, cost_count(cost, i));
}

/* The collector's own are counter tracks instead. */
static void put_readings(Timeline *timeline, const GArray *readings) {
    FOR_EACH_IN(const Reading, reading, readings)
        if (!reading->quantity->is_collectors_own)
            put_reading(timeline, reading->quantity->name, reading->value);
}

static void write_metrics(Timeline *timeline, const GArray *readings, Nanoseconds time) {
    FOR_EACH_IN(const Reading, reading, readings)
        if (reading->quantity->is_collectors_own)
            write_counter(timeline, reading->quantity->name, reading->quantity->unit, time, reading->value);
}

/* ---- Tracks ---- */

static Track *named_track(Timeline *timeline, const char *name) {
    Track *track = g_hash_table_lookup(timeline->tracks, name);
    if (!track) {
        track = g_new(Track, 1);
        *track = (Track){FIRST_NAMED_TRACK + g_hash_table_size(timeline->tracks)};
        g_hash_table_insert(timeline->tracks, g_strdup(name), track);
        write_name(timeline, "thread_name", track->id, name);
    }
    return track;
}

/* Shortens the slice if it would overlap the track's last. */
static void begin_next_slice(Timeline *timeline, const char *name, Track *track, Nanoseconds start,
                             Nanoseconds duration) {
    Nanoseconds from = MAX(start, track->free_from);
    track->free_from = MAX(start + duration, from);
    begin_slice(timeline, name, track->id, from, track->free_from - from);
}

static void name_thread(Timeline *timeline, int64_t id, const char *name) {
    if (name && g_hash_table_add(timeline->named_threads, GSIZE_TO_POINTER(id)))
        write_name(timeline, "thread_name", id, name);
}

static bool has_time(Timeline *timeline, const Recording *recording, Nanoseconds time) {
    if (!is_known(time) && !timeline->timeless)
        timeline->timeless = recording->path;
    return is_known(time);
}

/* ---- Midden's events ---- */

/* A trace has only each worker's totals, so its busy time is drawn first, in one piece. */
static void write_workers(Timeline *timeline, const GArray *workers, const char *kind, Nanoseconds start) {
    for (guint i = 0; workers && i < workers->len; i++) {
        WorkerSum worker = g_array_index(workers, WorkerSum, i);
        if (!is_known(worker.busy))
            continue;
        char name[64];
        snprintf(name, sizeof name, "%s worker %u", kind, i);
        begin_next_slice(timeline, "Busy", named_track(timeline, name), start, worker.busy);
        put_number(timeline, "busy_ns", worker.busy);
        put_number(timeline, "idle_ns", worker.idle);
        end_event(timeline);
    }
}

/* A log's phases have no start, so they are laid end to end within their parent. */
static void write_pause_phases(Timeline *timeline, const Recording *recording, const CollectionEvent *event,
                               int64_t track) {
    struct {
        Nanoseconds next, end;
    } room[DEEPEST_PHASE + 1] = {{event->summary.start, event->summary.start + event->summary.duration}};
    FOR_EACH_IN(const PausePhase, phase, event->phases) {
        Nanoseconds start = CLAMP(phase->start, room[phase->depth].next, room[phase->depth].end);
        Nanoseconds end = MIN(start + phase->duration, room[phase->depth].end);
        room[phase->depth].next = room[phase->depth + 1].end = end;
        room[phase->depth + 1].next = start;
        begin_slice(timeline, phase->name, track, start, end - start);
        put_cost(timeline, recording, phase->cost);
        end_event(timeline);
    }
}

static void write_occupancy(Listener *self, Recording *recording, const Collection *collection) {
    Timeline *timeline = (Timeline *)self;
    if (!has_time(timeline, recording, collection->start))
        return;
    Nanoseconds end = collection->start + collection->duration;
    write_size(timeline, "Heap used", collection->start, collection->used_before);
    write_size(timeline, "Heap used", end, collection->used_after);
    write_size(timeline, "Heap capacity", end, collection->capacity);
}

static void write_collection(Timeline *timeline, Recording *recording, const CollectionEvent *event, int64_t track) {
    const Collection *collection = &event->summary;
    Nanoseconds end = collection->start + collection->duration;
    begin_slice(timeline, collection->kind ? collection->kind : "Collection", track, collection->start,
                collection->duration);
    put_number(timeline, "id", collection->id);
    put_text(timeline, "label", collection->label);
    put_number(timeline, "used_before_bytes", collection->used_before);
    put_number(timeline, "used_after_bytes", collection->used_after);
    put_number(timeline, "allocated_bytes", collection->allocated);
    put_number(timeline, "copied_bytes", collection->copied);
    put_number(timeline, "promoted_bytes", collection->promoted);
    put_readings(timeline, event->readings);
    end_event(timeline);

    write_pause_phases(timeline, recording, event, track);
    write_workers(timeline, event->workers, "Pause", collection->start);
    write_occupancy(&timeline->listener, recording, collection);
    FOR_EACH_IN(const Space, space, event->spaces) {
        g_autofree char *name = g_strconcat(space->name, " used", NULL);
        write_size(timeline, name, collection->start, space->used_before);
        write_size(timeline, name, end, space->used_after);
    }
    write_metrics(timeline, event->readings, end);
}

static void write_pause(Listener *self, Recording *recording, const PauseEvent *event) {
    Timeline *timeline = (Timeline *)self;
    const Pause *pause = &event->summary;
    if (!has_time(timeline, recording, pause->start))
        return;
    Track *track = named_track(timeline, "Pauses");
    begin_next_slice(timeline, "Pause", track, pause->start, pause->duration);
    put_text(timeline, "cause", pause->cause);
    put_number(timeline, "thread", event->thread);
    put_cost(timeline, recording, event->cost);
    put_readings(timeline, event->readings);
    end_event(timeline);
    if (is_known(pause->time_to_safepoint)) {
        begin_slice(timeline, "Time to safepoint", track->id, pause->start, pause->time_to_safepoint);
        end_event(timeline);
    }
    for (size_t i = 0; i < event->collection_count; i++)
        write_collection(timeline, recording, event->collections[i], track->id);
    write_size(timeline, "RSS", pause->start + pause->duration, pause->rss);
}

static void write_other_stop(Listener *self, Recording *recording, const Pause *stop) {
    Timeline *timeline = (Timeline *)self;
    if (!has_time(timeline, recording, stop->start))
        return;
    begin_next_slice(timeline, stop->cause ? stop->cause : "Stop", named_track(timeline, "Other stops"), stop->start,
                     stop->duration);
    put_number(timeline, "time_to_safepoint_ns", stop->time_to_safepoint);
    put_number(timeline, "cpu_ns", stop->cpu);
    end_event(timeline);
}

static void write_phase(Listener *self, Recording *recording, const PhaseEvent *event) {
    Timeline *timeline = (Timeline *)self;
    const ConcurrentPhase *phase = &event->summary;
    if (!has_time(timeline, recording, phase->start))
        return;
    if (is_known(event->thread) && !phase->whole_cycle) {
        begin_slice(timeline, phase->name, event->thread, phase->start, phase->duration);
    } else {
        g_autofree char *shared = g_strjoin(": ", "Concurrent phases", event->generation, NULL);
        Track *track = named_track(timeline, phase->whole_cycle ? phase->name : shared);
        begin_next_slice(timeline, phase->name, track, phase->start, phase->duration);
    }
    put_number(timeline, "id", event->id);
    put_cost(timeline, recording, event->cost);
    put_readings(timeline, event->readings);
    end_event(timeline);
    write_workers(timeline, event->workers, "Concurrent", phase->start);
    write_metrics(timeline, event->readings, phase->start + phase->duration);
}

static void write_stall(Listener *self, Recording *recording, const Stall *stall) {
    Timeline *timeline = (Timeline *)self;
    if (!has_time(timeline, recording, stall->start))
        return;
    const char *name = stall->cause ? stall->cause : "Stall";
    if (recording->is_trace) {
        name_thread(timeline, stall->thread, stall->thread_name);
        begin_slice(timeline, name, stall->thread, stall->start, stall->duration);
    } else {
        begin_next_slice(timeline, name, named_track(timeline, stall->thread_name), stall->start, stall->duration);
    }
    end_event(timeline);
}

static void write_thread(Listener *self, Recording *recording, const RecordedThread *thread) {
    Timeline *timeline = (Timeline *)self;
    name_thread(timeline, thread->id, thread->name);
    if (!is_known(thread->start) || thread->end < thread->start)
        return;
    static const char *const roles[] = {
        [ROLE_MUTATOR] = "Mutator", [ROLE_COLLECTOR] = "Collector", [ROLE_COMPILER] = "Compiler"};
    begin_slice(timeline, roles[thread->role], thread->id, thread->start, thread->end - thread->start);
    put_number(timeline, "allocated_bytes", thread->allocated);
    put_number(timeline, "mutator_cpu_ns", thread->costs.mutator.cpu);
    put_number(timeline, "pause_cpu_ns", thread->costs.pause.cpu);
    put_number(timeline, "concurrent_cpu_ns", thread->costs.concurrent.cpu);
    if (thread->role == ROLE_COMPILER)
        put_number(timeline, "compiler_cpu_ns", thread->costs.compiler.cpu);
    end_event(timeline);
}

static void put_code(Timeline *timeline, Code code) {
    put_number(timeline, "id", code.id);
    put_number(timeline, "level", code.level);
    put_number(timeline, "loop_at", code.loop_at);
}

static void write_compilation(Listener *self, Recording *recording, const CompilationEvent *compilation) {
    Timeline *timeline = (Timeline *)self;
    begin_next_slice(timeline, compilation->code.method, named_track(timeline, "Compilations"), compilation->start,
                     compilation->duration);
    put_code(timeline, compilation->code);
    put_number(timeline, "bytecode_bytes", compilation->bytecode_size);
    put_number(timeline, "code_bytes", compilation->code_size);
    put_text(timeline, "failure", compilation->failure);
    end_event(timeline);
}

static void write_deoptimization(Listener *self, Recording *recording, const DeoptimizationEvent *deoptimization) {
    Timeline *timeline = (Timeline *)self;
    begin_event(timeline, "i", deoptimization->code.method, named_track(timeline, "Deoptimisations")->id,
                deoptimization->time, UNKNOWN);
    put_code(timeline, deoptimization->code);
    put_text(timeline, "reason", deoptimization->reason);
    put_text(timeline, "place", deoptimization->place);
    put_number(timeline, "ends_use", deoptimization->ends_use);
    end_event(timeline);
}

static void write_levels(Timeline *timeline, const Totals *totals) {
    write_size(timeline, "Heap used", totals->time, totals->used);
    write_size(timeline, "RSS", totals->time, totals->rss);
}

static void write_mark(Listener *self, Recording *recording, const Totals *mark) {
    Timeline *timeline = (Timeline *)self;
    begin_event(timeline, "i", mark->text, named_track(timeline, "Marks")->id, mark->time, UNKNOWN);
    put_number(timeline, "pauses", mark->pauses);
    put_number(timeline, "paused_ns", mark->paused);
    put_number(timeline, "allocated_bytes", mark->allocated);
    end_event(timeline);
    write_levels(timeline, mark);
}

static void write_last_readings(Listener *self, Recording *recording, const GArray *readings) {
    write_metrics((Timeline *)self, readings, recording->totals.time);
}

static void write_census(Listener *self, Recording *recording, const Census *census) {
    write_size((Timeline *)self, "Live size", census->time, census->live);
}

static void end_process(Listener *self, Recording *recording) {
    Timeline *timeline = (Timeline *)self;
    write_levels(timeline, &recording->totals);
    g_autofree char *file = g_filename_display_basename(recording->path);
    g_autofree char *name =
        g_strdup_printf("%s: %s%s%s", file, recording->collector_name ? recording->collector_name : "unknown collector",
                        recording->is_virtual ? " (virtual time)" : "", recording->cut_off ? " (cut off)" : "");
    write_name(timeline, "process_name", UNKNOWN, name);
    g_hash_table_remove_all(timeline->tracks);
    g_hash_table_remove_all(timeline->named_threads);
    timeline->process++;
}

GPtrArray *export_chrome(const char *const *paths, FILE *out, GError **error) {
    g_autoptr(GHashTable) tracks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) named_threads = g_hash_table_new(NULL, NULL);
    Timeline timeline = {{write_pause, write_occupancy, write_phase, write_stall, write_thread, write_mark,
                          write_last_readings, end_process, write_census, .other_stop = write_other_stop,
                          .compilation = write_compilation, .deoptimization = write_deoptimization},
                         out,
                         yajl_gen_alloc(NULL),
                         FIRST_PROCESS,
                         tracks,
                         named_threads};
    yajl_gen_map_open(timeline.json);
    put_text(&timeline, "displayTimeUnit", "ns");
    put_string(&timeline, "traceEvents");
    yajl_gen_array_open(timeline.json);

    GPtrArray *runs = sources_read(paths, REFUSE_IDLE_LOGS, &timeline.listener, error);
    if (runs && timeline.timeless) {
        fail(error, "%s has no times, so it makes no timeline: log with the decorator uptimenanos", timeline.timeless);
        g_clear_pointer(&runs, g_ptr_array_unref);
    }
    if (runs) {
        yajl_gen_array_close(timeline.json);
        yajl_gen_map_close(timeline.json);
        flush(&timeline, 0);
        fputc('\n', out);
    }
    yajl_gen_free(timeline.json);
    return runs;
}
