/* tables.c: see tables.h. */
#include "lab/report/tables.h"

#include "lab/base/files.h"
#include "lab/report/columns.h"
#include "lab/report/instrument_tables.h"
#include "lab/report/workloads_table.h"
#include "lab/study/mutators.h"
#include "lab/study/verdict.h"

#define METRICS(...) ((const MetricId[]){__VA_ARGS__, METRIC_NONE})

static Sheet *make_results(const Study *study) {
    Sheet *sheet = sheet_of_rows(study);
    sheet_column(sheet, COLUMN_MEAN, "time_s", "Time", study_time_unit(study, "s"));
    sheet_column(sheet, COLUMN_NUMBER, "pauses", "Pauses", NULL);
    sheet_column(sheet, COLUMN_MEAN, "paused_ms", "Paused", study_time_unit(study, "ms"));
    sheet_column(sheet, COLUMN_NUMBER, "pause_p50_ms", "p50", study_time_unit(study, "ms"));
    sheet_column(sheet, COLUMN_NUMBER, "pause_p99_ms", "p99", study_time_unit(study, "ms"));
    sheet_column(sheet, COLUMN_NUMBER, "pause_max_ms", "Max", study_time_unit(study, "ms"));
    sheet_column(sheet, COLUMN_MEAN, "stalled_ms", "Stalled", study_time_unit(study, "ms"));
    sheet_column(sheet, COLUMN_NUMBER, "other_stops", "Other stops", NULL);
    bool stalls = false, other_stops = false;
    FOR_EACH(const Row, row, study->rows) {
        stalls |= row->stalls.count > 0;
        other_stops |= row_mean(row, METRIC_OTHER_STOPS).value > 0;
    }
    const MetricId *metrics =
        METRICS(METRIC_TIME, METRIC_PAUSES, METRIC_PAUSED, METRIC_PAUSE_P50, METRIC_PAUSE_P99, METRIC_PAUSE_MAX);
    FOR_EACH(const Row, row, study->rows) {
        begin_row(sheet, study, row);
        for (const MetricId *metric = metrics; *metric != METRIC_NONE; metric++)
            sheet_estimate(sheet, row_estimate(row, *metric));
        sheet_estimate(sheet, row_estimate(stalls ? row : NULL, METRIC_STALLED));
        sheet_estimate(sheet, row_estimate(other_stops ? row : NULL, METRIC_OTHER_STOPS));
    }
    return sheet;
}

static Sheet *make_winners(const Study *study) {
    Sheet *sheet = sheet_new();
    comparison_columns(sheet, false);
    for (const MetricId *id = headline_metrics; *id != METRIC_NONE; id++)
        sheet_column(sheet, COLUMN_TEXT, metric_at(&study->metrics, *id)->name,
                     metric_title(metric_at(&study->metrics, *id)), NULL);
    FOR_EACH(Comparison, comparison, study->comparisons) {
        if (study->contenders->len < 2)
            break;
        g_autoptr(GPtrArray) alone = g_ptr_array_new();
        g_ptr_array_add(alone, comparison);
        comparison_fields(sheet, comparison, NULL);
        for (const MetricId *id = headline_metrics; *id != METRIC_NONE; id++) {
            g_auto(Verdict) verdict = verdict_reach(study, alone, *id);
            sheet_text(sheet, verdict.standings->len < 2 ? NULL : verdict_leaders(&verdict));
        }
    }
    return sheet;
}

static void contrast_columns(Sheet *sheet) {
    sheet_column(sheet, COLUMN_TEXT, "against", "Against", NULL);
    sheet_column(sheet, COLUMN_TEXT, "metric", "Metric", NULL);
    sheet_column(sheet, COLUMN_RATIO, "ratio", "Ratio", NULL);
    sheet_column(sheet, COLUMN_MEAN, "difference", "Difference", NULL);
    sheet_column(sheet, COLUMN_TEXT, "significance", "Significance", NULL);
}

