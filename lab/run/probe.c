/* probe.c: see probe.h. */
#include "lab/run/probe.h"

#include "lab/base/process.h"
#include "lab/base/scratch.h"
#include "lab/base/spelling.h"
#include "lab/read/recording.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* Only for suggestions: the VM takes any name that PAPI or libpfm knows. */
static const char *const common_counters[] = {
    "default",
    "PAPI_TOT_CYC",
    "PAPI_TOT_INS",
    "PAPI_REF_CYC",
    "PAPI_LD_INS",
    "PAPI_SR_INS",
    "PAPI_BR_INS",
    "PAPI_BR_MSP",
    "PAPI_L1_DCM",
    "PAPI_L1_ICM",
    "PAPI_L1_TCM",
    "PAPI_L2_DCM",
    "PAPI_L2_ICM",
    "PAPI_L2_TCM",
    "PAPI_L3_DCM",
    "PAPI_L3_TCM",
    "PAPI_TLB_DM",
    "PAPI_TLB_IM",
    "PAPI_RES_STL",
    "perf::CYCLES",
    "perf::INSTRUCTIONS",
    "perf::BRANCHES",
    "perf::BRANCH-MISSES",
    "perf::CACHE-MISSES",
    "perf::CACHE-REFERENCES",
    "perf::DTLB-LOAD-MISSES",
    "perf::LLC-LOAD-MISSES",
    "perf::TASK-CLOCK",
    "perf::PAGE-FAULTS",
    "perf::MINOR-FAULTS",
    "perf::MAJOR-FAULTS",
    "perf::CONTEXT-SWITCHES",
    "perf::CPU-MIGRATIONS",
    NULL,
};

/* What the groups of `pattern` match, wherever it matches in `text`. */
static GStrv find_all(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        g_strv_builder_addv(found, (const char **)groups + 1);
    }
    return g_strv_builder_end(found);
}

static char *find_first(const char *pattern, const char *text) {
    g_auto(GStrv) found = find_all(pattern, text);
    return g_strdup(found[0]);
}

GStrv probe_collectors(const char *executable, GError **error) {
    bool succeeded;
    g_autofree char *text =
        process_ask((char *[]){(char *)executable, "-XX:+ListCollectors", NULL}, NULL, &succeeded, error);
    if (text && !succeeded)
        fail(error, "the VM is not Midden: %s cannot list its collectors", executable);
    return succeeded ? find_all("^(\\S+)  +(.*)$", text) : NULL;
}

/* Runs `-version` with the first `count` of `options`, and `last` if it is not NULL. */
static char *ask(const Configuration *configuration, const GPtrArray *options, guint count, const char *last,
                 bool *succeeded, GError **error) {
    g_autoptr(GPtrArray) command = configuration_command(configuration);
    for (guint i = 0; i < count; i++)
        command_add(command, "%s", entries_at(options, i)->value);
    if (last)
        command_add(command, "%s", last);
    command_add(command, "-version");
    return process_ask((char **)command->pdata, NULL, succeeded, error);
}

static char *complaint_in(const char *answer) {
    return find_first("^(?!Error occurred during|Picked up |NOTE: |.*[Ww]arning)(.+)$", answer) ?: g_strdup("it fails");
}

static bool fail_on_collector(const Configuration *configuration, const char *complaint, GError **error) {
    if (configuration->peer || configuration_has_plug_in(configuration))
        return fail(error, "%s cannot start on %s: %s", configuration->gc, configuration->executable, complaint);
    g_auto(GStrv) listed = probe_collectors(configuration->executable, error);
    if (!listed)
        return false;
    SCRATCH(const char *, names, g_strv_length(listed) + 1);
    for (size_t i = 0; listed[2 * i]; i++)
        names[i] = listed[2 * i];
    if (!g_strv_contains(names, configuration_midden_gc(configuration)))
        return fail_unknown(error, "collector", configuration_midden_gc(configuration), names);
    return fail(error, "%s cannot start: %s", configuration->gc, complaint);
}

static bool fail_on_option(const Configuration *configuration, const char *answer, GError **error) {
    g_autofree char *counter = find_first("Unknown counter '([^']*)'", answer);
    if (counter)
        return fail_unknown(error, "counter", counter, common_counters);
    g_autofree char *unknown = find_first("^Unrecognized VM option '[-+]?(\\w+)", answer);
    g_autofree char *suggested = find_first("^Did you mean '(?:\\(\\+/-\\))?(\\w+)", answer);
    g_autofree char *complaint = complaint_in(answer);
    if (!unknown)
        return fail(error, "%s", complaint);
    if (suggested)
        return fail_unknown(error, "VM option", unknown, (const char *[]){suggested, NULL});
    bool succeeded;
    g_autofree char *flags = ask(configuration, NULL, 0, "-XX:+PrintFlagsFinal", &succeeded, NULL);
    g_auto(GStrv) names = find_all("^ *\\w+ +(\\w+) +:?= ", flags ?: "");
    return fail_unknown(error, "VM option", unknown, (const char *const *)names);
}

