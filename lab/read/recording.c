/* recording.c: see recording.h. This is the Listener that keeps events, or adds them up. */
#include "lab/read/sources.h"

typedef struct Recorder {
    Listener listener;
    Nanoseconds from, to;

    /* Indexes into the sums of the recording that is being read, plus one. */
    GHashTable *phase_sums; /* by PhaseKey */
    GArray *measures;       /* of guint, by the index of the Quantity */

    bool awaits_after; /* the last map was one before a step */
} Recorder;

/* ---- Sums ---- */

typedef struct PhaseKey {
    const GArray *sums;
    const char *name;
    int parent;
    bool whole_cycle;
} PhaseKey;

static guint phase_key_hash(const PhaseKey *key) { return g_direct_hash(key->name) * 31 + key->parent; }

static gboolean phase_key_equal(const PhaseKey *a, const PhaseKey *b) {
    return a->sums == b->sums && a->name == b->name && a->parent == b->parent && a->whole_cycle == b->whole_cycle;
}

static bool is_in_span(const Recorder *recorder, Nanoseconds start) {
    return !is_known(start) || (recorder->from <= start && start < recorder->to);
}

static void add_cost(Recording *recording, Cost *sum, Cost cost) {
    sum->cpu = add_known(sum->cpu, cost.cpu);
    if (!sum->counts)
        sum->counts = recording_keep_cost(recording, cost).counts;
    else if (cost.counts)
        for (guint i = 0; i < recording->counters->len; i++)
            sum->counts[i] = add_known(sum->counts[i], cost.counts[i]);
}

/* Adds `one` phase to those of its name and parent, and returns their index. */
static int add_phase(Recorder *recorder, Recording *recording, GArray *sums, PhaseSum one) {
    PhaseKey key = {sums, one.name, one.parent, one.whole_cycle};
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(recorder->phase_sums, &key));
    if (!place) {
        PhaseSum none = {one.name, one.parent, one.whole_cycle, .cost = NO_COST};
        place = g_array_append_val(sums, none)->len;
        g_hash_table_insert(recorder->phase_sums, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(place));
    }
    PhaseSum *sum = &g_array_index(sums, PhaseSum, place - 1);
    sum->count++;
    sum->duration = add_known(sum->duration, one.duration);
    add_cost(recording, &sum->cost, one.cost);
    return place - 1;
}

static void add_pause_phases(Recorder *recorder, Recording *recording, const GArray *phases) {
    GArray *sums = recording->sums.pause_phases;
    int last = -1, last_depth = -1;
    FOR_EACH_IN(const PausePhase, phase, phases) {
        for (; last_depth >= phase->depth; last_depth--)
            last = g_array_index(sums, PhaseSum, last).parent;
        last = add_phase(recorder, recording, sums,
                         (PhaseSum){phase->name, last, .duration = phase->duration, .cost = phase->cost});
        last_depth = phase->depth;
    }
}

static void add_workers(GArray *sums, const GArray *workers) {
    for (guint i = 0; i < workers->len; i++) {
        if (i == sums->len)
            g_array_append_vals(sums, &(WorkerSum){UNKNOWN, UNKNOWN}, 1);
        WorkerSum *sum = &g_array_index(sums, WorkerSum, i), one = g_array_index(workers, WorkerSum, i);
        *sum = (WorkerSum){add_known(sum->busy, one.busy), add_known(sum->idle, one.idle)};
    }
}

static void add_readings(Recorder *recorder, GArray *measures, const GArray *readings) {
    FOR_EACH_IN(const Reading, reading, readings) {
        const Quantity *quantity = reading->quantity;
        if (quantity->index >= recorder->measures->len)
            g_array_set_size(recorder->measures, quantity->index + 1);
        guint *place = &g_array_index(recorder->measures, guint, quantity->index);
        if (!*place) {
            Measure none = {quantity->name, quantity->unit, quantity->is_gauge, quantity->is_collectors_own,
                            .max = reading->value};
            *place = g_array_append_val(measures, none)->len;
        }
        Measure *measure = &g_array_index(measures, Measure, *place - 1);
        measure->readings++;
        measure->sum += reading->value;
        measure->max = MAX(measure->max, reading->value);
    }
}