/* A line for each headline metric that both have. `comparison` is NULL for all of the study's together. */
static void add_contrasts(Sheet *sheet, const Study *study, Comparison *comparison, const Contender *one,
                          const Contender *other) {
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, comparison);
    for (const MetricId *id = headline_metrics; *id != METRIC_NONE; id++) {
        Contrast contrast = contrast_of(study, comparison ? alone : study->comparisons, one, other, *id);
        if (isnan(contrast.difference.value))
            continue;
        if (comparison)
            comparison_fields(sheet, comparison, one);
        else
            sheet_text(sheet, one->name);
        sheet_text(sheet, other->name);
        sheet_text(sheet, metric_heading(metric_at(&study->metrics, *id)));
        sheet_estimate(sheet, contrast.ratio);
        sheet_estimate(sheet, contrast.difference);
        sheet_text(sheet, significance_name(contrast.significance));
    }
}

static Sheet *make_changes(const Study *study) {
    Sheet *sheet = sheet_new();
    sheet_column(sheet, COLUMN_TEXT, "configuration", "Configuration", NULL);
    contrast_columns(sheet);
    FOR_EACH(const Contender, contender, study->contenders)
        if (contender->earlier)
            add_contrasts(sheet, study, NULL, contender, contender->earlier);
    return sheet;
}

static Sheet *make_ratios(const Study *study) {
    Sheet *sheet = sheet_new();
    comparison_columns(sheet, true);
    contrast_columns(sheet);
    FOR_EACH(Comparison, comparison, study->comparisons) {
        FOR_EACH(const Row, row, comparison->rows) {
            const Contender *contender = row->contender;
            if (contender != study->baseline)
                add_contrasts(sheet, study, comparison, contender, study->baseline);
            if (contender->earlier && contender->earlier != study->baseline)
                add_contrasts(sheet, study, comparison, contender, contender->earlier);
        }
    }
    return sheet;
}

static void add_distribution(Sheet *sheet, const Study *study, const Row *row, const char *series,
                             const Distribution *distribution) {
    begin_row(sheet, study, row);
    sheet_text(sheet, series);
    sheet_number(sheet, isnan(row_mean(row, METRIC_PAUSES).value) ? NAN : (double)distribution->count);
    const double percentiles[] = {distribution->p50, distribution->p95, distribution->p99, distribution->max};
    for (size_t i = 0; i < G_N_ELEMENTS(percentiles); i++)
        sheet_number(sheet, percentiles[i]);
}

static Sheet *make_pauses(const Study *study) {
    Sheet *sheet = sheet_of_rows(study);
    sheet_column(sheet, COLUMN_TEXT, "series", "Series", NULL);
    sheet_column(sheet, COLUMN_NUMBER, "n", "n", NULL);
    sheet_column(sheet, COLUMN_NUMBER, "p50_ms", "p50", study_time_unit(study, "ms"));
    sheet_column(sheet, COLUMN_NUMBER, "p95_ms", "p95", study_time_unit(study, "ms"));
    sheet_column(sheet, COLUMN_NUMBER, "p99_ms", "p99", study_time_unit(study, "ms"));
    sheet_column(sheet, COLUMN_NUMBER, "max_ms", "Max", study_time_unit(study, "ms"));
    FOR_EACH(const Row, row, study->rows) {
        add_distribution(sheet, study, row, "pauses", &row->pauses);
        if (row->stalls.count > 0)
            add_distribution(sheet, study, row, "stalls", &row->stalls);
    }
    return sheet;
}

static Sheet *make_work(const Study *study) {
    return sheet_of_metrics(study, METRICS(METRIC_PAUSED, METRIC_TIME_TO_SAFEPOINT, METRIC_GC_CPU,
                                           METRIC_ALLOCATION_RATE, METRIC_COPIED, METRIC_PROMOTED));
}

