/* storage.c: see storage.h. */
#include "lab/read/storage.h"

struct Storage {
    GHashTable *strings;       /* from the text as read to its valid copy */
    GStringChunk *characters;  /* of both */
    GHashTable *quantities[2]; /* by is_collectors_own, then name */
    GPtrArray *counts;
    GString *scratch;
};

static struct Storage *storage_new(void) {
    struct Storage *storage = g_new(struct Storage, 1);
    storage->strings = g_hash_table_new(g_str_hash, g_str_equal);
    storage->characters = g_string_chunk_new(4 * KIB);
    for (size_t i = 0; i < G_N_ELEMENTS(storage->quantities); i++)
        storage->quantities[i] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    storage->counts = g_ptr_array_new_with_free_func(g_free);
    storage->scratch = g_string_new(NULL);
    return storage;
}

static void storage_free(struct Storage *storage) {
    g_hash_table_unref(storage->strings);
    g_string_chunk_free(storage->characters);
    for (size_t i = 0; i < G_N_ELEMENTS(storage->quantities); i++)
        g_hash_table_unref(storage->quantities[i]);
    g_ptr_array_unref(storage->counts);
    g_string_free(storage->scratch, true);
    g_free(storage);
}

static void mapped_step_clear(MappedStep *step) {
    for (MapMoment moment = 0; moment < MAP_MOMENTS; moment++)
        g_array_unref(step->cells[moment]);
}

Recording *recording_new(const char *path, bool is_trace) {
    Recording *recording = g_new(Recording, 1);
    *recording = (Recording){
        .is_trace = is_trace,
        .heap_initial = UNKNOWN,
        .heap_max = UNKNOWN,
        .clock_origin = UNKNOWN,
        .options = NEW_ARRAY(Setting),
        .machine = NEW_ARRAY(Setting),
        .ignored_options = g_ptr_array_new(),
        .counters = NEW_ARRAY(Counter),
        .simulated_caches = NEW_ARRAY(SimulatedCache),
        .censuses = NEW_ARRAY(Census),
        .sites = NEW_ARRAY(Site),
        .deaths = NEW_ARRAY(Bin),
        .sizes = NEW_ARRAY(Bin),
        .mapped_steps = NEW_ARRAY(MappedStep),
        .pauses = NEW_ARRAY(Pause),
        .other_stops = NEW_ARRAY(Pause),
        .collections = NEW_ARRAY(Collection),
        .phases = NEW_ARRAY(ConcurrentPhase),
        .stalls = NEW_ARRAY(Stall),
        .threads = NEW_ARRAY(RecordedThread),
        .marks = NEW_ARRAY(Totals),
        .sums = {NEW_ARRAY(PhaseSum), NEW_ARRAY(PhaseSum), NEW_ARRAY(WorkerSum), NEW_ARRAY(WorkerSum),
                 NEW_ARRAY(Measure)},
        .start = UNKNOWN,
        .end = UNKNOWN,
        .totals = {.time = UNKNOWN,
                   .pauses = UNKNOWN,
                   .paused = UNKNOWN,
                   .allocated = UNKNOWN,
                   .used = UNKNOWN,
                   .rss = UNKNOWN,
                   .peak_rss = UNKNOWN,
                   .costs = {NO_COST, NO_COST, NO_COST, NO_COST, NO_COST}},
        .limits = g_ptr_array_new_with_free_func(g_free),
        .storage = storage_new(),
    };
    g_array_set_clear_func(recording->mapped_steps, (GDestroyNotify)mapped_step_clear);
    recording->path = g_string_chunk_insert(recording->storage->characters, path);
    return recording;
}

void recording_free(Recording *recording) {
    const Sums *sums = &recording->sums;
    GArray *arrays[] = {
        recording->options,      recording->machine,     recording->counters,      recording->pauses,
        recording->other_stops,  recording->collections, recording->phases,        recording->stalls,
        recording->threads,      recording->marks,       sums->pause_phases,       sums->workers,
        sums->concurrent_phases, sums->measures,         sums->concurrent_workers, recording->simulated_caches,
        recording->censuses,     recording->sites,       recording->deaths,        recording->sizes,
        recording->mapped_steps};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_ptr_array_unref(recording->ignored_options);
    g_ptr_array_unref(recording->limits);
    storage_free(recording->storage);
    g_free(recording);
}

const char *recording_intern(Recording *recording, const char *text) {
    if (!text)
        return NULL;
    const char *interned = g_hash_table_lookup(recording->storage->strings, text);
    if (!interned) {
        char *copy = g_string_chunk_insert(recording->storage->characters, text);
        g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
        interned = mended ? recording_intern(recording, mended) : copy;
        g_hash_table_insert(recording->storage->strings, copy, (char *)interned);
    }
    return interned;
}

Cost recording_keep_cost(Recording *recording, Cost cost) {
    if (cost.counts) {
        cost.counts = g_memdup2(cost.counts, recording->counters->len * sizeof *cost.counts);
        g_ptr_array_add(recording->storage->counts, cost.counts);
    }
    return cost;
}

Costs recording_keep_costs(Recording *recording, Costs costs) {
    return (Costs){recording_keep_cost(recording, costs.mutator), recording_keep_cost(recording, costs.pause),
                   recording_keep_cost(recording, costs.concurrent), recording_keep_cost(recording, costs.compiler),
                   recording_keep_cost(recording, costs.process)};
}

const Quantity *recording_find_quantity(const Recording *recording, const char *name, bool is_collectors_own) {
    return g_hash_table_lookup(recording->storage->quantities[is_collectors_own], name);
}

const Quantity *recording_quantity(Recording *recording, Quantity wanted) {
    const Quantity *found = recording_find_quantity(recording, wanted.name, wanted.is_collectors_own);
    if (found)
        return found;
    GHashTable **tables = recording->storage->quantities;
    char *key = g_string_chunk_insert(recording->storage->characters, wanted.name);
    wanted.name = recording_intern(recording, wanted.name);
    wanted.unit = recording_intern(recording, wanted.unit);
    wanted.index = g_hash_table_size(tables[false]) + g_hash_table_size(tables[true]);
    Quantity *made = g_memdup2(&wanted, sizeof wanted);
    g_hash_table_insert(tables[wanted.is_collectors_own], key, made);
    return made;
}

const Quantity *recording_member_quantity(Recording *recording, Quantity family, const char *member) {
    GString *name = g_string_assign(recording->storage->scratch, family.name);
    family.name = g_string_append(g_string_append_c(name, '.'), member)->str;
    return recording_quantity(recording, family);
}

void recording_add_setting(Recording *recording, GArray *settings, const char *name, const char *value) {
    Setting setting = {recording_intern(recording, name), recording_intern(recording, value)};
    g_array_append_val(settings, setting);
}

void recording_add_limit(Recording *recording, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(recording->limits, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}
