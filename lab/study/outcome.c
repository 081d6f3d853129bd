/* outcome.c: see outcome.h. */
#include "lab/study/outcome.h"

#include "lab/base/files.h"
#include "lab/base/phrase.h"

enum { DEEPEST_RUN = 8 };

/* HotSpot's options that say whether and how well it compiles. */
#define MODE_OPTION                                                                                          \
    "(?<=[ '])-X(int|comp|mixed|batch|X:[-+]?(Tiered|Compil|UseCompiler|UseInterpreter|UseJVMCI|UseOnStack|" \
    "BackgroundCompil|DoEscape|Eliminate|Elide|Inline|MaxInline|FreqInline|NeverActAs))[^ '\\n]*"

Outcome outcome_unknown(void) {
    Outcome outcome = {.heap_multiple = NAN};
    outcome.invocation = outcome.workload_index = outcome.configuration_index = UNKNOWN;
    outcome.heap = outcome.minimum_heap = outcome.peak_rss = UNKNOWN;
    outcome.wall = outcome.cpu = outcome.timed_start = outcome.timed_end = UNKNOWN;
    outcome.timed_cpu = outcome.timed_gc_cpu = outcome.timed_compiler_cpu = UNKNOWN;
    outcome.run_queue = outcome.steal = outcome.lost = outcome.children_cpu = UNKNOWN;
    outcome.recording_lines = outcome.latency_lines = UNKNOWN;
    return outcome;
}

Outcome outcome_without_host(const Outcome *outcome) {
    Outcome copy = *outcome;
    copy.wall = copy.cpu = copy.peak_rss = UNKNOWN;
    return copy;
}

bool outcome_is_of_peer_interpreter(const Outcome *outcome) {
    return g_strcmp0(outcome->vm, "hotspot-xint") == 0 || g_str_has_suffix(outcome->mode ?: "", "-Xint");
}

/* NULL if there is no such file. */
static const char *file_in(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_intern_string(path) : NULL;
}

static const char *text_of(GKeyFile *keys, const char *key) {
    g_autofree char *text =
        g_key_file_get_string(keys, "run", key, NULL) ?: g_key_file_get_value(keys, "run", key, NULL);
    return text && *text ? phrase("%s", text) : NULL;
}

static bool read_numbers(GKeyFile *keys, Outcome *outcome, GError **error) {
    const struct {
        const char *key;
        int64_t *value;
    } numbers[] = {{"invocation", &outcome->invocation},
                   {"workload_index", &outcome->workload_index},
                   {"configuration_index", &outcome->configuration_index},
                   {"heap_bytes", &outcome->heap},
                   {"min_heap_bytes", &outcome->minimum_heap},
                   {"peak_rss_bytes", &outcome->peak_rss},
                   {"wall_ns", &outcome->wall},
                   {"cpu_ns", &outcome->cpu},
                   {"timed_start_ns", &outcome->timed_start},
                   {"timed_end_ns", &outcome->timed_end},
                   {"timed_cpu_ns", &outcome->timed_cpu},
                   {"timed_gc_cpu_ns", &outcome->timed_gc_cpu},
                   {"timed_compiler_cpu_ns", &outcome->timed_compiler_cpu},
                   {"run_queue_ns", &outcome->run_queue},
                   {"steal_ns", &outcome->steal},
                   {"lost_ns", &outcome->lost},
                   {"children_cpu_ns", &outcome->children_cpu},
                   {"recording_lines", &outcome->recording_lines},
                   {"latency_lines", &outcome->latency_lines}};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        g_autofree char *text = g_key_file_get_value(keys, "run", numbers[i].key, NULL);
        if (text && !g_ascii_string_to_signed(g_strstrip(text), 10, 0, INT64_MAX / 4, numbers[i].value, NULL))
            return fail(error, "%s is not a whole number of 0 or more", numbers[i].key);
    }
    if (text_of(keys, "heap_multiple")) {
        outcome->heap_multiple = g_key_file_get_double(keys, "run", "heap_multiple", NULL);
        if (!(outcome->heap_multiple > 0 && isfinite(outcome->heap_multiple)))
            return fail(error, "heap_multiple is not a positive number");
    }
    return !outcome_is_timed(outcome) || outcome->timed_end >= outcome->timed_start ||
           fail(error, "timed_end_ns is missing, or before timed_start_ns");
}