static Sheet *make_compiling(const Study *study) {
    if (!study_exceeds_zero(study, METRIC_COMPILER_CPU) && !study_exceeds_zero(study, METRIC_COMPILATIONS))
        return sheet_new();
    return sheet_of_metrics(study, METRICS(METRIC_MUTATOR_CPU, METRIC_COMPILER_CPU, METRIC_COMPILER_SHARE,
                                           METRIC_COMPILATIONS, METRIC_DEOPTIMIZATIONS));
}

static Sheet *make_costs(const Study *study) {
    const MetricId *metrics =
        METRICS(METRIC_CPU, METRIC_WALL_LBO, METRIC_CPU_LBO, METRIC_FOOTPRINT, METRIC_SIDE_TABLES, METRIC_PEAK_RSS);
    g_autoptr(GPtrArray) parts = study_parts(study, true);
    if (parts->len == 1)
        return sheet_of_metrics(study, metrics);
    Sheet *sheet = sheet_of_rows(study);
    sheet_column(sheet, COLUMN_TEXT, "mutator", "Mutator", NULL);
    for (const MetricId *metric = metrics; *metric != METRIC_NONE; metric++)
        metric_column(sheet, study, *metric);
    FOR_EACH(const StudyPart, part, parts) {
        FOR_EACH(const Row, row, part->study.rows) {
            begin_row(sheet, study, row);
            sheet_text(sheet, row->mutator);
            for (const MetricId *metric = metrics; *metric != METRIC_NONE; metric++)
                sheet_estimate(sheet, row_estimate(row, *metric));
        }
    }
    return sheet;
}

static Sheet *make_latency(const Study *study) {
    static const char *const kinds[] = {"simple", "metered, 100 ms", "metered, full"};
    static const char *const ranks[] = {"p50", "p90", "p99", "p99.9", "p99.99", "max"};
    Sheet *sheet = sheet_of_rows(study);
    sheet_column(sheet, COLUMN_TEXT, "latency", "Latency", NULL);
    sheet_column(sheet, COLUMN_NUMBER, "requests", "n", NULL);
    for (size_t rank = 0; rank < G_N_ELEMENTS(ranks); rank++)
        sheet_column(sheet, COLUMN_MEAN, phrase("%s_ms", ranks[rank]), ranks[rank], study_time_unit(study, "ms"));
    FOR_EACH(const Row, row, study->rows) {
        bool serves = false;
        FOR_EACH(const Row, other, row->comparison->rows)
            serves |= row_mean(other, METRIC_REQUESTS).value > 0;
        for (size_t kind = 0; serves && kind < G_N_ELEMENTS(kinds); kind++) {
            begin_row(sheet, study, row);
            sheet_text(sheet, kinds[kind]);
            sheet_number(sheet, row_mean(row, METRIC_REQUESTS).value);
            for (size_t rank = 0; rank < G_N_ELEMENTS(ranks); rank++)
                sheet_estimate(sheet, row_estimate(row, METRIC_LATENCY_P50 + kind * G_N_ELEMENTS(ranks) + rank));
        }
    }
    return sheet;
}

static Sheet *make_failures(const Study *study) {
    Sheet *sheet = sheet_new();
    comparison_columns(sheet, true);
    sheet_column(sheet, COLUMN_TEXT, "failed", "Failed", NULL);
    sheet_column(sheet, COLUMN_TEXT, "cause", "Cause", NULL);
    sheet_column(sheet, COLUMN_TEXT, "path", "Its output and command", NULL);
    FOR_EACH(const Row, row, study->rows) {
        if (!row->failures)
            continue;
        comparison_fields(sheet, row->comparison, row->contender);
        sheet_text(sheet, phrase("%zu of %u", row->failures, row->samples->len));
        sheet_text(sheet, row->first_failed->failure);
        sheet_text(sheet, row->first_failed->path);
    }
    return sheet;
}

