/* claims.c: midden-claims, which judges the benchmarks' results against their targets. It takes inputs as
 * `midden-lab report` does, and claims from standard input, one to a line:
 *
 *     what it is about | metric | configuration | configuration to divide by | target | target for each workload
 *
 * The last three may be empty. A target is `>= N` or `<= N`. Each claim becomes a row of a Markdown table. Its
 * verdict is withheld if the time that either side lost to other work on the machine could have decided it. */
#include "lab/base/scratch.h"
#include "lab/report/load.h"
#include "lab/study/disturbance.h"

#include <locale.h>
#include <stdio.h>

typedef enum Field { SUBJECT, METRIC, NUMERATOR, DENOMINATOR, TARGET, TARGET_FOR_EACH, FIELDS } Field;

typedef struct Target {
    enum { ANY, AT_LEAST, AT_MOST } kind;
    double bound;
} Target;

typedef struct Claim {
    const char *subject;
    MetricId metric;
    const Contender *numerator, *denominator; /* the second may be NULL */
    Target overall, each;
} Claim;

typedef struct Extreme {
    double value;
    const char *workload;
} Extreme;

static bool parse_target(const char *text, Target *target, GError **error) {
    *target = (Target){g_str_has_prefix(text, ">=") ? AT_LEAST : g_str_has_prefix(text, "<=") ? AT_MOST : ANY};
    char *end = (char *)text;
    if (target->kind != ANY)
        target->bound = g_ascii_strtod(text + strlen(">="), &end);
    return !*end || fail(error, "'%s' is not a target, such as >= 3 or <= 0.5", text);
}

static bool parse_contender(const Study *study, const char *name, const Contender **found, GError **error) {
    FOR_EACH(const Contender, contender, study->contenders)
        if (g_str_equal(contender->name, name))
            *found = contender;
    return *found || fail(error, "the results have no configuration '%s'", name);
}

static bool parse_claim(const Study *study, const char *line, Claim *claim, GError **error) {
    g_auto(GStrv) given = g_strsplit(line, "|", FIELDS);
    const char *fields[FIELDS];
    for (Field field = 0; field < FIELDS; field++)
        fields[field] = field < g_strv_length(given) ? phrase("%s", g_strstrip(given[field])) : "";
    *claim = (Claim){fields[SUBJECT]};
    return metrics_parse(&study->metrics, fields[METRIC], &claim->metric, error) &&
           parse_contender(study, fields[NUMERATOR], &claim->numerator, error) &&
           (!*fields[DENOMINATOR] || parse_contender(study, fields[DENOMINATOR], &claim->denominator, error)) &&
           parse_target(fields[TARGET], &claim->overall, error) &&
           parse_target(fields[TARGET_FOR_EACH], &claim->each, error);
}

/* What is not known meets no target. */
static bool meets(Target target, double value) {
    return target.kind == ANY || (target.kind == AT_LEAST ? value >= target.bound : value <= target.bound);
}

static const char *describe_target(Target target, const char *prefix) {
    return target.kind == ANY ? "" : phrase("%s%s %g", prefix, target.kind == AT_LEAST ? "≥" : "≤", target.bound);
}

typedef struct Finding {
    Estimate overall;
    Extreme least, most;
    const char *unknown; /* a workload that has no figure */
    bool is_met;
} Finding;

/* `excused`, which may be NULL, is given back the time that it lost. */
static Mean mean_of_row(const Study *study, const Row *row, MetricId metric, const Contender *excused) {
    Mean mean = row_mean(row, metric);
    mean.value -= row && row->contender == excused ? row_excess(row, &study->metrics, metric) : 0;
    return mean;
}

static Finding examine(const Study *study, const Claim *claim, const Contender *excused) {
    size_t count = study->comparisons->len;
    SCRATCH(Mean, above, count);
    SCRATCH(Mean, below, count);
    Finding found = {.least = {INFINITY}, .most = {-INFINITY}};
    for (size_t i = 0; i < count; i++) {
        const Comparison *comparison = study->comparisons->pdata[i];
        const Row *row = comparison_row(comparison, claim->numerator);
        const Row *other = claim->denominator ? comparison_row(comparison, claim->denominator) : NULL;
        above[i] = mean_of_row(study, row, claim->metric, excused);
        below[i] = !claim->denominator ? mean_exact(1)
                   : rows_comparable(row, other, metric_at(&study->metrics, claim->metric))
                       ? mean_of_row(study, other, claim->metric, excused)
                       : mean_plain(NAN);
        Extreme own = {above[i].value / below[i].value, comparison->workload};
        if (!isfinite(own.value))
            found.unknown = own.workload;
        found.least = own.value < found.least.value ? own : found.least;
        found.most = own.value > found.most.value ? own : found.most;
    }
    found.overall = estimate_geomean_of_ratios(above, below, count);
    double overall = found.least.value == 0 && excused ? 0 : found.overall.value; /* all of a time may be excused */
    found.is_met = !found.unknown && meets(claim->overall, overall) && meets(claim->each, found.least.value) &&
                   meets(claim->each, found.most.value);
    return found;
}

static const char *verdict_on(const Study *study, const Claim *claim, bool is_met) {
    if (examine(study, claim, claim->numerator).is_met != is_met ||
        examine(study, claim, claim->denominator).is_met != is_met)
        return "**withheld**, since the machine was busy";
    return is_met ? "met" : "**missed**";
}

static void judge(const Study *study, const Claim *claim) {
    Finding found = examine(study, claim, NULL);
    const char *range = found.unknown ? phrase("no figure for %s", found.unknown)
                        : study->comparisons->len > 1
                            ? phrase("%s (%s) to %s (%s)", phrase_number(found.least.value), found.least.workload,
                                     phrase_number(found.most.value), found.most.workload)
                            : "";
    const char *targets = phrase_join(describe_target(claim->overall, ""), ", ", describe_target(claim->each, "each "));
    printf("| %s | %s | %s | %s |\n", claim->subject, isnan(found.overall.value) ? "" : phrase_ratio(found.overall),
           range, *targets ? phrase("%s: %s", targets, verdict_on(study, claim, found.is_met)) : "");
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "");
    g_set_prgname("midden-claims");
    if (argc < 2) {
        fprintf(stderr, "Usage: midden-claims INPUT... < CLAIMS\n");
        return EXIT_USAGE;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Study) study = study_load(argv + 1, NULL, NULL, &error);
    if (!study)
        return complain(error, EXIT_FAILURE);
    g_autofree char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) {
        Claim claim;
        if (!parse_claim(study, line, &claim, &error))
            return complain(error, EXIT_USAGE);
        judge(study, &claim);
    }
    return EXIT_SUCCESS;
}