static const char *mode_in_command(const char *folder) {
    static GRegex *option;
    option = option ?: g_regex_new(MODE_OPTION, G_REGEX_RAW, 0, NULL);
    g_autofree char *command = read_file(folder, "command");
    g_autoptr(GMatchInfo) match = NULL;
    const char *mode = "";
    for (g_regex_match(option, command ?: "", 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        mode = phrase_join(mode, " ", phrase_take(g_match_info_fetch(match, 0)));
    return *mode ? mode : NULL;
}

bool outcome_read(const char *folder, Outcome *outcome, GError **error) {
    g_autofree char *path = g_build_filename(folder, "outcome.ini", NULL);
    g_autoptr(GKeyFile) keys = g_key_file_new();
    if (!g_key_file_load_from_file(keys, path, G_KEY_FILE_NONE, error))
        return false;
    *outcome = outcome_unknown();
    outcome->folder = g_intern_string(folder);
    outcome->recording = file_in(folder, "trace.jsonl") ?: file_in(folder, "gc.log");
    outcome->latencies = file_in(folder, "latencies.csv");
    outcome->workload = text_of(keys, "workload");
    outcome->size = text_of(keys, "size");
    outcome->configuration = text_of(keys, "configuration");
    outcome->collector = text_of(keys, "collector");
    outcome->vm = text_of(keys, "vm");
    outcome->mode = g_strcmp0(outcome->vm, "hotspot") == 0 ? mode_in_command(folder) : NULL;
    outcome->sweep_value = text_of(keys, "sweep_value");
    outcome->sweep_option = outcome->sweep_value ? text_of(keys, "sweep_option") : NULL;
    const char *status = text_of(keys, "status");
    if (!outcome->workload || !outcome->configuration || !status)
        return fail(error, "its [run] needs a workload, a configuration and a status");
    if (!g_str_equal(status, "ok"))
        outcome->failure = text_of(keys, "cause") ?: status;
    return read_numbers(keys, outcome, error);
}

static bool gather(const char *folder, int depth, GArray *outcomes, GError **error) {
    const char *path = file_in(folder, "outcome.ini");
    if (path) {
        Outcome outcome;
        if (!outcome_read(folder, &outcome, error)) {
            g_prefix_error(error, "%s: ", path);
            return false;
        }
        g_array_append_val(outcomes, outcome);
        return true;
    }
    if (depth == DEEPEST_RUN || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return true;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    bool ok = listing != NULL;
    for (const char *entry; ok && (entry = g_dir_read_name(listing));) {
        g_autofree char *inner = g_build_filename(folder, entry, NULL);
        ok = gather(inner, depth + 1, outcomes, error);
    }
    return ok;
}

static bool check_format(const char *folder, GError **error) {
    const char *path = file_in(folder, "environment.ini");
    g_autoptr(GKeyFile) keys = g_key_file_new();
    if (!path || !g_key_file_load_from_file(keys, path, G_KEY_FILE_NONE, NULL))
        return true;
    g_auto(GStrv) groups = g_key_file_get_groups(keys, NULL);
    for (char **group = groups; *group; group++)
        if (g_key_file_get_integer(keys, *group, "format", NULL) > RESULT_FORMAT)
            return fail(error, "%s was written by a newer lab: its format is above %d", folder, RESULT_FORMAT);
    return true;
}

static gint compare_outcomes(gconstpointer a, gconstpointer b) {
    const Outcome *left = a, *right = b;
    return COMPARE(left->workload_index, right->workload_index) ?: strcmp(left->workload, right->workload) ?:
           COMPARE(left->configuration_index, right->configuration_index) ?: strcmp(left->configuration, right->configuration) ?:
           COMPARE(left->invocation, right->invocation) ?: strcmp(left->folder, right->folder);
}

GArray *outcomes_read(const char *folder, GError **error) {
    g_autoptr(GArray) outcomes = g_array_new(false, false, sizeof(Outcome));
    g_autofree char *runs = g_build_filename(folder, "runs", NULL);
    if (!check_format(folder, error) || !gather(runs, 0, outcomes, error))
        return NULL;
    if (outcomes->len == 0) {
        fail(error,
             file_in(folder, "experiment.ini")
                 ? "%s has no finished runs"
                 : "%s is not a result folder: to report on traces or logs, name the files",
             folder);
        return NULL;
    }
    g_array_sort(outcomes, compare_outcomes);
    return g_steal_pointer(&outcomes);
}