static Sheet *make_configurations(const Study *study) {
    Sheet *sheet = sheet_new();
    sheet_column(sheet, COLUMN_TEXT, "configuration", "Configuration", NULL);
    sheet_column(sheet, COLUMN_TEXT, "label", "In figures", NULL);
    sheet_column(sheet, COLUMN_TEXT, "collector", "Collector", NULL);
    sheet_column(sheet, COLUMN_TEXT, "vm", "VM", NULL);
    sheet_column(sheet, COLUMN_TEXT, "source", "Source", NULL);
    sheet_column(sheet, COLUMN_TEXT, "role", "Role", NULL);
    FOR_EACH(const Contender, contender, study->contenders) {
        sheet_text(sheet, contender->name);
        sheet_text(sheet, contender->label == contender->name ? NULL : contender->label);
        sheet_text(sheet, contender->collector);
        sheet_text(sheet, contender->vm);
        sheet_text(sheet, contender->own_name == contender->name ? NULL : contender->own_name);
        sheet_text(sheet, contender == study->baseline ? "baseline" : NULL);
    }
    return sheet;
}

static Sheet *make_metrics(const Study *study) {
    Sheet *sheet = sheet_new();
    sheet_column(sheet, COLUMN_TEXT, "name", "Name", NULL);
    sheet_column(sheet, COLUMN_TEXT, "unit", "Unit", NULL);
    sheet_column(sheet, COLUMN_TEXT, "meaning", "Meaning", NULL);
    for (MetricId id = 0; id < study->metrics.all->len; id++) {
        const Metric *metric = metric_at(&study->metrics, id);
        if (!study_measures(study, id))
            continue;
        sheet_text(sheet, metric->name);
        sheet_text(sheet, metric_unit(metric));
        sheet_text(sheet, phrase("%s: %s", metric->label, metric->meaning));
    }
    return sheet;
}

static Sheet *make_summary(const Study *study) {
    Sheet *sheet = sheet_of_rows(study);
    sheet_column(sheet, COLUMN_TEXT, "collector", "", NULL);
    sheet_column(sheet, COLUMN_TEXT, "vm", "", NULL);
    sheet_column(sheet, COLUMN_NUMBER, "invocations", "", NULL);
    sheet_column(sheet, COLUMN_NUMBER, "failed_invocations", "", NULL);
    for (MetricId id = 0; id < study->metrics.all->len; id++)
        metric_column(sheet, study, id);
    sheet_column(sheet, COLUMN_TEXT, "mutator", "", NULL);
    sheet_column(sheet, COLUMN_TEXT, "cause", "", NULL);
    FOR_EACH(const Row, row, study->rows) {
        begin_row(sheet, study, row);
        sheet_text(sheet, row->contender->collector);
        sheet_text(sheet, row->contender->vm);
        sheet_number(sheet, row->samples->len);
        sheet_number(sheet, row->failures);
        for (MetricId id = 0; id < study->metrics.all->len; id++)
            sheet_estimate(sheet, row_estimate(row, id));
        sheet_text(sheet, row->mutator);
        sheet_text(sheet, row->failures ? row->first_failed->failure : NULL);
    }
    return sheet;
}

static Sheet *make_runs(const Study *study) {
    Sheet *sheet = sheet_new();
    comparison_columns(sheet, true);
    clock_column(sheet, study);
    sheet_column(sheet, COLUMN_NUMBER, "invocation", "", NULL);
    for (MetricId id = 0; id < study->metrics.all->len; id++)
        if (!metric_is_pooled(id))
            sheet_column(sheet, COLUMN_NUMBER, metric_at(&study->metrics, id)->name, "", NULL);
    sheet_column(sheet, COLUMN_TEXT, "path", "", NULL);
    sheet_column(sheet, COLUMN_TEXT, "cause", "", NULL);
    FOR_EACH(const Row, row, study->rows) {
        FOR_EACH(const Sample, sample, row->samples) {
            comparison_fields(sheet, row->comparison, row->contender);
            clock_field(sheet, study, row);
            sheet_number(sheet, sample->invocation);
            for (MetricId id = 0; id < study->metrics.all->len; id++)
                if (!metric_is_pooled(id))
                    sheet_number(sheet, sample_value(sample, id));
            sheet_text(sheet, sample->path);
            sheet_text(sheet, sample->failure);
        }
    }
    return sheet;
}

