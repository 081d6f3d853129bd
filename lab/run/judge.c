/* judge.c: see judge.h. */
#include "lab/run/judge.h"

#include "lab/base/files.h"
#include "lab/run/line_pattern.h"
#include "lab/study/damage.h"

#include <signal.h>

#define EXCERPT "[^\\r\\n]{0,200}" /* as much of a line as is worth quoting in a cause */
#define BANNER "(?:openjdk|java) version |OpenJDK (?:Runtime|64)|Java(?: HotSpot)?\\(TM\\)"

enum { PEER_HEAP_ROUNDING = 32 * MIB }; /* HotSpot rounds a heap up, at most to its largest region */

typedef struct Output {
    GMappedFile *out, *err;
} Output;

Marks marks_begin(const Workload *workload) {
    if (!workload->iteration_start)
        return (Marks){0};
    return (Marks){.start_line = line_pattern_compile(workload->iteration_start),
                   .end_line = line_pattern_compile(workload->iteration_end)};
}

void marks_take(Marks *marks, const char *line, Instant instant) {
    if (marks->running && g_regex_match(marks->end_line, line, 0, NULL)) {
        marks->running = false;
        marks->last_start = marks->running_since;
        marks->last_end = instant;
        marks->finished++;
    }
    if (g_regex_match(marks->start_line, line, 0, NULL)) {
        marks->running = true;
        marks->running_since = instant;
    }
}

void marks_clear(Marks *marks) {
    g_clear_pointer(&marks->start_line, g_regex_unref);
    g_clear_pointer(&marks->end_line, g_regex_unref);
}

static char *search(const Output *output, const char *pattern) {
    return line_pattern_search(pattern, output->out) ?: line_pattern_search(pattern, output->err);
}

static GMappedFile *map(const Invocation *invocation, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(invocation->folder, name, NULL);
    return g_mapped_file_new(path, false, error);
}

/* A report that fails a run whatever its exit status, the most telling first. A VM does not begin a new line for it. */
static char *find_fatal_report(const Output *output) {
    char *report = search(output, "Terminating due to (java\\.lang\\." EXCERPT ")");
    report = report ?: line_pattern_search("(java\\.lang\\.OutOfMemoryError" EXCERPT ")", output->err);
    report = report ?: search(output, "^Error occurred during initialization of .*\\n(" EXCERPT ")");
    report = report ?: line_pattern_search("(Exception in thread \"" EXCERPT ")", output->err);
    return report ?: line_pattern_search("(thrown from the UncaughtExceptionHandler" EXCERPT ")", output->err);
}

/* A JVM that catches one of these signals exits with 128 more than its number. */
static bool was_killed(const ProcessResult *process) {
    int signal = process->ending == PROCESS_EXITED ? process->code - 128 : process->code;
    return signal == SIGTERM || signal == SIGKILL || signal == SIGINT || signal == SIGHUP;
}

static void judge_ending(const Invocation *invocation, const Output *output, RunResult *result) {
    const ProcessResult *process = &result->process;
    g_autofree char *report = find_fatal_report(output);
    if (report && process->ending != PROCESS_SIGNALLED) {
        run_result_reject(result, "%s", report);
        if (g_regex_match_simple("OutOfMemoryError|too (small|low)|GC triggered before", report, G_REGEX_CASELESS, 0))
            result->failure_kind = FAILURE_OUT_OF_MEMORY;
    } else if (process->ending == PROCESS_TIMED_OUT) {
        run_result_reject(result, "timed out after %u s", invocation->timeout_seconds);
        result->failure_kind = FAILURE_TIMED_OUT;
    } else if (!process_succeeded(process)) {
        g_autofree char *complaint =
            line_pattern_search("^(?!" BANNER "|Warning: )[ \\t#]*+(\\S" EXCERPT ")", output->err);
        run_result_reject(result, "%s %d%s%s",
                          process->ending == PROCESS_EXITED ? "exit status" : "crashed with signal", process->code,
                          complaint ? ": " : "", complaint ?: "");
        result->failure_kind = was_killed(process) ? FAILURE_KILLED : FAILURE_OTHER;
    }
}