/* ---- Events ---- */

static void keep_pause(Listener *self, Recording *recording, const PauseEvent *pause) {
    Recorder *recorder = (Recorder *)self;
    Sums *sums = &recording->sums;
    bool counts = is_in_span(recorder, pause->summary.start);
    for (size_t i = 0; i < pause->collection_count; i++) {
        const CollectionEvent *event = pause->collections[i];
        Collection collection = event->summary;
        collection.pause = recording->pauses->len;
        g_array_append_val(recording->collections, collection);
        if (counts) {
            add_pause_phases(recorder, recording, event->phases);
            add_workers(sums->workers, event->workers);
            add_readings(recorder, sums->measures, event->readings);
        }
    }
    g_array_append_val(recording->pauses, pause->summary);
    if (counts)
        add_readings(recorder, sums->measures, pause->readings);
}

static void keep_other_stop(Listener *self, Recording *recording, const Pause *stop) {
    g_array_append_val(recording->other_stops, *stop);
}

static void keep_phase(Listener *self, Recording *recording, const PhaseEvent *event) {
    Recorder *recorder = (Recorder *)self;
    const ConcurrentPhase *phase = &event->summary;
    g_array_append_val(recording->phases, *phase);
    if (is_in_span(recorder, phase->start)) {
        add_phase(recorder, recording, recording->sums.concurrent_phases,
                  (PhaseSum){phase->name, -1, phase->whole_cycle, .duration = phase->duration, .cost = event->cost});
        add_readings(recorder, recording->sums.measures, event->readings);
        if (event->workers)
            add_workers(recording->sums.concurrent_workers, event->workers);
    }
}

static void keep_last_readings(Listener *self, Recording *recording, const GArray *readings) {
    Recorder *recorder = (Recorder *)self;
    if (is_in_span(recorder, recording->totals.time))
        add_readings(recorder, recording->sums.measures, readings);
}

static void keep_occupancy(Listener *self, Recording *recording, const Collection *collection) {
    g_array_append_val(recording->collections, *collection);
}

static void keep_stall(Listener *self, Recording *recording, const Stall *stall) {
    g_array_append_val(recording->stalls, *stall);
}

static void keep_thread(Listener *self, Recording *recording, const RecordedThread *thread) {
    RecordedThread kept = *thread;
    kept.costs = recording_keep_costs(recording, thread->costs);
    g_array_append_val(recording->threads, kept);
}

static void count_compilation(Listener *self, Recording *recording, const CompilationEvent *compilation) {
    recording->sums.compilations += is_in_span((Recorder *)self, compilation->start);
}

static void count_deoptimization(Listener *self, Recording *recording, const DeoptimizationEvent *deoptimization) {
    recording->sums.deoptimizations += is_in_span((Recorder *)self, deoptimization->time);
}

static void keep_mark(Listener *self, Recording *recording, const Totals *mark) {
    Totals kept = *mark;
    kept.costs = recording_keep_costs(recording, mark->costs);
    g_array_append_val(recording->marks, kept);
}

static void keep_census(Listener *self, Recording *recording, const Census *census) {
    if (recording->censuses->len == 0 && !recording->is_virtual)
        recording_add_limit(recording, "The lifetime profiler's stops are not pauses, but they add to total time.");
    g_array_append_val(recording->censuses, *census);
}

static void keep_site(Listener *self, Recording *recording, const SiteEvent *event) {
    Site site = event->summary;
    site.first_death = recording->deaths->len;
    site.death_count = event->deaths->len;
    g_array_append_val(recording->sites, site);
    g_array_append_vals(recording->deaths, event->deaths->data, event->deaths->len);
    g_array_append_vals(recording->sizes, event->sizes->data, event->sizes->len);
}

