/* bench.c: midden-bench, which scripts/bench runs. It times whole processes on Midden and on HotSpot's interpreter, in
 * pairs that alternate which goes first, and reports the ratios within pairs. Pauses come from -Xlog:gc on both sides,
 * so that they mean the same: neither includes the time to safepoint. Any failed run ends the benchmark. */
#include "lab/base/table.h"
#include "lab/report/statistics.h"
#include "lab/run/invocation.h"
#include "lab/run/options.h"
#include "lab/run/result_folder.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>

typedef enum Side { MIDDEN, HOTSPOT, SIDES } Side;

enum { DEFAULT_HEAP = 64 * MIB, DEFAULT_ROUNDS = 5 };

/* Start-up is so short that it needs more pairs for an interval of the same width. */
enum { START_UP_ROUNDS_PER_ROUND = 4 };

static const Usage usage = {
    .summary = "Times workloads on Midden and on `java -Xint -XX:+UseSerialGC`, with one heap size for both.",
    .keys = (const char *const[]){"gc", "heap", "size", "invocations", "timeout", "vm", "out", NULL},
};

/* One workload's measurements. Each array has a double for every pair so far. */
typedef struct Contest {
    const Workload *workload;
    bool unshared; /* HotSpot runs without its class-data archive, as Midden always does */
    GArray *seconds[SIDES], *paused_ms[SIDES], *speedups;
    double longest_pause_ms[SIDES];
} Contest;

static Contest contest_begin(const Workload *workload, bool unshared) {
    Contest contest = {workload, unshared, .speedups = g_array_new(false, false, sizeof(double))};
    for (Side side = 0; side < SIDES; side++) {
        contest.seconds[side] = g_array_new(false, false, sizeof(double));
        contest.paused_ms[side] = g_array_new(false, false, sizeof(double));
    }
    return contest;
}

static void contest_clear(Contest *contest) {
    for (Side side = 0; side < SIDES; side++) {
        g_array_unref(contest->seconds[side]);
        g_array_unref(contest->paused_ms[side]);
    }
    g_array_unref(contest->speedups);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contest, contest_clear)

static void append(GArray *samples, double sample) { g_array_append_val(samples, sample); }
static double last(const GArray *samples) { return g_array_index(samples, double, samples->len - 1); }
static double mean(const GArray *samples) { return estimate_mean((double *)samples->data, samples->len).value; }
static Estimate geomean(const GArray *ratios) { return estimate_geomean((double *)ratios->data, ratios->len); }

