/* result_folder.c: see result_folder.h. */
#include "lab/run/result_folder.h"

#include "lab/base/files.h"
#include "lab/run/description.h"
#include "lab/run/digest.h"
#include "lab/run/environment.h"
#include "lab/study/damage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define IDENTITY_FILE "identity.ini"
#define INPUTS_FOLDER "inputs"

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* A folder's own experiment file goes on with that folder. With no file, the same command finds the same folder. */
static char *choose_path(const Experiment *experiment) {
    const Entry *out = experiment_entry(experiment, "out"), *file = experiment_entry(experiment, "file");
    if (out)
        return entry_path(out);
    g_autofree char *name = NULL;
    if (file) {
        g_autofree char *path = entry_path(file), *beside = g_path_get_dirname(path);
        if (g_str_has_suffix(path, "/experiment.ini") && holds(beside, IDENTITY_FILE))
            return g_steal_pointer(&beside);
        name = file_stem(path);
    } else {
        g_autofree char *first = plan_path_part(((const Workload *)experiment->workloads->pdata[0])->name);
        g_autofree char *identity = describe_identity(experiment), *digest = digest_text(identity);
        name = g_strdup_printf("%s-%.8s", first, digest);
    }
    g_autofree char *relative = g_build_filename("results", name, NULL);
    return g_canonicalize_filename(relative, NULL);
}

static char *first_difference(const char *before, const char *now) {
    g_auto(GStrv) old_lines = g_strsplit(before, "\n", 0), new_lines = g_strsplit(now, "\n", 0);
    size_t i = 0;
    while (old_lines[i] && new_lines[i] && g_str_equal(old_lines[i], new_lines[i]))
        i++;
    return g_strdup_printf("\n  before: %s\n  now:    %s", old_lines[i] ?: "", new_lines[i] ?: "");
}

static bool check_identity(const ResultFolder *folder, GError **error) {
    static const char *const ours[] = {"experiment.ini", "environment.ini", "order.csv",   "runs",
                                       "minheaps",       "summary.csv",     "report.html", "figures"};
    g_autofree char *stored = read_file(folder->path, IDENTITY_FILE);
    for (size_t i = 0; !stored && i < G_N_ELEMENTS(ours); i++)
        if (holds(folder->path, ours[i]))
            return fail(error, "%s already holds other results (%s): give --out a new folder", folder->shown, ours[i]);
    if (!stored || g_str_equal(stored, folder->identity))
        return true;
    g_autofree char *difference = first_difference(stored, folder->identity);
    return fail(error, "%s holds the results of another experiment or build: give --out a new folder%s", folder->shown,
                difference);
}

static char *inputs_folder(const ResultFolder *folder, const Workload *workload) {
    g_autofree char *name = plan_path_part(workload->name);
    return g_build_filename(folder->path, INPUTS_FOLDER, name, NULL);
}

static bool check_inputs(const ResultFolder *folder, const Workload *workload, GError **error) {
    g_autofree char *path = inputs_folder(folder, workload);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *configuration; listing && (configuration = g_dir_read_name(listing));) {
        g_autofree char *inputs = read_file(path, configuration), *changed = data_files_find_change(inputs ?: "");
        if (changed)
            return fail(error,
                        "%s has changed since %s first ran in %s: restore it to resume, or give --out a new "
                        "folder.\nIf the program does not read it, delete %s",
                        changed, workload->name, folder->shown, path);
    }
    return true;
}

static bool check_all_inputs(const ResultFolder *folder, GError **error) {
    for (guint i = 0; i < folder->experiment->workloads->len; i++)
        if (!check_inputs(folder, folder->experiment->workloads->pdata[i], error))
            return false;
    return true;
}

/* For the first run of this workload and configuration to succeed. One that failed may not have come as far as writing
 * its outputs, which would then pass for inputs. */
static bool keep_inputs(const ResultFolder *folder, const PlannedRun *run, DataFiles *before, GError **error) {
    g_autofree char *path = inputs_folder(folder, run->workload), *name = plan_path_part(run->configuration->name);
    if (g_hash_table_size(before) == 0 || holds(path, name))
        return true;
    g_autoptr(DataFiles) after = data_files_find(run->workload, run->configuration);
    g_autofree char *inputs = data_files_describe_inputs(before, after);
    return make_folder(path, error) && write_file(path, name, inputs, error);
}

/* The identity is no key file, since a name may hold any character. */
static void adopt_iterations(Experiment *experiment, const char *path) {
    static const char key[] = "\niterations = ";
    g_autofree char *stored = read_file(path, IDENTITY_FILE);
    const char *line = stored ? strstr(stored, key) : NULL;
    if (line && !experiment_entry(experiment, "iterations"))
        experiment->iterations = strtoul(line + strlen(key), NULL, 10) ?: experiment->iterations;
}

