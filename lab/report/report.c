/* report.c: see report.h. */
#include "lab/report/report.h"

#include "lab/report/figures/any_metric.h"
#include "lab/report/load.h"
#include "lab/report/page.h"
#include "lab/report/publish.h"
#include "lab/report/tables.h"
#include "lab/study/mutators.h"
#include "lab/study/verdict.h"

#include <stdio.h>

bool report_check_tools(GError **error) { return gallery_check_gnuplot(error); }

static bool parse_measured(const Study *study, const char *text, MetricId *id, GError **error) {
    return metrics_parse(&study->metrics, text, id, error) &&
           (study_measures(study, *id) || fail(error, "no successful run measured %s; --list-metrics shows what was",
                                               metric_at(&study->metrics, *id)->name));
}

/* A metric's name may hold a colon, as perf::CYCLES does, so the two are split wherever that makes sense of the first.
 */
static bool parse_plot(const Study *study, const char *text, MetricId *y, MetricId *x, GError **error) {
    const char *colon = strchr(text, ':');
    if (!colon)
        return fail(error, "--plot takes two metrics, Y:X, as in time_s:footprint_mib; '%s' is one", text);
    for (const char *later = colon; later; later = strchr(later + 1, ':'))
        if (metrics_parse(&study->metrics, phrase("%.*s", (int)(later - text), text), y, NULL))
            colon = later;
    return parse_measured(study, phrase("%.*s", (int)(colon - text), text), y, error) &&
           parse_measured(study, colon + 1, x, error);
}

static void draw_plot(const Study *study, Gallery *gallery, MetricId y, MetricId x) {
    const char *name = phrase("%s-vs-%s", metric_at(&study->metrics, y)->name, metric_at(&study->metrics, x)->name);
    g_autoptr(GPtrArray) parts = study_parts(study, metric_is_overhead(y) || metric_is_overhead(x));
    FOR_EACH(const StudyPart, part, parts)
        draw_metric_against(&part->study, gallery, figure_name(name, part->name), y, x);
}

static void draw_bars(const Study *study, Gallery *gallery, MetricId id) {
    const char *name = figure_name("bars", metric_at(&study->metrics, id)->name);
    g_autoptr(GPtrArray) parts = study_parts(study, metric_is_overhead(id));
    FOR_EACH(const StudyPart, part, parts)
        draw_metric_bars(&part->study, gallery, figure_name(name, part->name), id, BARS_TO_BASELINE);
}

static bool draw_requested(const Study *study, const ReportRequest *request, Gallery *gallery, GError **error) {
    gallery_open_section(gallery, "As asked for", "Means, with 95% intervals.", NULL);
    for (char *const *plot = request->plots; plot && *plot; plot++) {
        MetricId y = METRIC_NONE, x = METRIC_NONE;
        guint before = g_hash_table_size(gallery->names);
        if (!parse_plot(study, *plot, &y, &x, error))
            return false;
        draw_plot(study, gallery, y, x);
        if (g_hash_table_size(gallery->names) == before)
            return fail(error, "no successful run measured both of %s", *plot);
    }
    for (char *const *bars = request->bars; bars && *bars; bars++) {
        MetricId id;
        guint before = g_hash_table_size(gallery->names);
        if (!parse_measured(study, *bars, &id, error))
            return false;
        draw_bars(study, gallery, id);
        if (g_hash_table_size(gallery->names) == before)
            return fail(error, "%s is 0 in every run, so it has no bars", *bars);
    }
    return true;
}

static void say(const char *text) { puts(phrase_printable(text)); }

static void print_table(const Study *study, const TableKind *kind) {
    g_autoptr(Sheet) sheet = kind->make(study);
    if (sheet_is_empty(sheet))
        return;
    putchar('\n');
    sheet_print(sheet);
}

