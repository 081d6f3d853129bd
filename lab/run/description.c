/* description.c: see description.h. */
#include "lab/run/description.h"

#include "lab/base/quote.h"
#include "lab/run/digest.h"
#include "lab/run/environment.h"
#include "lab/run/instruments.h"

/* Adds to the list on the last line of `text`. */
static void add_item(GString *text, const char *item) {
    g_autofree char *quoted = entry_quote(item);
    g_string_append_printf(text, "%s%s", strchr(" =", text->str[text->len - 1]) ? "" : ", ", quoted);
}

static void add_key(GString *text, const char *key, const char *value) {
    if (!value)
        return;
    g_string_append_printf(text, "\n%s = ", key);
    add_item(text, value);
}

static void add_words(GString *text, const char *key, const GPtrArray *words) {
    g_autofree char *line = quote_command((char **)words->pdata);
    if (*line)
        g_string_append_printf(text, "\n%s = %s", key, line);
}

/* What both the experiment file and the identity say in the same words. */
static void add_conditions(GString *text, const Experiment *experiment) {
    g_string_append(text, "\nheap = ");
    for (guint i = 0; i < experiment->heaps->len; i++) {
        g_autofree char *name = heap_name(g_array_index(experiment->heaps, Heap, i));
        add_item(text, name);
    }
    g_autofree char *step = heap_size_format(experiment->minheap_step);
    add_key(text, "minheap-step", experiment->minheap_configuration ? step : NULL);
    if (experiment->sweep_option)
        g_string_append_printf(text, "\nsweep = %s=", experiment->sweep_option);
    for (guint i = 0; i < experiment->sweep_values->len; i++)
        add_item(text, entries_at(experiment->sweep_values, i)->value);
    if (experiment->counters->len > 0)
        g_string_append_printf(text, "\ncounters = %s", strchr(entries_at(experiment->counters, 0)->value, '=') + 1);
    g_string_append_printf(text, "\niterations = %u\nbackend = %s", experiment->iterations,
                           backend_names[experiment->backend]);
}

static void add_subject(GString *text, const Experiment *experiment) {
    const Workload *first = experiment->workloads->pdata[0];
    if (!first->reference) {
        add_words(text, "program", first->arguments);
        add_key(text, "name", first->name);
        add_key(text, "expect", first->expected);
        add_key(text, "directory", first->directory);
        return;
    }
    g_string_append(text, "\nworkloads = ");
    for (guint i = 0; i < experiment->workloads->len; i++)
        add_item(text, ((const Workload *)experiment->workloads->pdata[i])->reference);
    add_key(text, "size", experiment->size);
}

static bool needs_section(const Configuration *configuration) {
    g_autofree char *usual_name = configuration_usual_name(configuration);
    return configuration->has_own_vm || configuration->options->len > 0 || configuration->instruments->len > 0 ||
           !g_str_equal(configuration->name, usual_name);
}

static const char *item_for(const Configuration *configuration) {
    return needs_section(configuration) ? configuration->name : configuration->gc;
}

static void add_section(GString *text, const Configuration *configuration) {
    if (!needs_section(configuration))
        return;
    g_autofree char *options = configuration_options_text(configuration), *name = entry_quote(configuration->name);
    g_string_append_printf(text, "\n\n[configuration %s]", name);
    add_key(text, "gc", configuration->gc);
    add_key(text, "vm", configuration->has_own_vm ? configuration->executable : NULL);
    if (*options)
        g_string_append_printf(text, "\noptions = %s", options);
    instruments_describe(configuration, "\n", text);
}

char *describe_experiment(const Experiment *experiment) {
    GString *text =
        g_string_new("# To repeat this experiment: midden-lab run THIS-FILE --out NEW-FOLDER\n[experiment]");
    const Configuration *minheap = experiment->minheap_configuration;
    add_subject(text, experiment);
    g_string_append(text, "\ngc = ");
    for (guint i = 0; i < experiment->configurations->len; i++)
        add_item(text, item_for(experiment->configurations->pdata[i]));
    add_key(text, "minheap-gc", minheap ? item_for(minheap) : NULL);
    g_autofree char *vm = experiment_entry(experiment, "vm") ? entry_path(experiment_entry(experiment, "vm")) : NULL;
    add_key(text, "vm", vm);
    add_conditions(text, experiment);
    add_key(text, "characterise", experiment->characterises ? "yes" : "no");
    add_words(text, "slurm-options", experiment->slurm_options);
    g_string_append_printf(text, "\ninvocations = %u\ntimeout = %u", experiment->invocations,
                           experiment->timeout_seconds);
    for (guint i = 0; i < experiment->configurations->len; i++) {
        const Configuration *configuration = experiment->configurations->pdata[i];
        add_section(text, configuration);
        if (minheap && g_str_equal(minheap->name, configuration->name))
            minheap = NULL;
    }
    if (minheap)
        add_section(text, minheap);
    return g_string_free(g_string_append_c(text, '\n'), false);
}

char *describe_configuration(const Configuration *configuration) {
    g_autofree char *build = digest_build(configuration), *options = configuration_options_text(configuration);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s, build %s%s%s", configuration_vm_name(configuration), configuration->collector, build,
                    *options ? ", " : "", options);
    for (size_t i = 0; option_variables[i]; i++) {
        g_autofree char *value = g_strescape(g_getenv(option_variables[i]) ?: "", NULL);
        if (*value)
            g_string_append_printf(text, ", %s=%s", option_variables[i], value);
    }
    return g_string_free(text, false);
}

static void identify_configuration(GString *text, const char *label, const Configuration *configuration) {
    g_autofree char *description = describe_configuration(configuration);
    g_string_append_printf(text, "\n%s = %s (%s", label, configuration->name, description);
    instruments_describe(configuration, ", ", text);
    g_string_append_c(text, ')');
}

char *describe_identity(const Experiment *experiment) {
    GString *text = g_string_new("[identity]");
    for (guint i = 0; i < experiment->workloads->len; i++) {
        const Workload *workload = experiment->workloads->pdata[i];
        g_autofree char *content = digest_workload(workload);
        g_string_append_printf(text, "\nworkload %u = %s (size %s, content %s)", i, workload->name, workload->size,
                               content);
    }
    for (guint i = 0; i < experiment->configurations->len; i++) {
        g_autofree char *label = g_strdup_printf("configuration %u", i);
        identify_configuration(text, label, experiment->configurations->pdata[i]);
    }
    add_conditions(text, experiment);
    if (experiment->minheap_configuration)
        identify_configuration(text, "minheap-gc", experiment->minheap_configuration);
    g_autofree char *model = experiment->backend == BACKEND_LOCAL ? environment_cpu_model() : NULL;
    if (experiment->backend == BACKEND_LOCAL)
        g_string_append_printf(text, "\nmachine = %s, %u processors", model ?: "unknown", g_get_num_processors());
    return g_string_free(g_string_append_c(text, '\n'), false);
}