ResultFolder *result_folder_find(Experiment *experiment, GError **error) {
    ResultFolder *folder = g_new(ResultFolder, 1);
    g_autofree char *here = g_get_current_dir(), *prefix = g_strconcat(here, "/", NULL);
    folder->experiment = experiment;
    folder->path = choose_path(experiment);
    adopt_iterations(experiment, folder->path);
    folder->identity = describe_identity(experiment);
    folder->shown = g_strdup(folder->path + (g_str_has_prefix(folder->path, prefix) ? strlen(prefix) : 0));
    if (check_identity(folder, error) && check_all_inputs(folder, error))
        return folder;
    result_folder_free(folder);
    return NULL;
}

/* A record lock, unlike flock's, does not pass to children, and works over NFS. It lasts while the file is open. */
bool result_folder_lock(const ResultFolder *folder, size_t part, GError **error) {
    g_autofree char *path = g_build_filename(folder->path, ".lock", NULL);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file >= 0 && fcntl(file, F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_start = part, .l_len = 1}) == 0)
        return true;
    if (file >= 0 && (errno == EAGAIN || errno == EACCES))
        return fail(error, "another lab is at work in %s", folder->shown);
    return fail(error, "cannot lock %s: %s", path, g_strerror(errno));
}

/* The identity comes first, so that whatever a killed lab leaves is known for this experiment's. */
bool result_folder_claim(const ResultFolder *folder, GError **error) {
    if (!make_folder(folder->path, error) || !result_folder_lock(folder, 0, error) || !check_identity(folder, error))
        return false;
    g_autofree char *experiment = describe_experiment(folder->experiment), *order = plan_describe(folder->experiment);
    g_autofree char *environment = environment_describe(folder->experiment),
                    *old_order = read_file(folder->path, "order.csv");
    bool is_shorter = old_order && strlen(old_order) > strlen(order);
    return (holds(folder->path, IDENTITY_FILE) || write_file(folder->path, IDENTITY_FILE, folder->identity, error)) &&
           (holds(folder->path, "environment.ini") ||
            write_file(folder->path, "environment.ini", environment, error)) &&
           (is_shorter || (write_file(folder->path, "experiment.ini", experiment, error) &&
                           write_file(folder->path, "order.csv", order, error)));
}

Bytes result_folder_minimum(const ResultFolder *folder, const Workload *workload) {
    g_autofree char *minima = g_build_filename(folder->path, "minheaps", NULL), *name = plan_path_part(workload->name);
    g_autofree char *text = read_file(minima, name);
    Bytes minimum;
    return text && heap_size_parse(g_strstrip(text), &minimum, NULL) ? minimum : 0;
}

bool result_folder_keep_minimum(const ResultFolder *folder, const Workload *workload, Bytes minimum, GError **error) {
    g_autofree char *minima = g_build_filename(folder->path, "minheaps", NULL), *name = plan_path_part(workload->name);
    g_autofree char *size = heap_size_format(minimum), *line = g_strconcat(size, "\n", NULL);
    return make_folder(minima, error) && write_file(minima, name, line, error);
}

bool result_folder_look_up(const ResultFolder *folder, const PlannedRun *run, FinishedRun *finished) {
    g_autofree char *run_folder = plan_folder(run, folder->path), *text = read_file(run_folder, "outcome.ini");
    g_autoptr(GKeyFile) keys = g_key_file_new();
    if (!text || !g_key_file_load_from_data(keys, text, -1, G_KEY_FILE_NONE, NULL))
        return false;
    g_autofree char *status = g_key_file_get_value(keys, "run", "status", NULL);
    g_autofree char *host = g_key_file_get_string(keys, "run", "host", NULL);
    *finished = (FinishedRun){g_strcmp0(status, "ok") != 0, g_key_file_get_int64(keys, "run", "wall_ns", NULL),
                              g_intern_string(host)};
    return g_strcmp0(status, "ok") == 0 || g_strcmp0(status, "failed") == 0; /* a power cut can leave a file short */
}

bool result_folder_check_run(const ResultFolder *folder, const PlannedRun *run, GError **error) {
    FinishedRun finished;
    if (!result_folder_look_up(folder, run, &finished) || finished.failed)
        return true;
    g_autofree char *run_folder = plan_folder(run, folder->path);
    Outcome outcome;
    return outcome_read(run_folder, &outcome, error) && outcome_check(&outcome, error);
}

bool result_folder_reopen_damaged(const ResultFolder *folder, GError **error) {
    for (size_t i = 0; i < plan_length(folder->experiment); i++) {
        PlannedRun run = plan_run(folder->experiment, i);
        g_autoptr(GError) damage = NULL;
        if (result_folder_check_run(folder, &run, &damage))
            continue;
        g_autofree char *run_folder = plan_folder(&run, folder->path), *shown = plan_folder(&run, folder->shown);
        g_autofree char *outcome = g_build_filename(run_folder, "outcome.ini", NULL);
        fprintf(stderr, "%s is damaged, and will be made again: %s.\n", shown, damage->message);
        if (unlink(outcome) != 0)
            return fail(error, "cannot remove %s: %s", outcome, g_strerror(errno));
    }
    return true;
}