/* The least power of two such that every so-manyth of `count` steps can be kept. */
static int64_t map_stride(int64_t count) {
    int64_t stride = 1;
    while (count > stride * MOST_MAPPED_STEPS)
        stride *= 2;
    return stride;
}

static void keep_map(Listener *self, Recording *recording, const MapEvent *map) {
    Recorder *recorder = (Recorder *)self;
    GArray *steps = recording->mapped_steps;
    bool starts_step = map->moment == MAP_BEFORE || !recorder->awaits_after;
    recorder->awaits_after = map->moment == MAP_BEFORE;
    recording->steps_mapped += starts_step;
    if ((recording->steps_mapped - 1) % map_stride(recording->steps_mapped) != 0)
        return;
    if (starts_step && steps->len == MOST_MAPPED_STEPS)
        for (guint i = 1; i < steps->len; i++) /* every other one goes */
            g_array_remove_index(steps, i);
    if (starts_step)
        g_array_append_vals(steps, (&(MappedStep){map->id, .cells = {NEW_ARRAY(MapCell), NEW_ARRAY(MapCell)}}), 1);
    MappedStep *step = &g_array_index(steps, MappedStep, steps->len - 1);
    step->cell_size[map->moment] = map->cell_size;
    g_array_append_vals(step->cells[map->moment], map->cells->data, map->cells->len);
}

static void forget_indexes(Listener *self, Recording *recording) {
    Recorder *recorder = (Recorder *)self;
    g_hash_table_remove_all(recorder->phase_sums);
    g_array_set_size(recorder->measures, 0);
    recorder->awaits_after = false;
}

/* ---- Reading ---- */

static GPtrArray *record(const char *const *paths, IdleLogs idle, Nanoseconds from, Nanoseconds to, GError **error) {
    g_autoptr(GHashTable) phase_sums =
        g_hash_table_new_full((GHashFunc)phase_key_hash, (GEqualFunc)phase_key_equal, g_free, NULL);
    g_autoptr(GArray) measures = g_array_new(false, true, sizeof(guint));
    Recorder recorder = {{keep_pause, keep_occupancy, keep_phase, keep_stall, keep_thread, keep_mark,
                          keep_last_readings, forget_indexes, keep_census, keep_site, keep_map, keep_other_stop,
                          count_compilation, count_deoptimization},
                         from,
                         to,
                         phase_sums,
                         measures};
    return sources_read(paths, idle, &recorder.listener, error);
}

GPtrArray *recordings_read(const char *const *paths, GError **error) {
    return record(paths, REFUSE_IDLE_LOGS, INT64_MIN, INT64_MAX, error);
}

/* Frees `runs`, which may be NULL. */
static Recording *only_run(GPtrArray *runs, const char *path, GError **error) {
    g_autoptr(GPtrArray) owned = runs;
    if (owned && owned->len > 1)
        fail(error, "%s holds %u runs, where one was expected", path, owned->len);
    return owned && owned->len == 1 ? g_ptr_array_steal_index(owned, 0) : NULL;
}

Recording *recording_read_between(const char *path, Nanoseconds from, Nanoseconds to, GError **error) {
    return only_run(record((const char *[]){path, NULL}, ACCEPT_IDLE_LOGS, from, to, error), path, error);
}

Recording *recording_read_outline(const char *path, GError **error) {
    Listener listener = {.mark = keep_mark};
    return only_run(sources_read((const char *[]){path, NULL}, ACCEPT_IDLE_LOGS, &listener, error), path, error);
}

Recording *recording_read(const char *path, GError **error) {
    return recording_read_between(path, INT64_MIN, INT64_MAX, error);
}

const Measure *recording_measure(const Recording *recording, const char *name) {
    const Measure *found = NULL;
    FOR_EACH_IN(const Measure, measure, recording->sums.measures)
        if (g_str_equal(measure->name, name) && (!found || measure->is_collectors_own))
            found = measure;
    return found;
}