static void judge_output(const Invocation *invocation, const Output *output, RunResult *result) {
    const Workload *workload = invocation->workload;
    if (workload->expected) {
        g_autofree char *pattern = line_pattern_from_glob(workload->expected);
        result->answer = search(output, pattern);
        if (!result->answer)
            run_result_reject(result, "wrong output: no line reads '%s'", workload->expected);
    }
    g_autofree char *latencies = g_build_filename(invocation->folder, LATENCY_FILE, NULL);
    if (workload->serves_requests && !g_file_test(latencies, G_FILE_TEST_EXISTS))
        run_result_reject(result, "it wrote no latencies to {latencies}");
    result->latency_lines = count_lines(latencies);
}

static void require_vm(RunResult *result, const char *name, const char *wanted) {
    if (!name || !strstr(name, wanted))
        run_result_reject(result, "the VM is not %s but %s", wanted, name ?: "one that was not named");
}

/* Rejects the run unless its trace or log is whole. NULL if that cannot be read. */
static Recording *judge_recording(const Invocation *invocation, RunResult *result) {
    bool is_trace = !invocation->configuration->peer;
    g_autofree char *path = g_build_filename(invocation->folder, is_trace ? TRACE_FILE : LOG_FILE, NULL);
    g_autoptr(GError) error = NULL;
    Recording *recording = recording_read_outline(path, &error);
    if (!recording) {
        run_result_reject(result, "no usable %s: %s", is_trace ? "trace" : "log", error->message);
        return NULL;
    }
    if (recording->failure && !result->failure && strstr(recording->failure, "OutOfMemoryError"))
        result->failure_kind = FAILURE_OUT_OF_MEMORY;
    if (recording->failure || !recording_check_whole(recording, &error))
        run_result_reject(result, "%s", recording->failure ?: error->message);
    result->recording_lines = recording->lines;
    return recording;
}

/* The trace must be whole, and of the run that was asked for: a program's own options come later and would win. */
static void judge_midden(const Invocation *invocation, const Output *output, Marks *marks, RunResult *result) {
    g_autofree char *printed_name = line_pattern_search("^java\\.vm\\.name: (" EXCERPT ")", output->out);
    if (printed_name)
        require_vm(result, printed_name, "Midden");
    g_autoptr(Recording) trace = judge_recording(invocation, result);
    if (!trace)
        return;
    require_vm(result, trace->vm, "Midden");
    g_autofree char *wanted =
        g_utf8_make_valid(configuration_midden_gc(invocation->configuration), -1); /* as a recording's text is */
    if (!g_str_equal(trace->collector, wanted))
        run_result_reject(result, "the VM used the collector %s", trace->collector);
    if (invocation->configuration->kind == VM_MIDDEN_XINT && !recording_is_interpreted(trace))
        run_result_reject(result, "the VM ran in %s mode: an option has overridden -Xint", trace->mode);
    if (trace->heap_initial != invocation->heap || trace->heap_max != invocation->heap)
        run_result_reject(result, "the VM used a heap of %g to %g MiB: leave -Xms and -Xmx to --heap",
                          in_mebibytes(MAX(0, trace->heap_initial)), in_mebibytes(MAX(0, trace->heap_max)));
    if (!trace->is_virtual) {
        result->clock_origin = MAX(-1, trace->clock_origin);
        /* If a script started the VM, the process that the trace covers is a child itself. */
        result->process.own_cpu_time = MAX(result->process.own_cpu_time, trace->totals.costs.process.cpu);
    }

    for (guint i = 0; marks->start_line && i < trace->marks->len; i++) {
        const Totals *mark = &g_array_index(trace->marks, Totals, i);
        marks_take(marks, mark->text, (Instant){mark->time, MAX(-1, mark->costs.process.cpu)});
    }
}