const TableKind results_table = {"results", "Time and pauses",
                                 "Means over invocations, with 95% intervals. Percentiles are of all their pauses.",
                                 make_results};
const TableKind winners_table = {
    "winners", "Who wins where",
    "The lowest in each comparison. “Or” joins those that it is not significantly lower than.", make_winners};
const TableKind changes_table = {"changes", "What changed between the result folders",
                                 "Over every comparison that both completed: a geometric mean of ratios and a mean of "
                                 "differences, with 95% intervals. A ratio below 1 is an improvement.",
                                 make_changes};
const TableKind failures_table = {"failures", "Rows with failed runs", "Each with the first of its runs that failed.",
                                  make_failures};
const TableKind configurations_table = {"configurations", "Configurations", "What was compared.", make_configurations};
const TableKind metrics_table = {
    "metrics", "Metrics", "What was measured. Each is a column of summary.csv, and a name for --plot and --bars.",
    make_metrics};

const TableKind *const further_tables[] = {
    &workloads_table,
    &(TableKind){"pauses", "Pause percentiles",
                 "Nearest-rank percentiles, pooled over invocations. Below n = 100, p99 is the maximum.", make_pauses},
    &(TableKind){"work", "Collector work", "The absolute costs behind the ratios.", make_work},
    &(TableKind){"compiler", "Compiler work",
                 "What the compiler did while the runs were timed. Above " WARM_COMPILER_SHARE
                 " of the mutators' CPU time, a run was not yet warm.",
                 make_compiling},
    &(TableKind){"costs", "Overhead and memory",
                 "Overheads can be compared only among rows with one mutator. The heap includes copy reserves, and not "
                 "side tables.",
                 make_costs},
    &(TableKind){"latency", "Latency percentiles", "Means of each invocation's percentiles, with 95% intervals.",
                 make_latency},
    &(TableKind){"ratios", "Ratios to the baseline",
                 "With Welch's 95% intervals. Significance is the ratio's, if there is one.", make_ratios},
    &operations_table,
    &simulated_misses_table,
    &simulated_caches_table,
    &classes_table,
    &pretenuring_table,
    NULL,
};

static bool write_csv(const Sheet *sheet, const char *folder, const char *name, GError **error) {
    g_autofree char *csv = sheet_csv(sheet);
    return write_file(folder, phrase("%s.csv", name), csv, error);
}

static bool write_table(const Study *study, const TableKind *kind, const char *folder, GError **error) {
    g_autoptr(Sheet) sheet = kind->make(study);
    if (sheet_is_empty(sheet))
        return true;
    g_autofree char *latex = sheet_latex(sheet);
    return write_csv(sheet, folder, kind->name, error) &&
           write_file(folder, phrase("%s.tex", kind->name), latex, error);
}

bool tables_write(const Study *study, const char *folder, GError **error) {
    g_autofree char *tables = g_build_filename(folder, "tables", NULL);
    g_autoptr(Sheet) summary = make_summary(study), runs = make_runs(study);
    bool ok = make_folder(tables, error) && write_csv(summary, folder, "summary", error) &&
              write_csv(runs, tables, "runs", error);
    const TableKind *const leading[] = {&results_table,  &winners_table,        &changes_table,
                                        &failures_table, &configurations_table, &metrics_table};
    for (size_t i = 0; ok && i < G_N_ELEMENTS(leading); i++)
        ok = write_table(study, leading[i], tables, error);
    for (const TableKind *const *kind = further_tables; ok && *kind; kind++)
        ok = write_table(study, *kind, tables, error);
    return ok;
}
