/* characterise.c: see characterise.h. */
#include "lab/run/characterise.h"

#include "lab/base/files.h"
#include "lab/run/judge.h"
#include "lab/run/options.h"
#include "lab/run/probe.h"
#include "lab/study/character.h"
#include "lab/study/measure.h"

#include <stdio.h>

enum { FULL_COLLECTIONS = 32, LEAST_INTERVAL = 64 * KIB, SPARE_HEAP = 32 * MIB };

typedef struct Characteriser {
    const Experiment *experiment;
    const Workload *workload;
    const char *folder;
    Bytes heap, minimum_heap; /* the second is 0 if it is not known */
} Characteriser;

/* The least heap in which any of its runs succeeded, or 0. */
static Bytes least_sufficient_heap(const ResultFolder *folder, guint workload_index) {
    Bytes least = 0;
    for (size_t i = 0; i < plan_cells(folder->experiment); i++) {
        PlannedRun run = plan_run(folder->experiment, i);
        FinishedRun finished;
        if (run.workload_index != workload_index || !result_folder_look_up(folder, &run, &finished) || finished.failed)
            continue;
        Bytes heap = plan_heap(folder->experiment, &run, result_folder_minimum(folder, run.workload));
        least = least ? MIN(least, heap) : heap;
    }
    return least;
}

/* Of the experiment's options it has only those that the program sees, such as -D, and none that tune a collector. */
static Configuration *configuration_for(const Experiment *experiment, const char *collector, const char *options,
                                        GError **error) {
    Entry entry = {"", "options", (char *)collector, "--characterise", "/"};
    g_autoptr(Configuration) configuration = configuration_new(&entry, experiment_entry(experiment, "vm"), NULL, error);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < experiment->entries->len; i++) {
        const Entry *given = entries_at(experiment->entries, i);
        if (g_str_equal(given->section, EXPERIMENT_SECTION) && g_str_equal(given->key, "options"))
            entry_words(given, words, NULL);
    }
    for (guint i = 0; configuration && i < words->len; i++)
        if (!g_str_has_prefix(words->pdata[i], "-XX:") && !g_str_has_prefix(words->pdata[i], "-Xmn"))
            entries_add(configuration->options, &entry, "options", words->pdata[i]);
    entry.value = (char *)options;
    bool is_ready = configuration && configuration_add_options(configuration, &entry, error) &&
                    probe_configuration(configuration, NULL, NULL, error);
    return is_ready ? g_steal_pointer(&configuration) : NULL;
}

/* Makes a run, and measures the whole of it. One that fails leaves `sample` empty. */
static bool measure_run(const Characteriser *self, const char *collector, const char *options, Bytes heap,
                        Sample *sample, GError **error) {
    g_autoptr(GError) refusal = NULL;
    g_autoptr(Configuration) configuration = configuration_for(self->experiment, collector, options, &refusal);
    g_autofree char *folder = g_build_filename(self->folder, collector, NULL),
                    *path = g_build_filename(folder, TRACE_FILE, NULL);
    Invocation invocation = {self->workload, configuration, heap, 1, self->experiment->timeout_seconds, NULL, folder};
    g_auto(RunResult) result = {0};
    if (configuration && !invocation_run(&invocation, &result, error))
        return false;
    g_array_set_size(sample->values, 0);
    if (refusal || result.failure) {
        fprintf(stderr, "The run in %s failed, so tables/workloads has a gap: %s\n", folder,
                refusal ? refusal->message : result.failure);
        return true;
    }
    g_autoptr(Recording) trace = recording_read(path, error);
    if (!trace)
        return false;
    Outcome whole_run = outcome_unknown();
    g_auto(Observation) observation = observation_make(trace, &whole_run, false);
    measure_built_in(&observation, sample);
    return true;
}

static bool measure_character(const Characteriser *self, Character *character, GError **error) {
    g_autoptr(GArray) nursery_values = g_array_new(false, false, sizeof(double)),
                      full_values = g_array_copy(nursery_values);
    Sample nursery = {.values = nursery_values}, full = {.values = full_values};
    if (!measure_run(self, "serial", "-Xmn5m -XX:SurvivorRatio=8 -XX:MaxTenuringThreshold=0", self->heap, &nursery,
                     error))
        return false;
    character->survival_percent = sample_value(&nursery, METRIC_SURVIVAL);
    double allocated = sample_value(&nursery, METRIC_ALLOCATED) * MIB;
    const char *options = phrase("-XX:GCStressBytes=%.0f -XX:SoftRefLRUPolicyMSPerMB=0",
                                 fmax(LEAST_INTERVAL, allocated / FULL_COLLECTIONS));
    if (!isnan(allocated) && !measure_run(self, "markcompact", options, self->heap, &full, error))
        return false;
    /* What the workload can do without, such as a cache of soft references, goes only when memory is short. */
    bool has_dispensable =
        self->minimum_heap > 0 && sample_value(&full, METRIC_PEAK_LIVE) > in_mebibytes(self->minimum_heap);
    if (has_dispensable && !measure_run(self, "markcompact", options, self->minimum_heap, &full, error))
        return false;
    character->peak_live_mib = sample_value(&full, METRIC_PEAK_LIVE);
    return true;
}

bool characterise(const ResultFolder *folder, guint workload_index, GError **error) {
    const Workload *workload = folder->experiment->workloads->pdata[workload_index];
    g_autofree char *name = plan_path_part(workload->name);
    g_autofree char *path = g_build_filename(folder->path, CHARACTERS_FOLDER, name, NULL),
                    *done = read_file(path, CHARACTER_FILE);
    Bytes heap = done ? 0 : least_sufficient_heap(folder, workload_index);
    if (heap == 0)
        return true;
    fprintf(stderr, "Measuring the live size and survival of %s.\n", workload->name);
    Character character = {phrase("%s", workload->name), phrase("%s", workload->size)};
    Characteriser self = {folder->experiment, workload, path, 2 * heap + SPARE_HEAP,
                          result_folder_minimum(folder, workload)};
    return measure_character(&self, &character, error) && character_write(&character, path, error);
}
