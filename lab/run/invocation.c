/* invocation.c: see invocation.h. */
#include "lab/run/invocation.h"

#include "lab/base/files.h"
#include "lab/base/quote.h"
#include "lab/run/judge.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static void add_options(GPtrArray *command, const Entries *options) {
    for (guint i = 0; options && i < options->len; i++)
        command_add(command, "%s", entries_at(options, i)->value);
}

/* Has the VM record the run in `folder`. A peer also writes both of its clocks, at start-up only. */
static void add_recording(GPtrArray *command, const Invocation *invocation, const char *folder) {
    const Workload *workload = invocation->workload;
    if (invocation->configuration->peer) {
        command_add(command, "-showversion");
        command_add(command,
                    "-Xlog:gc*,gc+plab=debug,safepoint:file=\"%s/" LOG_FILE "\":uptimenanos,level,tags:filecount=0",
                    folder);
        command_add(command, "-Xlog:startuptime:file=\"%s/" CLOCK_FILE "\":timenanos,uptimenanos:filecount=0", folder);
        command_add(command, "-XX:ErrorFile=%s/hs_err.log", folder); /* not in the workload's folder, or /tmp */
        command_add(command, "-XX:ReplayDataFile=%s/replay.log", folder);
        return;
    }
    command_add(command, "-XX:GCTrace=%s/" TRACE_FILE, folder);
    if (workload->iteration_start)
        command_add(command, "-XX:GCTraceMarks=%s|%s", workload->iteration_start, workload->iteration_end);
}

/* The more particular an option, the later it comes, and the last of its name wins. */
static GPtrArray *build_command(const Invocation *invocation, const char *recording_folder) {
    const Workload *workload = invocation->workload;
    RunValues values = {invocation->iterations, invocation->folder};
    g_autofree char *heap = heap_size_format(invocation->heap);
    GPtrArray *command = configuration_command(invocation->configuration);
    command_add(command, "-Xms%s", heap);
    command_add(command, "-Xmx%s", heap);
    command_add(command, "-XX:+ExitOnOutOfMemoryError"); /* or one thread dies, and the rest await it for ever */
    for (guint i = 0; i < workload->options->len; i++)
        g_ptr_array_add(command, workload_fill(workload, entries_at(workload->options, i)->value, &values));
    add_options(command, invocation->configuration->options);
    add_options(command, invocation->extras);
    add_recording(command, invocation, recording_folder);
    for (guint i = 0; i < workload->arguments->len; i++)
        g_ptr_array_add(command, workload_fill(workload, workload->arguments->pdata[i], &values));
    return command;
}

char *invocation_describe(const Invocation *invocation) {
    g_autoptr(GPtrArray) command = build_command(invocation, invocation->folder);
    g_autofree char *change = quote_command((char *[]){"cd", invocation->workload->directory, NULL});
    g_autofree char *start = quote_command((char **)command->pdata);
    return g_strdup_printf("%s && %s\n", change, start);
}

/* After its last iteration a VM may exit at once, and its threads take their times with them. So it is held. */
static PeerThreads read_threads(const HeardLine *line, bool may_exit) {
    if (may_exit)
        kill(line->process, SIGSTOP);
    PeerThreads threads = peer_threads(line->process);
    if (may_exit)
        kill(line->process, SIGCONT);
    return threads;
}

static void hear(const HeardLine *line, void *context) {
    Marks *marks = context;
    bool starts = g_regex_match(marks->start_line, line->text, 0, NULL);
    if (starts || g_regex_match(marks->end_line, line->text, 0, NULL))
        marks_take(marks, line->text, (Instant){line->time, line->cpu_time, read_threads(line, !starts)});
}

/* An attempt that was interrupted may have left files, which must not pass for this one's. */
static bool prepare_folder(const Invocation *invocation, GError **error) {
    static const char *const evidence[] = {TRACE_FILE, LOG_FILE, CLOCK_FILE, LATENCY_FILE};
    for (size_t i = 0; i < G_N_ELEMENTS(evidence); i++) {
        g_autofree char *path = g_build_filename(invocation->folder, evidence[i], NULL);
        unlink(path);
    }
    g_autofree char *command = invocation_describe(invocation);
    return make_folder(invocation->folder, error) && write_file(invocation->folder, "command", command, error);
}

bool invocation_run(const Invocation *invocation, RunResult *result, GError **error) {
    *result = (RunResult){0};
    if (!prepare_folder(invocation, error))
        return false;
    /* -Xlog cannot quote a quotation mark, and expands %p, so such a folder goes by another name. */
    int alias = strpbrk(invocation->folder, "\"%") ? open(invocation->folder, O_PATH | O_CLOEXEC) : -1;
    g_autofree char *alias_path = g_strdup_printf("/proc/%d/fd/%d", getpid(), alias);
    g_autoptr(GPtrArray) command = build_command(invocation, alias >= 0 ? alias_path : invocation->folder);

    g_autofree char *out = g_build_filename(invocation->folder, "stdout", NULL);
    g_autofree char *err = g_build_filename(invocation->folder, "stderr", NULL);
    g_auto(Marks) marks = marks_begin(invocation->workload);
    bool listening = invocation->configuration->peer && marks.start_line;
    ProcessRequest request = {
        (char **)command->pdata,     invocation->workload->directory, out,    err,
        invocation->timeout_seconds, listening ? hear : NULL,         &marks, .measures_contention = true};
    bool ran = process_run(&request, &result->process, error);
    if (alias >= 0)
        close(alias);
    return ran && judge_run(invocation, &marks, result, error);
}

void run_result_reject(RunResult *result, const char *format, ...) {
    if (result->failure)
        return;
    va_list arguments;
    va_start(arguments, format);
    result->failure = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void run_result_clear(RunResult *result) {
    g_clear_pointer(&result->failure, g_free);
    g_clear_pointer(&result->answer, g_free);
    g_clear_pointer(&result->process.contention, g_array_unref);
}
