/* experiment.c: see experiment.h. */
#include "lab/run/experiment.h"

#include "lab/base/spelling.h"
#include "lab/run/instruments.h"
#include "lab/run/lineup.h"
#include "lab/run/manifest.h"
#include "lab/run/options.h"
#include "lab/run/probe.h"

#include <stdio.h>

enum { DEFAULT_INVOCATIONS = 10, DEFAULT_TIMEOUT = 1800, DEFAULT_MINHEAP_STEP = MIB };
enum { MOST_REPEATS = 100000, LONGEST_TIMEOUT = 1000000, MOST_RUNS = 1000000 };

/* An interpreter is warm once it has loaded and translated the code. A compiler needs a certain amount of running, and
 * an iteration of the small size gives it about a quarter of what one of the default size does. */
enum { INTERPRETED_ITERATIONS = 2, MIDDEN_ITERATIONS = 5, HOTSPOT_ITERATIONS = 10, SMALL_SIZE_FACTOR = 4 };

const char *const backend_names[] = {[BACKEND_LOCAL] = "local", [BACKEND_SLURM] = "slurm", NULL};

const Entry *experiment_entry(const Experiment *experiment, const char *key) {
    return entries_find(experiment->entries, EXPERIMENT_SECTION, key);
}

static Entries *items_of(const Experiment *experiment, const char *key, GError **error) {
    return entries_items(experiment->entries, EXPERIMENT_SECTION, key, error);
}

static char *text_of(const Experiment *experiment, const char *key) {
    const Entry *entry = experiment_entry(experiment, key);
    return entry ? entry_text(entry) : NULL;
}

/* Each must go into the result folder's experiment.ini. */
static bool check_single_lines(const Experiment *experiment, GError **error) {
    static const char *const exempt[] = {"out", "file", "workloads", "gc", "heap", NULL};
    for (guint i = 0; i < experiment->entries->len; i++) {
        const Entry *entry = entries_at(experiment->entries, i);
        if (strpbrk(entry->value, "\r\n") && !g_strv_contains(exempt, entry->key))
            return fail(error, "%s: a line break in '%s' could not be kept in an experiment file", entry->origin,
                        entry->key);
    }
    return true;
}

static bool add_workload(Experiment *experiment, const Entry *item, GError **error) {
    g_autoptr(Workload) workload = workload_load(item, experiment_entry(experiment, "size"), error);
    if (!workload)
        return false;
    for (guint i = 0; i < experiment->workloads->len; i++) {
        const Workload *other = experiment->workloads->pdata[i];
        if (g_str_equal(other->name, workload->name))
            return g_str_equal(other->reference, workload->reference) ||
                   fail(error, "%s: two different workloads are named '%s': rename one manifest", item->origin,
                        other->name);
    }
    g_ptr_array_add(experiment->workloads, g_steal_pointer(&workload));
    return true;
}

/* In "lru:entries=9,threads=2" the comma parts two parameters, and not two workloads. */
static void join_parameters(Entries *items) {
    for (guint i = 1; i < items->len; i++) {
        const char *item = entries_at(items, i)->value;
        if (!g_regex_match_simple("^[-\\w]+=", item, G_REGEX_RAW, 0))
            continue;
        Entry *before = items->pdata[i - 1];
        g_autofree char *start = entry_text(before), *whole = g_strconcat(start, ":", item, NULL);
        g_free(before->value);
        before->value = entry_quote(whole);
        g_ptr_array_remove_index(items, i--);
    }
}

static bool take_program(Experiment *experiment, const Entry *program, GError **error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    const Entry *place = experiment_entry(experiment, "directory");
    g_autofree char *name = text_of(experiment, "name"), *expected = text_of(experiment, "expect");
    g_autofree char *directory = place ? entry_path(place) : g_strdup(program->folder);
    if (!entry_words(program, words, error))
        return false;
    if (words->len == 0 || (name && !*name))
        return fail(error, "%s: the program or its name is empty", program->origin);
    if (!g_file_test(directory, G_FILE_TEST_IS_DIR))
        return fail(error, "%s: there is no folder %s", (place ?: program)->origin, directory);
    g_ptr_array_add(experiment->workloads, workload_from_program(words, name, expected, directory));
    return true;
}