static void check_peer_heap(const Invocation *invocation, GMappedFile *log, RunResult *result) {
    g_autofree char *logged = line_pattern_search("\\] (?:Heap )?Max Capacity: (\\d+[KMG])$", log);
    Bytes heap;
    if (logged && heap_size_parse(logged, &heap, NULL) &&
        (heap < invocation->heap || heap >= invocation->heap + PEER_HEAP_ROUNDING))
        run_result_reject(result, "the VM used a heap of %s: leave -Xms and -Xmx to --heap", logged);
}

/* Each line of the clock file gives one moment by both clocks. The second is read a little later than the first, so
 * the largest difference is the nearest. */
static Nanoseconds find_clock_origin(const Invocation *invocation) {
    g_autofree char *text = read_file(invocation->folder, CLOCK_FILE);
    g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", 0);
    Nanoseconds origin = -1;
    for (char **line = lines; *line; line++) {
        const char *second = strstr(*line, "][");
        if (second)
            origin = MAX(origin, strtoll(*line + 1, NULL, 10) - strtoll(second + 2, NULL, 10));
    }
    return origin;
}

static void judge_peer(const Invocation *invocation, const Output *output, Marks *marks, RunResult *result) {
    const Configuration *configuration = invocation->configuration;
    g_autofree char *banner = line_pattern_search("^(.* VM .*\\(build .*\\))$", output->err);
    const char *build = configuration->version ?: "OpenJDK";
    g_autofree char *without_mode = g_strndup(build, strcspn(build, ","));
    require_vm(result, banner, without_mode);
    if (configuration->kind == VM_HOTSPOT_XINT)
        require_vm(result, banner, PEER_INTERPRETS);
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) log = map(invocation, LOG_FILE, &error);
    if (!log) {
        run_result_reject(result, "no usable log: %s", error->message);
        return;
    }
    g_autofree char *wanted = g_strconcat("\\[gc *\\] Using ", configuration->peer->logged, NULL);
    g_autofree char *found = line_pattern_search(wanted, log);
    if (!found)
        run_result_reject(result, "the log does not show that the collector was %s", configuration->peer->name);
    check_peer_heap(invocation, log, result);
    Recording *recording = judge_recording(invocation, result);
    g_clear_pointer(&recording, recording_free);
    result->clock_origin = find_clock_origin(invocation);
    if (result->clock_origin < 0)
        run_result_reject(result, "the log does not show when its clock started");
    marks->last_start.time -= result->clock_origin;
    marks->last_end.time -= result->clock_origin;
}

static void judge_iterations(const Invocation *invocation, const Marks *marks, RunResult *result) {
    result->iterations = invocation->workload->iterates ? invocation->iterations : MAX(marks->finished, 1);
    if (marks->start_line && marks->finished == 0)
        run_result_reject(result, "no lines matched iteration-start and then iteration-end");
    if (marks->finished > 0 && invocation->configuration->peer && marks->last_start.time == marks->last_end.time)
        run_result_reject(result, "the last iteration was too short to time: its first line arrived with its last");
    if (marks->finished > 0 && !result->failure) {
        result->timed_start = marks->last_start;
        result->timed_end = marks->last_end;
    }
}

static Contention contention_in(const RunResult *result) {
    const GArray *readings = result->process.contention;
    Nanoseconds origin = result->clock_origin;
    if (result->timed_start.time < 0 || origin < 0)
        return contention_between(readings, 0, INT64_MAX);
    return contention_between(readings, origin + result->timed_start.time, origin + result->timed_end.time);
}

bool judge_run(const Invocation *invocation, Marks *marks, RunResult *result, GError **error) {
    g_autoptr(GMappedFile) out = map(invocation, "stdout", error);
    g_autoptr(GMappedFile) err = out ? map(invocation, "stderr", error) : NULL;
    if (!err)
        return false;
    Output output = {out, err};
    result->timed_start = result->timed_end = (Instant){-1, -1};
    result->clock_origin = result->recording_lines = -1;
    judge_ending(invocation, &output, result);
    judge_output(invocation, &output, result);
    (invocation->configuration->peer ? judge_peer : judge_midden)(invocation, &output, marks, result);
    judge_iterations(invocation, marks, result);
    result->contention = contention_in(result);
    return true;
}