/* The first run to succeed sets the answer. Where there are hard links, that is atomic even across a cluster. */
static bool check_agreement(const Invocation *invocation, RunResult *result, GError **error) {
    g_autofree char *own = g_build_filename(invocation->folder, ".answer", NULL), *agreed = NULL;
    g_autofree char *shared = g_canonicalize_filename("../../../.answer", invocation->folder);
    if (!g_file_set_contents(own, result->answer, -1, error))
        return false;
    bool is_first = link(own, shared) == 0 || (errno != EEXIST && rename(own, shared) == 0);
    unlink(own);
    if (!is_first && !g_file_get_contents(shared, &agreed, NULL, error))
        return false;
    if (!is_first && !g_str_equal(agreed, result->answer))
        run_result_reject(result, "wrong output: '%s', where the first run printed '%s'", result->answer, agreed);
    return true;
}

static void put_text(GKeyFile *keys, const char *key, const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    if (valid)
        g_key_file_set_string(keys, "run", key, valid);
}

static void put_number(GKeyFile *keys, const char *key, int64_t number) {
    if (number >= 0)
        g_key_file_set_int64(keys, "run", key, number);
}

static void put_plan(GKeyFile *keys, const ResultFolder *folder, const PlannedRun *run, Bytes heap) {
    put_text(keys, "workload", run->workload->name);
    put_text(keys, "size", run->workload->size);
    put_text(keys, "configuration", run->configuration->name);
    put_text(keys, "collector", run->configuration->collector);
    put_text(keys, "vm", configuration_vm_name(run->configuration));
    put_number(keys, "workload_index", run->workload_index);
    put_number(keys, "configuration_index", run->configuration_index);
    put_number(keys, "heap_bytes", heap);
    if (run->heap.multiple > 0) {
        g_autofree char *multiple = g_strdup_printf("%g", run->heap.multiple);
        put_text(keys, "heap_multiple", multiple);
        put_number(keys, "min_heap_bytes", result_folder_minimum(folder, run->workload));
    }
    put_text(keys, "sweep_option", folder->experiment->sweep_option);
    put_text(keys, "sweep_value", run->sweep_value ? run->sweep_value->value : NULL);
    put_number(keys, "invocation", run->invocation);
}

static void put_result(GKeyFile *keys, RunStart start, const RunResult *result) {
    g_autofree char *started = g_date_time_format_iso8601(start.time), *load = g_strdup_printf("%.2f", start.load);
    put_text(keys, "started", started);
    put_text(keys, "host", environment_host());
    put_text(keys, "load", load);
    put_number(keys, "wall_ns", result->process.wall_time);
    put_number(keys, "cpu_ns", result->process.cpu_time);
    put_number(keys, "peak_rss_bytes", result->process.peak_rss);
    put_number(keys, "iterations", result->iterations);
    put_number(keys, "timed_start_ns", result->timed_start.time);
    put_number(keys, "timed_end_ns", result->timed_end.time);
    if (result->timed_start.cpu_time >= 0)
        put_number(keys, "timed_cpu_ns", result->timed_end.cpu_time - result->timed_start.cpu_time);
    PeerThreads before = result->timed_start.threads, after = result->timed_end.threads;
    put_number(keys, "timed_gc_cpu_ns", thread_group_growth(before.collector, after.collector));
    put_number(keys, "timed_compiler_cpu_ns", thread_group_growth(before.compiler, after.compiler));
    put_number(keys, "clock_origin_ns", result->clock_origin);
    put_number(keys, "run_queue_ns", result->contention.run_queue);
    put_number(keys, "steal_ns", result->contention.steal);
    put_number(keys, "lost_ns", result->contention.lost);
    if (result->process.own_cpu_time >= 0)
        put_number(keys, "children_cpu_ns", MAX(0, result->process.cpu_time - result->process.own_cpu_time));
    put_number(keys, "recording_lines", result->recording_lines);
    put_number(keys, "latency_lines", result->latency_lines);
    put_text(keys, "cause", result->failure);
    put_text(keys, "status", result->failure ? "failed" : "ok"); /* last, so that a file which is cut short has none */
}

bool result_folder_finish(const ResultFolder *folder, const PlannedRun *run, const Invocation *invocation,
                          RunStart start, RunResult *result, GError **error) {
    g_autofree char *identity = describe_identity(folder->experiment);
    if (!g_str_equal(identity, folder->identity)) {
        g_autofree char *difference = first_difference(folder->identity, identity);
        return fail(error, "a build or workload changed during the experiment: restore it to resume%s", difference);
    }
    if (!check_inputs(folder, run->workload, error) ||
        (!result->failure && !keep_inputs(folder, run, start.data_files, error)))
        return false;
    if (run->workload->must_agree && !result->failure && !check_agreement(invocation, result, error))
        return false;
    g_autoptr(GKeyFile) keys = g_key_file_new();
    put_plan(keys, folder, run, invocation->heap);
    put_result(keys, start, result);
    g_autofree char *text = g_key_file_to_data(keys, NULL, NULL);
    return write_file(invocation->folder, "outcome.ini", text, error);
}

void result_folder_free(ResultFolder *folder) {
    g_free(folder->shown);
    g_free(folder->path);
    g_free(folder->identity);
    g_free(folder);
}
