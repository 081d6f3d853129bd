/* slurm.c: see slurm.h. */
#include "lab/run/slurm.h"

#include "lab/base/files.h"
#include "lab/base/quote.h"
#include "lab/run/digest.h"
#include "lab/run/environment.h"
#include "lab/run/progress.h"
#include "lab/run/runner.h"

#include <stdio.h>
#include <unistd.h>

#define ANY_NODE ""

enum { LONGEST_WAIT_SECONDS = 15, MOST_FAILED_QUERIES = 5 };

typedef struct Block {
    bool is_unfinished;
    const char *node; /* interned: where it was begun, or NULL */
} Block;

/* What the folder shows. */
typedef struct Survey {
    size_t finished;
    GArray *blocks; /* of Block */
    Progress *progress;
} Survey;

static Block *block_at(const Survey *survey, size_t index) { return &g_array_index(survey->blocks, Block, index); }

static Survey survey_take(const ResultFolder *folder) {
    const Experiment *experiment = folder->experiment;
    Survey survey = {0, g_array_set_size(g_array_new(false, true, sizeof(Block)), plan_blocks(experiment)),
                     progress_new(plan_cells(experiment))};
    for (size_t i = 0; i < plan_length(experiment); i++) {
        PlannedRun run = plan_run(experiment, i);
        FinishedRun finished;
        progress_expect(survey.progress, run.cell);
        if (!result_folder_look_up(folder, &run, &finished)) {
            block_at(&survey, run.block)->is_unfinished = true;
            continue;
        }
        survey.finished++;
        block_at(&survey, run.block)->node = finished.host;
        progress_count(survey.progress, run.cell, finished.wall_time);
    }
    return survey;
}

