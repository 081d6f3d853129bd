/* load_files.c: traces and logs that come by themselves make one comparison. Each run in them is a contender, unless
 * the user names files as NAME=FILE: the runs of one name are its invocations. */
#include "lab/read/rotation.h"
#include "lab/report/load.h"
#include "lab/report/row.h"

/* Files that are read together, since they may be the rotated parts of one log. */
typedef struct Source {
    const char *name; /* the user's, or NULL */
    const char *stem; /* the files' path, less any rotation number */
    GPtrArray *paths; /* ends with NULL */
} Source;

static void source_free(gpointer data) {
    Source *source = data;
    g_ptr_array_unref(source->paths);
    g_free(source);
}

static void add_file(GPtrArray *sources, const char *input) {
    const char *equals = g_file_test(input, G_FILE_TEST_EXISTS) ? NULL : strchr(input + (*input != '\0'), '=');
    const char *name = equals ? phrase("%.*s", (int)(equals - input), input) : NULL,
               *path = equals ? equals + 1 : input;
    const char *stem = phrase_take(rotation_stem(path));
    FOR_EACH(Source, source, sources) {
        if (source->stem == stem && source->name == name) {
            g_ptr_array_add(source->paths, (char *)path);
            return;
        }
    }
    Source *source = g_new(Source, 1);
    *source = (Source){name, stem, g_ptr_array_new_null_terminated(1, NULL, true)};
    g_ptr_array_add(source->paths, (char *)path);
    g_ptr_array_add(sources, source);
}

typedef struct Loader {
    Study *study;
    Comparison *comparison;
    GPtrArray *unnamed; /* contenders that still go by their paths */
    bool any_events;
} Loader;

static RowBuilder begin_contender(Loader *loader, const char *name, const Recording *recording) {
    Contender *contender = study_add_contender(loader->study, name ?: phrase("%s", recording->path));
    contender->collector = recording->collector ? phrase("%s", recording->collector) : NULL;
    contender->vm = recording->vm ? phrase("%s", recording->vm) : NULL;
    if (!name)
        g_ptr_array_add(loader->unnamed, contender);
    return row_begin(loader->study, loader->comparison, contender);
}

/* These have something to show even of a run that never collected. */
static bool has_instruments(const Recording *recording) {
    bool counts = false;
    for (guint i = 0; i < recording->counters->len; i++)
        counts |= g_array_index(recording->counters, Counter, i).source != COUNTER_MEASURED;
    return counts || recording->censuses->len + recording->sites->len > 0;
}

/* Reads the source at `index`, and every later one that has its name. */
static bool read_sources(Loader *loader, GPtrArray *sources, guint index, GError **error) {
    const char *name = ((Source *)sources->pdata[index])->name;
    RowBuilder builder = {0};
    bool ok = true;
    for (guint i = index; ok && i < sources->len && (name || i == index); i++) {
        const Source *source = sources->pdata[i];
        if (source->name != name)
            continue;
        g_autoptr(GPtrArray) recordings = recordings_read((const char *const *)source->paths->pdata, error);
        ok = recordings != NULL;
        for (guint j = 0; ok && j < recordings->len; j++) {
            const Recording *recording = recordings->pdata[j];
            if (builder.row && !name)
                row_finish(&builder);
            if (!builder.row || !name)
                builder = begin_contender(loader, name, recording);
            row_add_recording(&builder, recording);
            loader->any_events |= recording->pauses->len + recording->collections->len + recording->stalls->len > 0 ||
                                  has_instruments(recording) || recording->failure;
        }
    }
    if (builder.row)
        row_finish(&builder);
    return ok;
}

typedef const char *Naming(const Contender *contender);

static const char *by_collector(const Contender *contender) { return contender->collector; }
static const char *by_vm(const Contender *contender) {
    return contender->collector && contender->vm ? phrase("%s %s", contender->vm, contender->collector) : NULL;
}
static const char *by_file(const Contender *contender) { return phrase_take(g_path_get_basename(contender->own_name)); }
static const char *by_path(const Contender *contender) { return contender->own_name; }
static const char *by_number(const Contender *contender) {
    return phrase_join(phrase("%s #%zu", by_file(contender), contender->index + 1), ", ", contender->collector ?: "");
}

static bool names_differ(const Loader *loader, Naming *naming) {
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    FOR_EACH(Contender, contender, loader->study->contenders) {
        const char *name = g_ptr_array_find(loader->unnamed, contender, NULL) ? naming(contender) : contender->name;
        if (!name || !g_hash_table_add(names, (char *)name))
            return false;
    }
    return true;
}

/* The shortest sort of name that tells them all apart. */
static void name_contenders(const Loader *loader) {
    Naming *const namings[] = {by_collector, by_vm, by_file, by_path, by_number};
    size_t chosen = 0;
    while (chosen + 1 < G_N_ELEMENTS(namings) && !names_differ(loader, namings[chosen]))
        chosen++;
    FOR_EACH(Contender, contender, loader->unnamed)
        contender->name = namings[chosen](contender);
}

static void note_doubts(const Loader *loader) {
    double heap = NAN;
    bool heaps_differ = false;
    FOR_EACH(const Row, row, loader->comparison->rows) {
        FOR_EACH(const Sample, sample, row->samples) {
            double own = sample_value(sample, METRIC_HEAP);
            heaps_differ |= fabs(own - heap) > 0;
            heap = isnan(own) ? heap : own;
        }
    }
    if (loader->comparison->rows->len > 1)
        study_caveat(loader->study, NULL,
                     "Traces and logs are compared as whole runs of one program, warm-up included.");
    if (heaps_differ)
        study_caveat(loader->study, NULL,
                     "The traces and logs have different heap sizes: see heap_mib in summary.csv.");
}

bool load_files(Study *study, const char *const *files, GError **error) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(source_free);
    for (const char *const *file = files; *file; file++)
        add_file(sources, *file);
    const char *workload = phrase("%s", study->workloads->len ? "traces and logs" : "");
    Condition *condition = g_new(Condition, 1);
    *condition = (Condition){.heap_multiple = NAN};
    g_ptr_array_add(study->conditions, condition);
    phrases_add(study->workloads, workload);

    g_autoptr(GPtrArray) unnamed = g_ptr_array_new();
    g_autoptr(GHashTable) names_read = g_hash_table_new(NULL, NULL);
    Loader loader = {study, study_add_comparison(study, workload, condition, ""), unnamed, false};
    for (guint i = 0; i < sources->len; i++) {
        const char *name = ((Source *)sources->pdata[i])->name;
        if ((!name || g_hash_table_add(names_read, (char *)name)) && !read_sources(&loader, sources, i, error))
            return false;
    }
    if (!loader.any_events && study->folders->len == 0)
        return fail(error, "%s has no GC events, so there is nothing to report", files[0]);
    name_contenders(&loader);
    note_doubts(&loader);
    return true;
}
