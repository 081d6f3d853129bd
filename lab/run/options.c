/* options.c: see options.h. */
#include "lab/run/options.h"

#include "lab/base/installation.h"

#define DEFAULT_COLLECTOR "serial"
#define DEFAULT_HEAP "64m"
#define DEFAULT_SIZE "default"
#define DEFAULT_TIMEOUT 600

enum { MOST_INVOCATIONS = 100000, LONGEST_TIMEOUT = 1000000 };

/* As typed. Each is NULL if it was not given. */
typedef struct Options {
    GStrv collectors, heaps, workloads;
    char *invocations, *timeout, *size, *folder, *vm, *name, *expected_line;
    char *const *program; /* what follows "--" */
} Options;

static void options_clear(Options *options) {
    GStrv lists[] = {options->collectors, options->heaps, options->workloads};
    char *texts[] = {options->invocations, options->timeout, options->size,         options->folder,
                     options->vm,          options->name,    options->expected_line};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool read_options(Options *options, char *const *arguments, const Usage *usage, GError **error) {
    /* File names, to GLib, are text that it passes on unchanged whatever the locale. */
    const GOptionArg text = G_OPTION_ARG_FILENAME, list = G_OPTION_ARG_FILENAME_ARRAY;
    g_autofree char *runs_help = g_strdup_printf("Processes to run for each row (%u)", usage->default_invocations);
    const GOptionEntry entries[] = {
        {"out", 0, 0, text, &options->folder, "Folder for the results; it must hold no others", "DIR"},
        {"gc", 0, 0, list, &options->collectors, "Collectors (" DEFAULT_COLLECTOR ")", "NAME,..."},
        {"heap", 0, 0, list, &options->heaps, "Heap sizes, each as both -Xms and -Xmx (" DEFAULT_HEAP ")", "SIZE,..."},
        {"invocations", 0, 0, text, &options->invocations, runs_help, "N"},
        {"timeout", 0, 0, text, &options->timeout, "Limit for one run (" G_STRINGIFY(DEFAULT_TIMEOUT) ")", "SECONDS"},
        {"size", 0, 0, text, &options->size, "The workloads' input: small or default", "NAME"},
        {"vm", 0, 0, text, &options->vm, "The midden to run (the one beside this program)", "FILE"},
        {"name", 0, 0, text, &options->name, "What to call the program after --", "NAME"},
        {"expect", 0, 0, text, &options->expected_line, "A line that the program after -- must print", "LINE"},
        {G_OPTION_REMAINING, 0, 0, list, &options->workloads, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("(WORKLOAD... | -- JAVA-ARGUMENTS...)");
    g_option_context_set_summary(context, usage->summary);
    g_option_context_add_main_entries(context, entries, NULL);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *arguments && !g_str_equal(*arguments, "--"); arguments++)
        g_strv_builder_add(builder, *arguments);
    options->program = *arguments ? arguments + 1 : NULL;
    g_auto(GStrv) ours = g_strv_builder_end(builder);
    return g_option_context_parse_strv(context, &ours, error);
}

/* Leaves `number` alone if the option was not given. */
static bool take_count(const char *option, const char *text, unsigned most, unsigned *number, GError **error) {
    guint64 value = *number;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, most, &value, NULL))
        return fail(error, "%s takes a whole number from 1 to %u, not '%s'", option, most, text);
    *number = value;
    return true;
}

static bool take_collectors(Experiment *experiment, const Options *options, GError **error) {
    g_autofree char *list = options->collectors ? g_strjoinv(",", options->collectors) : NULL;
    experiment_add_collectors(experiment, list ?: DEFAULT_COLLECTOR);
    return experiment->collectors->len > 0 || fail(error, "--gc names no collector");
}

static bool take_heaps(Experiment *experiment, const Options *options, GError **error) {
    g_autofree char *list = options->heaps ? g_strjoinv(",", options->heaps) : NULL;
    return experiment_add_heaps(experiment, list ?: DEFAULT_HEAP, error) &&
           (experiment->heaps->len > 0 || fail(error, "--heap names no size"));
}

static bool take_program(Experiment *experiment, const Options *options, GError **error) {
    if (!*options->program)
        return fail(error, "nothing follows --: give a program as you would to java, as in -- -cp app.jar Main");
    if (options->workloads)
        return fail(error, "give workloads ('%s') or a program after --, not both", *options->workloads);
    if (options->size)
        return fail(error, "--size is for workloads, not for a program after --");
    if (options->name && !*options->name)
        return fail(error, "--name is empty");
    g_ptr_array_add(experiment->workloads,
                    workload_from_command(options->program, options->name, options->expected_line));
    return true;
}

static bool take_workloads(Experiment *experiment, const Options *options, GError **error) {
    if (options->name || options->expected_line)
        return fail(error, "--name and --expect are for a program after --");
    g_autofree char *size = g_ascii_strdown(options->size ?: DEFAULT_SIZE, -1);
    for (char **list = options->workloads; list && *list; list++)
        if (!experiment_add_workloads(experiment, *list, size, error))
            return false;
    return experiment->workloads->len > 0 || fail(error, "nothing to run: name a workload, or give a program after --");
}

static bool take_vm(Experiment *experiment, const Options *options, GError **error) {
    g_autofree char *vm = options->vm ? g_strdup(options->vm) : installation_vm();
    experiment->vm = g_find_program_in_path(vm);
    return experiment->vm || fail(error, "the VM %s is missing or cannot be run: build it, or name one with --vm", vm);
}

Experiment *options_parse(char *const *arguments, const Usage *usage, char **folder, GError **error) {
    g_auto(Options) options = {0};
    g_autoptr(Experiment) experiment = experiment_new();
    experiment->invocations = usage->default_invocations;
    experiment->timeout_seconds = DEFAULT_TIMEOUT;
    bool valid = read_options(&options, arguments, usage, error) &&
                 take_count("--invocations", options.invocations, MOST_INVOCATIONS, &experiment->invocations, error) &&
                 take_count("--timeout", options.timeout, LONGEST_TIMEOUT, &experiment->timeout_seconds, error) &&
                 take_collectors(experiment, &options, error) && take_heaps(experiment, &options, error) &&
                 (options.program ? take_program : take_workloads)(experiment, &options, error) &&
                 take_vm(experiment, &options, error) &&
                 ((options.folder && *options.folder) || fail(error, "give --out a folder for the results"));
    if (!valid)
        return NULL;
    *folder = g_steal_pointer(&options.folder);
    return g_steal_pointer(&experiment);
}