static void survey_clear(Survey *survey) {
    g_array_unref(survey->blocks);
    progress_free(survey->progress);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

bool slurm_check_tools(GError **error) {
    g_autofree char *sbatch = g_find_program_in_path("sbatch"), *squeue = g_find_program_in_path("squeue");
    return (sbatch && squeue) || fail(error, "--backend slurm needs sbatch and squeue, from the package slurm-client");
}

static char *job_name(const ResultFolder *folder) {
    g_autofree char *real = realpath(folder->path, NULL), *digest = digest_text(real ?: folder->path);
    return g_strconcat("midden-", digest, NULL);
}

static char *job_folder(const ResultFolder *folder) { return g_build_filename(folder->path, "slurm", NULL); }

/* What it printed; NULL if it failed. */
static char *ask_slurm(char *const *command, const char *directory, GError **error) {
    bool succeeded;
    g_autofree char *answer = process_ask(command, directory, &succeeded, error);
    if (answer && !succeeded)
        fail(error, "%s failed: %s", command[0], g_strstrip(answer));
    return succeeded ? g_strstrip(g_steal_pointer(&answer)) : NULL;
}

static bool write_script(const ResultFolder *folder, GError **error) {
    g_autofree char *lab = g_file_read_link("/proc/self/exe", NULL), *jobs = job_folder(folder);
    g_autofree char *file = g_build_filename(folder->path, "experiment.ini", NULL);
    g_autofree char *command = quote_command((char *[]){lab, "run", file, "--task", NULL});
    g_autofree char *script = g_strdup_printf("#!/bin/sh\nexec %s \"$1:$SLURM_ARRAY_TASK_ID\"\n", command);
    return make_folder(jobs, error) && write_file(jobs, "job.sh", script, error);
}

/* Adds to a list for --array. */
static void add_index(GString *indices, size_t index) {
    g_string_append_printf(indices, "%s%zu", indices->len ? "," : "", index);
}

/* Slurm expands % anywhere in a log's path, unless that has a backslash: then all tasks must share one log. */
static char *output_option(const char *jobs, const char *kind) {
    bool expands = !strchr(jobs, '\\');
    g_autoptr(GString) path = g_string_new(jobs);
    g_string_replace(path, expands ? "%" : "\\", expands ? "%%" : "\\\\", 0);
    return g_strdup_printf("--output=%s/%s%s.log", path->str, kind, expands ? "-%A-%a" : "");
}

/* By any of sbatch's ways to ask. It refuses a job that uses two of them. */
static bool user_asks_for_memory(char *const *options) {
    for (; *options; options++)
        if (g_regex_match_simple("^--mem($|=|-p)", *options, G_REGEX_RAW, 0))
            return true;
    return g_getenv("SBATCH_MEM_PER_NODE") || g_getenv("SBATCH_MEM_PER_CPU") || g_getenv("SBATCH_MEM_PER_GPU");
}

/* The user's options come first, so that they cannot undo ours. */
static bool submit(const ResultFolder *folder, const char *kind, const GString *indices, const char *node,
                   GError **error) {
    if (indices->len == 0)
        return true;
    g_autofree char *name = job_name(folder), *jobs = job_folder(folder);
    g_autoptr(GPtrArray) command = g_ptr_array_new_null_terminated(1, g_free, true);
    command_add(command, "sbatch");
    for (char **option = (char **)folder->experiment->slurm_options->pdata; *option; option++)
        command_add(command, "%s", *option);
    if (!user_asks_for_memory((char **)folder->experiment->slurm_options->pdata))
        command_add(command, "--mem=0"); /* all the node's, which --exclusive does not give */
    const char *const fixed[] = {"--parsable", "--exclusive", "--nodes=1", "--no-requeue", "--open-mode=append"};
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        command_add(command, "%s", fixed[i]);
    command_add(command, "--job-name=%s", name);
    command_add(command, "--array=%s", indices->str);
    g_ptr_array_add(command, output_option(jobs, kind));
    if (*node)
        command_add(command, "--nodelist=%s", node);
    command_add(command, "job.sh");
    command_add(command, "%s", kind);
    g_autofree char *job = ask_slurm((char **)command->pdata, jobs, error);
    if (job)
        fprintf(stderr, "Submitted job %s. It goes on if the lab stops; `scancel --name %s` ends it.\n", job, name);
    return job != NULL;
}

/* Returns when the queue has no job of this folder's. A busy controller may fail to answer now and then. */
static bool await_jobs(const ResultFolder *folder, GError **error) {
    g_autofree char *name = job_name(folder);
    char *const query[] = {"squeue", "--noheader", "--me", "--all", "--format=job %i", "--name", name, NULL};
    size_t shown = SIZE_MAX;
    for (unsigned polls = 0, failures = 0;; polls++) {
        bool is_last_try = polls == 0 || failures == MOST_FAILED_QUERIES;
        g_autofree char *queued = ask_slurm(query, NULL, is_last_try ? error : NULL);
        if (queued ? !g_str_has_prefix(queued, "job ") : is_last_try)
            return queued != NULL;
        failures = queued ? 0 : failures + 1;
        g_auto(Survey) survey = survey_take(folder);
        if (isatty(STDERR_FILENO))
            progress_draw(survey.progress, "of one node's time, on Slurm");
        else if (survey.finished != shown)
            fprintf(stderr, "[%zu/%zu] on Slurm\n", shown = survey.finished, plan_length(folder->experiment));
        sleep(MIN(1 + polls / 10, LONGEST_WAIT_SECONDS));
    }
}

/* A search is work for a node, and not for the machine that submits. */
static bool settle_minima(const ResultFolder *folder, GError **error) {
    const GPtrArray *workloads = folder->experiment->workloads;
    g_autoptr(GString) unknown = g_string_new(NULL);
    for (guint i = 0; i < workloads->len; i++)
        if (runner_known_minimum(folder, workloads->pdata[i]) == 0)
            add_index(unknown, i);
    if (!submit(folder, "search", unknown, ANY_NODE, error) || !await_jobs(folder, error))
        return false;
    for (guint i = 0; i < workloads->len; i++) {
        const Workload *workload = workloads->pdata[i];
        if (runner_known_minimum(folder, workload) == 0)
            return fail(error, "no minimum heap was found for %s: see %s/slurm/search-*-%u.log", workload->name,
                        folder->shown, i);
        if (!runner_settle_minimum(folder, workload, error))
            return false;
    }
    return true;
}

/* One array for the blocks that are not begun, and one for each node that has begun any. */
static bool submit_blocks(const ResultFolder *folder, GError **error) {
    g_auto(Survey) survey = survey_take(folder);
    size_t blocks = plan_blocks(folder->experiment);
    for (size_t first = 0; first < blocks; first++) {
        g_autoptr(GString) indices = g_string_new(NULL);
        for (size_t i = first; i < blocks; i++) {
            if (block_at(&survey, i)->is_unfinished && block_at(&survey, i)->node == block_at(&survey, first)->node) {
                add_index(indices, i);
                block_at(&survey, i)->is_unfinished = false;
            }
        }
        if (!submit(folder, "compare", indices, block_at(&survey, first)->node ?: ANY_NODE, error))
            return false;
    }
    return true;
}

/* The folder's environment becomes that of the first block's node, in place of the submitting machine's. */
static bool gather(const ResultFolder *folder, GError **error) {
    g_auto(Survey) survey = survey_take(folder);
    size_t missing = plan_length(folder->experiment) - survey.finished;
    if (missing > 0)
        return fail(
            error,
            "the jobs ended with runs unfinished (%zu): see the logs in %s/slurm. The same command submits them again",
            missing, folder->shown);
    g_autofree char *node = plan_path_part(block_at(&survey, 0)->node ?: ""), *environment = NULL;
    g_autofree char *path = g_strdup_printf("%s/slurm/%s.ini", folder->path, node);
    return !g_file_get_contents(path, &environment, NULL, NULL) ||
           write_file(folder->path, "environment.ini", environment, error);
}

bool slurm_run(const ResultFolder *folder, GError **error) {
    return write_script(folder, error) && await_jobs(folder, error) &&
           (!folder->experiment->minheap_configuration || settle_minima(folder, error)) &&
           submit_blocks(folder, error) && await_jobs(folder, error) && gather(folder, error);
}

static bool compare(const ResultFolder *folder, size_t block, GError **error) {
    const char *node = environment_host();
    if (!result_folder_lock(folder, block + 1, error))
        return false;
    g_auto(Survey) survey = survey_take(folder);
    if (block_at(&survey, block)->node && !g_str_equal(block_at(&survey, block)->node, node))
        return fail(error, "this comparison was begun on %s, and cannot go on on %s", block_at(&survey, block)->node,
                    node);
    g_autofree char *jobs = job_folder(folder), *part = plan_path_part(node), *name = g_strconcat(part, ".ini", NULL);
    g_autofree char *environment = environment_describe(folder->experiment);
    return write_file(jobs, name, environment, error) && runner_run(folder, block, error);
}

bool slurm_do_task(const ResultFolder *folder, const char *task, GError **error) {
    const GPtrArray *workloads = folder->experiment->workloads;
    size_t index = strtoul(task + strcspn(task, "0123456789"), NULL, 10);
    if (g_str_has_prefix(task, "search:") && index < workloads->len)
        return runner_settle_minimum(folder, workloads->pdata[index], error);
    if (g_str_has_prefix(task, "compare:") && index < plan_blocks(folder->experiment))
        return compare(folder, index, error);
    return fail(error, "this experiment has no task %s", task);
}