static void take_pauses(Contest *contest, Side side, const char *output) {
    g_autoptr(GRegex) pause = g_regex_new("\\] GC\\(\\d+\\) Pause .* ([0-9.]+)ms\\n", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    double total = 0;
    for (g_regex_match(pause, output, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 1);
        double milliseconds = g_ascii_strtod(text, NULL);
        total += milliseconds;
        contest->longest_pause_ms[side] = fmax(contest->longest_pause_ms[side], milliseconds);
    }
    append(contest->paused_ms[side], total);
}

/* What must be equal on both sides: the output without the log (which may break into a line), VM name and times. */
static char *program_output(const char *output) {
    g_autoptr(GRegex) varying =
        g_regex_new("(\\[[0-9.]+s\\]\\[|java\\.vm\\.name: | done in ).*\\n", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(varying, output, -1, 0, "", 0, NULL);
}

/* Returns the program's output, or NULL. */
static char *run_side(const Experiment *experiment, Contest *contest, Side side, const char *results, GError **error) {
    const Entry place = {.section = ""};
    g_autoptr(Entries) extras = entries_new();
    entries_add(extras, &place, "options", "-Xlog:gc");
    if (side == HOTSPOT && contest->unshared)
        entries_add(extras, &place, "options", "-Xshare:off");
    PlannedRun run = {.workload = contest->workload,
                      .configuration = experiment->configurations->pdata[side],
                      .heap = g_array_index(experiment->heaps, Heap, 0),
                      .invocation = contest->speedups->len + 1};
    run.heap.bytes = run.heap.bytes ?: contest->workload->heap ?: DEFAULT_HEAP;
    g_autofree char *folder = plan_folder(&run, results);
    g_autofree char *output_path = g_build_filename(folder, "stdout", NULL), *output = NULL;

    Invocation invocation = {run.workload, run.configuration, run.heap.bytes, 1, experiment->timeout_seconds, extras,
                             folder};
    g_auto(RunResult) result = {0};
    if (!invocation_run(&invocation, &result, error) || !g_file_get_contents(output_path, &output, NULL, error))
        return NULL;
    if (result.failure) {
        fail(error, "the run in %s failed: %s", folder, result.failure);
        return NULL;
    }
    append(contest->seconds[side], in_seconds(result.process.wall_time));
    take_pauses(contest, side, output);
    return program_output(output);
}

static bool run_pair(const Experiment *experiment, Contest *contest, const char *folder, GError **error) {
    Side first = contest->speedups->len % SIDES, second = (first + 1) % SIDES;
    g_autofree char *first_output = run_side(experiment, contest, first, folder, error);
    g_autofree char *second_output = first_output ? run_side(experiment, contest, second, folder, error) : NULL;
    if (!second_output)
        return false;
    if (!g_str_equal(first_output, second_output))
        return fail(error, "%s prints different output on the two VMs: see %s", contest->workload->name, folder);
    append(contest->speedups, last(contest->seconds[HOTSPOT]) / last(contest->seconds[MIDDEN]));
    return true;
}

/* Adds the round's geometric mean over the applications to `suite`. */
static bool run_round(const Experiment *experiment, GArray *applications, Contest *start_up, GArray *suite,
                      const char *folder, GError **error) {
    g_autoptr(GArray) speedups = g_array_new(false, false, sizeof(double));
    for (guint i = 0; i < applications->len; i++) {
        Contest *contest = &g_array_index(applications, Contest, i);
        if (!run_pair(experiment, contest, folder, error))
            return false;
        append(speedups, last(contest->speedups));
        fprintf(stderr, "[%u/%u] %s: %.2fx\n", suite->len + 1, experiment->invocations, contest->workload->name,
                last(speedups));
    }
    append(suite, geomean(speedups).value);
    for (unsigned i = 0; i < START_UP_ROUNDS_PER_ROUND; i++)
        if (!run_pair(experiment, start_up, folder, error))
            return false;
    return true;
}

static void add_speedup(Table *table, const GArray *speedups) {
    Estimate speedup = geomean(speedups);
    if (isnan(speedup.low))
        table_add(table, "%.2fx", speedup.value);
    else
        table_add(table, "%.2fx [%.2f, %.2f]", speedup.value, speedup.low, speedup.high);
}

static void add_row(Table *table, const Contest *contest) {
    table_add(table, "%s", contest->workload->name);
    add_speedup(table, contest->speedups);
    table_add(table, "%.3f / %.3f", mean(contest->seconds[MIDDEN]), mean(contest->seconds[HOTSPOT]));
    table_add(table, "%.1f / %.1f", mean(contest->paused_ms[MIDDEN]), mean(contest->paused_ms[HOTSPOT]));
    table_add(table, "%.1f / %.1f", contest->longest_pause_ms[MIDDEN], contest->longest_pause_ms[HOTSPOT]);
}

static void print_table(const GArray *applications, const Contest *start_up, const GArray *suite) {
    g_autoptr(Table) table = table_new("lrrrr");
    table_add_all(table,
                  (const char *[]){"workload", "speed-up [95%]", "time (s)", "paused (ms)", "max pause (ms)", NULL});
    for (guint i = 0; i < applications->len; i++)
        add_row(table, &g_array_index(applications, Contest, i));
    table_add(table, "geomean");
    add_speedup(table, suite);
    table_end_row(table);
    add_row(table, start_up);
    printf("\n");
    table_print(table);
    printf("\nPairs are Midden / HotSpot -Xint -XX:+UseSerialGC, with -Xshare:off for %s. Rounds: %u. Outputs were "
           "equal.\n",
           start_up->workload->name, suite->len);
}

static bool check_experiment(const Experiment *experiment, GError **error) {
    if (experiment->configurations->len > 1 || experiment->heaps->len > 1 || experiment->minheap_configuration)
        return fail(error, "give one collector and one heap size");
    for (guint i = 0; i < experiment->workloads->len; i++)
        if (g_str_equal(((const Workload *)g_ptr_array_index(experiment->workloads, i))->name, "hello"))
            return fail(error, "hello always runs: name only the applications");
    return true;
}

/* Adds HotSpot as the second configuration, and claims a new folder. */
static ResultFolder *prepare(Experiment *experiment, GError **error) {
    const Entry peer = {.value = "hotspot-xint:serial", .origin = "the peer"};
    Configuration *hotspot =
        check_experiment(experiment, error) ? configuration_new(&peer, NULL, "hotspot", error) : NULL;
    if (!hotspot)
        return NULL;
    g_ptr_array_add(experiment->configurations, hotspot);
    if (!experiment_entry(experiment, "invocations"))
        experiment->invocations = DEFAULT_ROUNDS;
    g_autoptr(ResultFolder) folder = experiment_probe(experiment, error) ? result_folder_find(experiment, error) : NULL;
    g_autofree char *runs = folder ? g_build_filename(folder->path, "runs", NULL) : NULL;
    if (runs && g_file_test(runs, G_FILE_TEST_EXISTS))
        return fail(error, "%s already holds results: give --out a new folder", folder->shown), NULL;
    return folder && result_folder_claim(folder, error) ? g_steal_pointer(&folder) : NULL;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "");
    g_autoptr(GError) error = NULL;
    Entries *entries = options_parse(argv, &usage, &error);
    g_autoptr(Experiment) experiment = entries ? experiment_new(entries, &error) : NULL;
    g_autoptr(ResultFolder) results = experiment ? prepare(experiment, &error) : NULL;
    g_autoptr(Workload) hello =
        results ? workload_load(&(Entry){.value = "hello", .origin = "start-up"}, "default", &error) : NULL;
    if (!hello)
        return complain(error, EXIT_USAGE);
    const char *folder = results->path;

    g_autoptr(GArray) applications = g_array_new(false, false, sizeof(Contest));
    g_array_set_clear_func(applications, (GDestroyNotify)contest_clear);
    for (guint i = 0; i < experiment->workloads->len; i++) {
        Contest contest = contest_begin(g_ptr_array_index(experiment->workloads, i), false);
        g_array_append_val(applications, contest);
    }
    g_auto(Contest) start_up = contest_begin(hello, true);
    g_autoptr(GArray) suite = g_array_new(false, false, sizeof(double));
    for (unsigned round = 0; round < experiment->invocations; round++)
        if (!run_round(experiment, applications, &start_up, suite, folder, &error))
            return complain(error, EXIT_FAILURE);
    print_table(applications, &start_up, suite);
    return EXIT_SUCCESS;
}