static void print_findings(const Study *study) {
    print_table(study, &results_table);
    if (((const Row *)study->rows->pdata[0])->samples->len > 1)
        say(results_table.caption);
    print_table(study, &changes_table);
    if (study->contenders->len > 1)
        putchar('\n');
    const char *left_out = NULL; /* said once, for the metrics that share it */
    for (const MetricId *id = headline_metrics; *id != METRIC_NONE; id++) {
        g_auto(Verdict) verdict = verdict_reach(study, study->comparisons, *id);
        const Metric *metric = metric_at(&study->metrics, *id);
        if (verdict.standings->len >= 2)
            say(phrase("%s: %s", metric_title(metric), verdict_sentence(&verdict, metric)));
        if (verdict.left_out && verdict.left_out != left_out)
            say(phrase("  %s", verdict.left_out));
        left_out = verdict.left_out ?: left_out;
    }
    FOR_EACH(const Caveat, caveat, study->caveats)
        say(phrase("Note: %s", caveat_sentence(study, caveat)));
    FOR_EACH(const Row, row, study->rows)
        if (row->failures)
            say(phrase("%s, %s failed %zu of %u: %s", row->comparison->title, row->contender->name, row->failures,
                       row->samples->len, row->first_failed->failure));
}

static void print_path(const char *label, const char *out, const char *name, const char *remark) {
    g_autofree char *path = g_build_filename(out, name, NULL);
    say(phrase("%-14s%s%s", label, path, remark));
}

static void print_paths(const Gallery *gallery, const char *out, const GPtrArray *kept) {
    putchar('\n');
    FOR_EACH(const char, path, kept)
        say(phrase("Kept your edited file as %s", path));
    print_path("Report:", out, "report.html", "");
    print_path("Summary:", out, "summary.csv", "");
    for (guint i = 0; i < gallery->sections->len; i++) {
        const Section *section = &g_array_index(gallery->sections, Section, i);
        guint count = section->figures->len;
        if (i == 0)
            FOR_EACH(const char, name, section->figures)
                print_path("Your figure:", out, phrase("figures/%s.png", name), "");
        else if (section->title == pauses_figure.title && count == 0)
            say(phrase("No pause figure: %s.", section->absence));
        else if (section->title == pauses_figure.title)
            print_path("Pause figure:", out, phrase("figures/%s.png", (const char *)section->figures->pdata[0]),
                       phrase(" (one of %u figures, each also as .pdf and .svg)", g_hash_table_size(gallery->names)));
    }
}

static bool write_from_draft(const Study *study, const ReportRequest *request, const Draft *draft, GError **error) {
    g_autofree char *figures = g_build_filename(draft->path, "figures", NULL);
    g_autoptr(Gallery) gallery = gallery_new(figures);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    if (!draw_requested(study, request, gallery, error))
        return false;
    print_findings(study);
    fflush(stdout);
    figures_draw(study, gallery);
    if (!tables_write(study, draft->path, error) || !gallery_draw(gallery, error) ||
        !page_write(study, gallery, draft->path, error) || !draft_publish(draft, kept, error))
        return false;
    print_paths(gallery, request->out, kept);
    return true;
}

bool report_write(const ReportRequest *request, GError **error) {
    if (!report_check_tools(error))
        return false;
    g_autoptr(Study) study = study_load(request->inputs, request->chosen, request->baseline, error);
    g_auto(Draft) draft = {0};
    return study && draft_begin(&draft, request->out, error) && write_from_draft(study, request, &draft, error) &&
           (study->damaged_runs == 0 ||
            fail(error,
                 "damaged runs are reported as failed (%zu): `midden-lab run FOLDER/experiment.ini` makes them again",
                 study->damaged_runs));
}

bool report_list_metrics(const ReportRequest *request, GError **error) {
    g_autoptr(Study) study = study_load(request->inputs, request->chosen, NULL, error);
    if (!study)
        return false;
    g_autoptr(Sheet) sheet = metrics_table.make(study);
    sheet_print(sheet);
    return true;
}
