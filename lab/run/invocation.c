/* invocation.c: see invocation.h. */
#include "lab/run/invocation.h"

#include "lab/base/files.h"
#include "lab/base/process.h"
#include "lab/base/quote.h"

#define EXCERPT "[^\\r\\n]{0,200}" /* as much of a line as is worth quoting in a cause */

typedef struct Output {
    GMappedFile *out, *err;
} Output;

/* What the first group of `pattern` first matches, or NULL. A program may print any bytes, and any amount. */
static char *search(GMappedFile *file, const char *pattern) {
    const char *text = g_mapped_file_get_contents(file);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!text || !g_regex_match_full(regex, text, g_mapped_file_get_length(file), 0, 0, &match, NULL))
        return NULL;
    g_autofree char *found = g_match_info_fetch(match, 1);
    return g_utf8_make_valid(found, -1);
}

static bool has_line(GMappedFile *file, const char *line) {
    g_autoptr(GString) literal = g_string_new(line);
    g_string_replace(literal, "\\E", "\\E\\\\E\\Q", 0);
    g_autofree char *pattern = g_strdup_printf("^[ \\t]*(\\Q%s\\E)[ \\t]*$", literal->str);
    g_autofree char *found = search(file, pattern);
    return found != NULL;
}

/* A report that fails a run whatever its exit status, the most telling first. */
static char *find_fatal_report(const Output *output) {
    char *report = search(output->err, "(java\\.lang\\.OutOfMemoryError" EXCERPT ")");
    report = report ?: search(output->out, "^Terminating due to (" EXCERPT ")");
    report = report ?: search(output->out, "^Error occurred during initialization of VM\\n(" EXCERPT ")");
    return report ?: search(output->err, "^(Exception in thread " EXCERPT ")");
}

static void judge(Invocation *invocation, const ProcessRequest *request, const ProcessResult *result,
                  const Output *output, const char *expected_line) {
    g_autofree char *report = find_fatal_report(output);
    g_autofree char *complaint = search(output->err, "(\\S" EXCERPT ")");
    if (report)
        invocation_reject(invocation, "%s", report);
    else if (result->ending == PROCESS_TIMED_OUT)
        invocation_reject(invocation, "timed out after %u s", request->timeout_seconds);
    else if (!process_succeeded(result))
        invocation_reject(invocation, "%s %d%s%s",
                          result->ending == PROCESS_EXITED ? "exit status" : "crashed with signal", result->code,
                          complaint ? ": " : "", complaint ?: "");
    else if (expected_line && !has_line(output->out, expected_line))
        invocation_reject(invocation, "wrong output: no line reads '%s'", expected_line);
}

bool invocation_run(Invocation *invocation, char *const *vm_command, const Workload *workload, unsigned timeout_seconds,
                    const char *folder, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)vm_command);
    g_strv_builder_addv(builder, (const char **)workload->arguments);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *command = quote_command(arguments), *command_line = g_strconcat(command, "\n", NULL);
    g_autofree char *stdout_path = g_build_filename(folder, "stdout", NULL);
    g_autofree char *stderr_path = g_build_filename(folder, "stderr", NULL);

    ProcessRequest request = {arguments, NULL, stdout_path, stderr_path, timeout_seconds};
    ProcessResult result;
    if (!make_folder(folder, error) || !write_file(folder, "command", command_line, error) ||
        !process_run(&request, &result, error))
        return false;

    g_autoptr(GMappedFile) out = g_mapped_file_new(stdout_path, false, error);
    g_autoptr(GMappedFile) err = out ? g_mapped_file_new(stderr_path, false, error) : NULL;
    if (!err)
        return false;
    *invocation =
        (Invocation){.wall_time = result.wall_time, .vm_name = search(out, "^java\\.vm\\.name: (" EXCERPT ")")};
    judge(invocation, &request, &result, &(Output){out, err}, workload->expected_line);
    return true;
}

void invocation_reject(Invocation *invocation, const char *format, ...) {
    if (invocation->failure)
        return;
    va_list arguments;
    va_start(arguments, format);
    invocation->failure = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void invocation_require_vm(Invocation *invocation, const char *vm_name, const char *wanted) {
    if (!vm_name || !strstr(vm_name, wanted))
        invocation_reject(invocation, "the VM is not %s but %s", wanted, vm_name ?: "one that was not named");
}

void invocation_clear(Invocation *invocation) {
    g_clear_pointer(&invocation->vm_name, g_free);
    g_clear_pointer(&invocation->failure, g_free);
}