static bool take_workloads(Experiment *experiment, GError **error) {
    experiment->size = text_of(experiment, "size") ?: g_strdup(DEFAULT_SIZE);
    g_autoptr(Entries) items = items_of(experiment, "workloads", error);
    const Entry *program = experiment_entry(experiment, "program");
    const Entry *detail = experiment_entry(experiment, "name") ?: experiment_entry(experiment, "expect") ?: experiment_entry(experiment, "directory");
    if (!items)
        return false;
    if (program && items->len > 0)
        return fail(error, "%s: give workloads or a program, not both", program->origin);
    if (program)
        return take_program(experiment, program, error);
    if (items->len == 0)
        return fail(error, "nothing to run: name workloads (`midden-lab list` shows them), or put a program after --");
    if (detail)
        return fail(error, "%s: '%s' is for a program after --, and a workload has its manifest", detail->origin,
                    detail->key);
    join_parameters(items);
    for (guint i = 0; i < items->len; i++)
        if (!add_workload(experiment, entries_at(items, i), error))
            return false;
    return true;
}

static bool parse_heap(const char *text, Heap *heap, GError **error) {
    *heap = (Heap){0};
    if (g_ascii_strcasecmp(text, "default") == 0)
        return true;
    if (!g_regex_match_simple("^\\d{1,3}(\\.\\d{1,3})?\\s*(x|\xC3\x97)$", text, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return heap_size_parse(text, &heap->bytes, NULL) ||
               fail(error, "'%s' is not a heap size: give one such as 64m, or a multiple such as 1.5x", text);
    heap->multiple = g_ascii_strtod(text, NULL);
    return heap->multiple > 0 || fail(error, "a heap of %s can hold nothing", text);
}

static bool take_heaps(Experiment *experiment, GError **error) {
    g_autoptr(Entries) items = items_of(experiment, "heap", error);
    if (!items)
        return false;
    bool has_multiple = false;
    for (guint i = 0; i < items->len; i++) {
        g_autofree char *text = entry_text(entries_at(items, i));
        Heap heap;
        if (!parse_heap(text, &heap, error))
            return entry_blame(entries_at(items, i), error);
        bool is_new = true;
        for (guint j = 0; j < experiment->heaps->len; j++) {
            Heap other = g_array_index(experiment->heaps, Heap, j);
            is_new &= other.bytes != heap.bytes || other.multiple != heap.multiple;
        }
        g_array_append_vals(experiment->heaps, &heap, is_new);
        has_multiple |= heap.multiple > 0;
    }
    g_array_set_size(experiment->heaps, MAX(experiment->heaps->len, 1));

    const Entry *step = experiment_entry(experiment, "minheap-step");
    g_autofree char *step_text = text_of(experiment, "minheap-step");
    if (step && !heap_size_parse(step_text, &experiment->minheap_step, error))
        return entry_blame(step, error);
    if (!has_multiple)
        return true;
    Configuration *searcher = lineup_one(experiment->entries, experiment_entry(experiment, "minheap-gc"), error);
    if (searcher) /* instruments would only slow the search */
        g_ptr_array_set_size(searcher->instruments, 0);
    return (experiment->minheap_configuration = searcher) != NULL;
}

static bool take_sweep(Experiment *experiment, GError **error) {
    const Entry *sweep = experiment_entry(experiment, "sweep");
    if (!sweep)
        return true;
    g_autofree char *text = entry_text(sweep);
    g_auto(GStrv) parts = g_regex_split_simple("^(?:-XX:[-+]?)?([-.\\w]+)(?:\\s*[=:]|\\s)\\s*", text, G_REGEX_RAW, 0);
    g_autoptr(Entries) items = entries_new();
    if (g_strv_length(parts) == 3)
        entry_items(&(Entry){sweep->section, sweep->key, parts[2], sweep->origin, sweep->folder}, items);
    if (items->len == 0)
        return fail(error, "%s: give an option and its values, as in ParallelGCThreads=1,2,4", sweep->origin);
    if (g_regex_match_simple("^(-Xm[sx]|(Max|Initial)HeapSize|GC)$", parts[1], G_REGEX_RAW, 0))
        return fail(error, "%s: list heaps in 'heap' and collectors in 'gc'", sweep->origin);
    experiment->sweep_option = g_strdup(parts[1]);
    for (guint i = 0; i < items->len; i++) {
        g_autofree char *value = entry_text(entries_at(items, i));
        bool is_new = true;
        for (guint j = 0; j < experiment->sweep_values->len; j++)
            is_new &= !g_str_equal(entries_at(experiment->sweep_values, j)->value, value);
        if (is_new)
            entries_add(experiment->sweep_values, sweep, "sweep", value);
    }
    return true;
}

static bool take_counters(Experiment *experiment, GError **error) {
    g_autoptr(Entries) items = items_of(experiment, "counters", error);
    g_autoptr(GString) option = g_string_new("-XX:GCCounters=");
    for (guint i = 0; items && i < items->len; i++) {
        g_autofree char *name = entry_text(entries_at(items, i));
        g_string_append_printf(option, "%s%s", i > 0 ? "," : "", name);
    }
    if (items && items->len > 0)
        entries_add(experiment->counters, entries_at(items, 0), "counters", option->str);
    return items != NULL;
}

static bool take_count(const Experiment *experiment, const char *key, unsigned most, unsigned *count, GError **error) {
    const Entry *entry = experiment_entry(experiment, key);
    return !entry || entry_count(entry, most, count, error);
}

static bool take_counts(Experiment *experiment, GError **error) {
    if (!take_count(experiment, "iterations", MOST_REPEATS, &experiment->iterations, error) ||
        !take_count(experiment, "invocations", MOST_REPEATS, &experiment->invocations, error) ||
        !take_count(experiment, "timeout", LONGEST_TIMEOUT, &experiment->timeout_seconds, error))
        return false;
    double runs = (double)experiment->workloads->len * experiment->heaps->len * experiment->configurations->len *
                  MAX(experiment->sweep_values->len, 1) * experiment->invocations;
    return runs <= MOST_RUNS || fail(error, "that makes %.0f runs, and an experiment may have %d", runs, MOST_RUNS);
}

static bool take_characterise(Experiment *experiment, GError **error) {
    const Entry *entry = experiment_entry(experiment, "characterise");
    experiment->characterises = experiment->minheap_configuration != NULL;
    return !entry || entry_flag(entry, &experiment->characterises, error);
}

static bool take_backend(Experiment *experiment, GError **error) {
    g_autofree char *text = text_of(experiment, "backend"), *name = g_ascii_strdown(text ?: "local", -1);
    if (!g_strv_contains(backend_names, name))
        return fail_unknown(error, "backend", name, backend_names) ||
               entry_blame(experiment_entry(experiment, "backend"), error);
    experiment->backend = g_str_equal(name, "slurm") ? BACKEND_SLURM : BACKEND_LOCAL;
    for (guint i = 0; i < experiment->entries->len; i++) {
        const Entry *entry = entries_at(experiment->entries, i);
        if (g_str_equal(entry->key, "slurm-options") && !entry_words(entry, experiment->slurm_options, error))
            return false;
    }
    return true;
}

Experiment *experiment_new(Entries *entries, GError **error) {
    Experiment *experiment = g_new(Experiment, 1);
    *experiment = (Experiment){
        .entries = entries,
        .workloads = g_ptr_array_new_with_free_func((GDestroyNotify)workload_free),
        .configurations = g_ptr_array_new_with_free_func((GDestroyNotify)configuration_free),
        .heaps = g_array_new(false, true, sizeof(Heap)),
        .sweep_values = entries_new(),
        .counters = entries_new(),
        .invocations = DEFAULT_INVOCATIONS,
        .timeout_seconds = DEFAULT_TIMEOUT,
        .minheap_step = DEFAULT_MINHEAP_STEP,
        .slurm_options = g_ptr_array_new_null_terminated(1, g_free, true),
    };
    bool valid = check_single_lines(experiment, error) && lineup_expand(entries, error) &&
                 lineup_all(entries, experiment->configurations, error) && take_heaps(experiment, error) &&
                 take_sweep(experiment, error) && take_counters(experiment, error) && take_backend(experiment, error) &&
                 take_characterise(experiment, error) && take_workloads(experiment, error) &&
                 take_counts(experiment, error);
    if (valid)
        return experiment;
    experiment_free(experiment);
    return NULL;
}

static char *swept_option(const char *name, const char *value) {
    static const char *const on[] = {"true", "on", "yes", "+", NULL}, *const off[] = {"false", "off", "no", "-", NULL};
    g_autofree char *word = g_ascii_strdown(value, -1);
    if (*name == '-')
        return g_strconcat(name, g_str_has_prefix(name, "-X") ? "" : "=", value, NULL);
    if (g_strv_contains(on, word) || g_strv_contains(off, word))
        return g_strconcat("-XX:", g_strv_contains(on, word) ? "+" : "-", name, NULL);
    return g_strconcat("-XX:", name, "=", value, NULL);
}

Entries *experiment_extras(const Experiment *experiment, const Configuration *configuration, const Entry *sweep_value,
                           unsigned invocation) {
    Entries *extras = entries_new();
    g_autofree char *option = sweep_value ? swept_option(experiment->sweep_option, sweep_value->value) : NULL;
    instruments_add_options(configuration, invocation, option, extras);
    if (experiment->counters->len > 0 && !configuration->peer)
        entries_add(extras, entries_at(experiment->counters, 0), "counters",
                    entries_at(experiment->counters, 0)->value);
    if (option)
        entries_add(extras, sweep_value, "sweep", option);
    return extras;
}

/* A manifest's options are tried with the first value of the sweep. Properties cannot be wrong. */
static void add_workload_options(const Experiment *experiment, Entries *extras) {
    for (guint i = 0; i < experiment->workloads->len; i++) {
        const Entries *options = ((const Workload *)experiment->workloads->pdata[i])->options;
        for (guint j = 0; j < options->len; j++) {
            const Entry *option = entries_at(options, j);
            if (g_str_has_prefix(option->value, "-XX:") && !strchr(option->value, '{'))
                entries_add(extras, option, option->key, option->value);
        }
    }
}

/* Sets `heeds_sweep` if the swept option means something to it. */
static bool probe_with_sweep(const Experiment *experiment, Configuration *configuration, bool *heeds_sweep,
                             GError **error) {
    const Entries *values = experiment->sweep_values;
    g_autoptr(GPtrArray) ignored = g_ptr_array_new_null_terminated(1, g_free, true);
    for (guint i = 0; i < MAX(values->len, 1); i++) {
        g_autoptr(Entries) extras =
            experiment_extras(experiment, configuration, i < values->len ? entries_at(values, i) : NULL, 1);
        if (i == 0)
            add_workload_options(experiment, extras);
        if (!probe_configuration(configuration, extras, i == 0 ? ignored : NULL, error))
            return false;
    }
    for (guint i = 0; i < ignored->len; i++)
        fprintf(stderr, "Note: %s means nothing to %s.\n", (const char *)ignored->pdata[i], configuration->name);
    *heeds_sweep |=
        !experiment->sweep_option || !g_strv_contains((const char *const *)ignored->pdata, experiment->sweep_option);
    return true;
}

/* Enough for the slowest to warm up. All get the same, since a heap's state depends on how many have gone before. */
static unsigned usual_iterations(const Experiment *experiment) {
    unsigned compiled = 0, factor = 1;
    for (guint i = 0; i < experiment->configurations->len; i++) {
        const Configuration *configuration = experiment->configurations->pdata[i];
        if (configuration->compiles)
            compiled = MAX(compiled, configuration->peer ? HOTSPOT_ITERATIONS : MIDDEN_ITERATIONS);
    }
    for (guint i = 0; i < experiment->workloads->len; i++) {
        const Workload *workload = experiment->workloads->pdata[i];
        if (workload->iterates && g_ascii_strcasecmp(workload->size, "small") == 0)
            factor = SMALL_SIZE_FACTOR;
    }
    return MAX(INTERPRETED_ITERATIONS, compiled * factor);
}

bool experiment_probe(Experiment *experiment, GError **error) {
    bool heeds_sweep = false;
    for (guint i = 0; i < experiment->configurations->len; i++)
        if (!probe_with_sweep(experiment, experiment->configurations->pdata[i], &heeds_sweep, error))
            return false;
    experiment->iterations = experiment->iterations ?: usual_iterations(experiment);
    if (!heeds_sweep)
        return fail(error, "%s: %s means nothing to any of these collectors",
                    experiment_entry(experiment, "sweep")->origin, experiment->sweep_option);
    return !experiment->minheap_configuration ||
           probe_configuration(experiment->minheap_configuration, NULL, NULL, error);
}

char *heap_name(Heap heap) {
    if (heap.multiple > 0)
        return g_strdup_printf("%gx", heap.multiple);
    return heap.bytes > 0 ? heap_size_format(heap.bytes) : g_strdup("default");
}

void experiment_free(Experiment *experiment) {
    GPtrArray *lists[] = {experiment->entries,      experiment->workloads, experiment->configurations,
                          experiment->sweep_values, experiment->counters,  experiment->slurm_options};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_array_unref(experiment->heaps);
    g_clear_pointer(&experiment->minheap_configuration, configuration_free);
    g_free(experiment->sweep_option);
    g_free(experiment->size);
    g_free(experiment);
}