/* The fault is with the first option whose addition gives the same complaint as all of them. */
static bool explain_refusal(const Configuration *configuration, const GPtrArray *options, const char *answer,
                            GError **error) {
    g_autofree char *complaint = complaint_in(answer);
    guint count = 0;
    for (; count < options->len; count++) {
        bool succeeded;
        g_autofree char *shorter = ask(configuration, options, count, NULL, &succeeded, NULL);
        g_autofree char *its_complaint = complaint_in(shorter ?: "");
        if (!succeeded && (count == 0 || g_str_equal(its_complaint, complaint))) {
            g_free(complaint);
            complaint = g_steal_pointer(&its_complaint);
            break;
        }
    }
    if (count == 0) {
        fail_on_collector(configuration, complaint, error);
        g_prefix_error(error, "%s: ", configuration->origin);
    } else {
        fail_on_option(configuration, answer, error);
        g_prefix_error(error, "%s: for %s: ", entries_at(options, count - 1)->origin, configuration->name);
    }
    return false;
}

static bool learn_from_trace(Configuration *configuration, const char *path, GPtrArray *ignored, GError **error) {
    g_autoptr(Recording) trace = recording_read_outline(path, error);
    if (!trace || (!trace->is_trace && !fail(error, "it is a log"))) {
        g_prefix_error(error, "%s: the VM is not Midden: %s wrote no trace that can be read: ", configuration->origin,
                       configuration->executable);
        return false;
    }
    for (guint i = 0; ignored && i < trace->ignored_options->len; i++)
        g_ptr_array_add(ignored, g_strdup(trace->ignored_options->pdata[i]));
    configuration->compiles |= !recording_is_interpreted(trace);
    if (configuration->version)
        return true;
    configuration->version =
        g_strdup_printf("Midden %s on JDK %s", trace->vm_version ?: "?", trace->jdk_version ?: "?");
    configuration->commit = g_strdup(trace->commit);
    configuration->collector = g_strdup(trace->collector_name);
    configuration->launcher = g_find_program_in_path(trace->launcher ?: "") ?: g_strdup(configuration->executable);
    return true;
}

static bool learn_from_banner(Configuration *configuration, const char *answer, GError **error) {
    configuration->compiles |= !strstr(answer, PEER_INTERPRETS);
    if (configuration->version)
        return true;
    configuration->version = find_first("^((?:OpenJDK|Java HotSpot).* VM .*\\(build .*)$", answer);
    configuration->collector = g_strdup(configuration->peer->name);
    configuration->launcher = g_strdup(configuration->executable);
    return configuration->version ||
           fail(error, "%s: the VM %s is not HotSpot", configuration->origin, configuration->executable);
}

/* The user should hear of an absent counter before the experiment, and once. */
static void pass_on_warnings(const char *answer) {
    g_auto(GStrv) warnings = find_all("^(Warning: .*)$", answer);
    for (char **warning = warnings; *warning; warning++)
        if (!g_quark_try_string(*warning))
            fprintf(stderr, "%s\n", g_intern_string(*warning));
}

bool probe_configuration(Configuration *configuration, const Entries *extras, GPtrArray *ignored, GError **error) {
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    g_ptr_array_extend(options, configuration->options, NULL, NULL);
    if (extras)
        g_ptr_array_extend(options, (GPtrArray *)extras, NULL, NULL);
    int file = memfd_create("trace", MFD_CLOEXEC); /* there is no result folder yet to write into */
    if (file < 0)
        return fail(error, "cannot make a file in memory: %s", g_strerror(errno));
    g_autofree char *trace = g_strdup_printf("/proc/%d/fd/%d", getpid(), file);
    g_autofree char *tracing = configuration->peer ? NULL : g_strconcat("-XX:GCTrace=", trace, NULL);
    bool succeeded;
    g_autofree char *answer = ask(configuration, options, options->len, tracing, &succeeded, error);
    bool valid = answer && (!succeeded            ? explain_refusal(configuration, options, answer, error)
                            : configuration->peer ? learn_from_banner(configuration, answer, error)
                                                  : learn_from_trace(configuration, trace, ignored, error));
    close(file);
    if (valid)
        pass_on_warnings(answer);
    return valid;
}
