/* experiment.c: see experiment.h. */
#include "lab/run/experiment.h"

#include "lab/base/quote.h"

#include <sys/utsname.h>

/* Rises when a file in a result folder moves or changes its meaning. New files, keys and columns leave it alone. */
enum { RESULT_FORMAT = 1 };

Experiment *experiment_new(void) {
    Experiment *experiment = g_new0(Experiment, 1);
    experiment->workloads = g_ptr_array_new_with_free_func((GDestroyNotify)workload_free);
    experiment->heaps = g_array_new(false, false, sizeof(Bytes));
    experiment->collectors = g_ptr_array_new_with_free_func(g_free);
    return experiment;
}

/* The items of a list, in lower case. The space in "64 MB" separates nothing. */
static GStrv split_list(const char *list) {

    g_auto(GStrv) pieces =
        g_regex_split_simple("[,;]|\\s(?!\\s*[kmg](?:i?b)?\\b)", list, G_REGEX_RAW | G_REGEX_CASELESS, 0);
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    for (char **piece = pieces; *piece; piece++) {
        g_autofree char *lower = g_ascii_strdown(g_strstrip(*piece), -1);
        if (*lower)
            g_strv_builder_add(items, strchr(lower, '/') ? *piece : lower); /* a plug-in's path keeps its case */
    }
    return g_strv_builder_end(items);
}

void experiment_add_collectors(Experiment *experiment, const char *list) {
    g_auto(GStrv) names = split_list(list);
    for (char **name = names; *name; name++)
        if (!g_ptr_array_find_with_equal_func(experiment->collectors, *name, g_str_equal, NULL))
            g_ptr_array_add(experiment->collectors, g_strdup(*name));
}

static void add_heap(Experiment *experiment, Bytes heap) {
    for (guint i = 0; i < experiment->heaps->len; i++)
        if (g_array_index(experiment->heaps, Bytes, i) == heap)
            return;
    g_array_append_val(experiment->heaps, heap);
}

bool experiment_add_heaps(Experiment *experiment, const char *list, GError **error) {
    g_auto(GStrv) sizes = split_list(list);
    for (char **size = sizes; *size; size++) {
        Bytes heap;
        if (!heap_size_parse(*size, &heap, error))
            return false;
        add_heap(experiment, heap);
    }
    return true;
}

static bool add_workload(Experiment *experiment, const char *name_or_path, const char *size, GError **error) {
    g_autoptr(Workload) workload = workload_load(name_or_path, size, error);
    if (!workload)
        return false;
    for (guint i = 0; i < experiment->workloads->len; i++) {
        const Workload *other = g_ptr_array_index(experiment->workloads, i);
        if (g_str_equal(other->name, workload->name))
            return g_strv_equal((const char *const *)other->arguments, (const char *const *)workload->arguments) ||
                   fail(error, "two different workloads are named '%s': rename one manifest", workload->name);
    }
    g_ptr_array_add(experiment->workloads, g_steal_pointer(&workload));
    return true;
}

bool experiment_add_workloads(Experiment *experiment, const char *list_or_manifest, const char *size, GError **error) {
    if (workload_is_manifest(list_or_manifest))
        return add_workload(experiment, list_or_manifest, size, error);
    g_auto(GStrv) names = split_list(list_or_manifest);
    for (char **name = names; *name; name++)
        if (!add_workload(experiment, *name, size, error))
            return false;
    return true;
}

static void describe_plan(GKeyFile *keys, const Experiment *experiment) {
    g_autoptr(GPtrArray) heaps = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < experiment->heaps->len; i++)
        g_ptr_array_add(heaps, heap_size_format(g_array_index(experiment->heaps, Bytes, i)));
    const GPtrArray *collectors = experiment->collectors;
    g_key_file_set_string(keys, "experiment", "vm", experiment->vm);
    g_key_file_set_string_list(keys, "experiment", "gc", (const char *const *)collectors->pdata, collectors->len);
    g_key_file_set_string_list(keys, "experiment", "heap", (const char *const *)heaps->pdata, heaps->len);
    g_key_file_set_uint64(keys, "experiment", "invocations", experiment->invocations);
    g_key_file_set_uint64(keys, "experiment", "timeout", experiment->timeout_seconds);

    for (guint i = 0; i < experiment->workloads->len; i++) {
        const Workload *workload = g_ptr_array_index(experiment->workloads, i);
        g_autofree char *section = g_strdup_printf("workload %u", i + 1);
        g_autofree char *arguments = quote_command(workload->arguments);
        g_key_file_set_string(keys, section, "name", workload->name);
        g_key_file_set_string(keys, section, "arguments", arguments);
        if (workload->expected_line)
            g_key_file_set_string(keys, section, "expect", workload->expected_line);
    }
}

static void describe_setting(GKeyFile *keys) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%FT%TZ"), *directory = g_get_current_dir();
    struct utsname kernel;
    uname(&kernel);
    g_key_file_set_string(keys, "setting", "started", started);
    g_key_file_set_string(keys, "setting", "directory", directory);
    g_key_file_set_string(keys, "setting", "kernel", kernel.release);
    g_key_file_set_string(keys, "setting", "architecture", kernel.machine);
    g_key_file_set_uint64(keys, "setting", "processors", g_get_num_processors());
}

char *experiment_describe(const Experiment *experiment) {
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_key_file_set_list_separator(keys, ',');
    g_key_file_set_uint64(keys, "midden-lab", "format", RESULT_FORMAT);
    g_key_file_set_string(keys, "midden-lab", "version", PACKAGE_VERSION);
    describe_plan(keys, experiment);
    describe_setting(keys);
    return g_key_file_to_data(keys, NULL, NULL);
}

void experiment_free(Experiment *experiment) {
    g_free(experiment->vm);
    g_ptr_array_unref(experiment->workloads);
    g_array_unref(experiment->heaps);
    g_ptr_array_unref(experiment->collectors);
    g_free(experiment);
}
