/* page.c: see page.h. */
#include "lab/report/page.h"

#include "lab/base/files.h"
#include "lab/report/chart/script.h"
#include "lab/report/tables.h"
#include "lab/study/verdict.h"

/* Past its share of the page, a section only links to its figures: a browser is slow with more. */
enum { FIGURES_SHOWN_AT_FIRST = 6, MOST_BYTES_IN_A_SECTION = 4 * MIB };

/* Every argument is escaped, so a user's text stays text. */
#define PUT(page, ...) put_owned(page, g_markup_printf_escaped(__VA_ARGS__))

static void put_owned(GString *page, char *html) {
    g_string_append(page, html);
    g_free(html);
}

static const char *count_of(size_t count, const char *noun) {
    return phrase("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void put_header(GString *page, const Study *study) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH(const Contender, contender, study->contenders)
        phrases_add(names, contender->label);
    const char *title = names->len > 4 ? count_of(names->len, "configuration") : phrase_list(names, 4);
    size_t runs = 0;
    FOR_EACH(const Row, row, study->rows)
        runs += row->samples->len;
    PUT(page,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>%s: Midden report</title>\n",
        title);
    g_string_append_printf(page, "<style>\n%s</style>\n", page_style);
    const char *workloads = phrase_list(study->workloads, 12);
    PUT(page, "<header>\n<h1>%s</h1>\n<p>%s%s%s%s</p>\n", title, count_of(runs, "run"), *workloads ? " of " : "",
        workloads, study_clock(study) ? phrase(", in %s time", study_clock(study)) : "");
    g_string_append(
        page, "<nav><a href=\"#result\">Result</a> <a href=\"#figures\">Figures</a> <a href=\"#tables\">Tables</a> "
              "<a href=\"#failures\">Failures</a> <a href=\"#method\">Method</a></nav>\n</header>\n<main>\n");
}

static void put_sheet(GString *page, const Sheet *sheet) {
    g_string_append(page, "<div class=\"scroll\">");
    put_owned(page, sheet_html(sheet));
    g_string_append(page, "</div>\n");
}

static void put_table(GString *page, const Study *study, const TableKind *kind) {
    g_autoptr(Sheet) sheet = kind->make(study);
    if (sheet_is_empty(sheet))
        return;
    PUT(page,
        "<h3>%s</h3>\n<p class=\"caption\">%s <a href=\"tables/%s.csv\">CSV</a> · <a "
        "href=\"tables/%s.tex\">LaTeX</a></p>\n",
        kind->title, kind->caption, kind->name, kind->name);
    put_sheet(page, sheet);
}

static void put_standings(GString *page, const Verdict *verdict, const Metric *metric) {
    double best = verdict_place(verdict, 0)->score, worst = verdict_place(verdict, verdict->standings->len - 1)->score;
    g_string_append(page, "<div class=\"ranks\">\n");
    for (guint place = 0; place < verdict->standings->len; place++) {
        const Standing *standing = verdict_place(verdict, place);
        double ratio = standing->score / best;
        const char *score = verdict->comparisons > 1 && best > 0
                                ? phrase("%s×", ratio < 10 ? phrase("%.2f", ratio) : phrase_number(ratio))
                                : phrase("%s %s", phrase_number(standing->score), metric_unit(metric));
        PUT(page, "<span title=\"%s\">%s</span><i style=\"width: %.1f%%; background: %s\"></i><b>%s</b>\n",
            standing->contender->name, standing->contender->label, worst > 0 ? 100 * standing->score / worst : 0,
            look_colour((Look){.number = standing->contender->index}), score);
    }
    g_string_append(page, "</div>\n");
}

static void put_verdict(GString *page, const Study *study, MetricId id) {
    g_auto(Verdict) verdict = verdict_reach(study, study->comparisons, id);
    if (verdict.standings->len < 2)
        return;
    const Metric *metric = metric_at(&study->metrics, id);
    Significance significance = verdict.significance;
    PUT(page,
        "<div class=\"card\">\n<span class=\"badge%s\">%s</span><h3>%s</h3>\n<div "
        "class=\"winner\">%s</div>\n<p>%s</p>\n",
        significance == SIGNIFICANT ? " significant" : "", significance_name(significance), metric_title(metric),
        verdict_winner(&verdict), verdict_sentence(&verdict, metric));
    put_standings(page, &verdict, metric);
    const char *basis = verdict.comparisons > 1 ? phrase("Over %s.", count_of(verdict.comparisons, "comparison")) : "";
    PUT(page, "<small>%s</small>\n</div>\n", phrase_join(basis, " ", verdict.left_out ?: ""));
}

static void put_result(GString *page, const Study *study) {
    g_string_append(page, "<h2 id=\"result\">Result</h2>\n<div class=\"grid\">\n");
    for (const MetricId *id = headline_metrics; *id != METRIC_NONE; id++)
        put_verdict(page, study, *id);
    g_string_append(page, "</div>\n");
    size_t failures = 0;
    FOR_EACH(const Row, row, study->rows)
        failures += row->failures;
    if (failures)
        PUT(page,
            "<p class=\"notice failed\"><a href=\"#failures\">%s failed.</a> A row with any failed run has no "
            "numbers.</p>\n",
            count_of(failures, "run"));
    if (study->caveats->len) {
        g_string_append(page, "<div class=\"notice\"><ul>\n");
        FOR_EACH(const Caveat, caveat, study->caveats)
            PUT(page, "<li>%s</li>\n", caveat_sentence(study, caveat));
        g_string_append(page, "</ul></div>\n");
    }
    put_table(page, study, &changes_table);
    put_table(page, study, &results_table);
    if (study->comparisons->len > 1)
        put_table(page, study, &winners_table);
}

/* As an image, an SVG can run nothing, and its ids cannot clash with another's. */
static bool put_figure(GString *page, const Gallery *gallery, const char *name, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/%s.svg", gallery->folder, name), *svg = NULL;
    gsize length;
    if (!g_file_get_contents(path, &svg, &length, error))
        return false;
    PUT(page, "<figure><img alt=\"%s\" src=\"data:image/svg+xml;base64,", name);
    put_owned(page, g_base64_encode((const guchar *)svg, length));
    PUT(page, "\">\n<figcaption>%s", name);
    static const char *const links[][2] = {
        {"pdf", "PDF"}, {"svg", "SVG"}, {"png", "PNG"}, {"dat", "data"}, {"gp", "script"}};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        PUT(page, " <a href=\"figures/%s.%s\">%s</a>", name, links[i][0], links[i][1]);
    g_string_append(page, "</figcaption></figure>\n");
    return true;
}

static bool put_section(GString *page, const Gallery *gallery, const Section *section, GError **error) {
    guint count = section->figures->len;
    PUT(page, "<section style=\"--figures: %u\">\n<h3>%s</h3>\n<p class=\"caption\">%s</p>\n<div class=\"grid\">\n",
        count, section->title, section->caption);
    gsize start = page->len;
    for (guint i = 0; i < count; i++) {
        const char *name = section->figures->pdata[i];
        if (i == FIGURES_SHOWN_AT_FIRST)
            PUT(page, "</div>\n<details><summary>%u more</summary>\n<div class=\"grid\">\n", count - i);
        if (i >= FIGURES_SHOWN_AT_FIRST && page->len - start > MOST_BYTES_IN_A_SECTION)
            PUT(page, "<a href=\"figures/%s.svg\">%s</a>\n", name, name);
        else if (!put_figure(page, gallery, name, error))
            return false;
    }
    g_string_append(page, count > FIGURES_SHOWN_AT_FIRST ? "</div></details></section>\n" : "</div></section>\n");
    return true;
}

static bool put_figures(GString *page, const Gallery *gallery, GError **error) {
    g_string_append(page, "<h2 id=\"figures\">Figures</h2>\n<div class=\"sections\">\n");
    g_autoptr(GString) absent = g_string_new(NULL);
    for (guint i = 0; i < gallery->sections->len; i++) {
        const Section *section = &g_array_index(gallery->sections, Section, i);
        if (section->figures->len == 0 && section->absence)
            PUT(absent, "<li>%s: %s.</li>\n", section->title, section->absence);
        if (section->figures->len > 0 && !put_section(page, gallery, section, error))
            return false;
    }
    g_string_append(page, "</div>\n");
    if (absent->len)
        g_string_append_printf(page, "<h3>Not drawn</h3>\n<ul class=\"caption\">\n%s</ul>\n", absent->str);
    return true;
}

static void put_failures(GString *page, const Study *study) {
    g_string_append(page, "<h2 id=\"failures\">Failures</h2>\n");
    g_autoptr(Sheet) sheet = failures_table.make(study);
    if (sheet_is_empty(sheet))
        g_string_append(page, "<p>No run failed.</p>\n");
    put_table(page, study, &failures_table);
}

static void put_file(GString *page, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = read_file(folder, name);
    if (text)
        PUT(page, "<h3>%s</h3>\n<pre>%s</pre>\n", phrase("%s", path), phrase("%s", text));
}

static const char *const definitions[][2] = {
    {"Samples", "An invocation is a fresh process, and gives one sample. If the workload marks its iterations, time, "
                "pauses, work and counters are those of the last; otherwise they are the whole run's."},
    {"Intervals",
     "A mean has Student's 95% t interval, and a ratio has Welch's interval of its logarithm. A difference "
     "is significant if its interval leaves out no change. Intervals are not widened for the number of "
     "comparisons, so about one in twenty that are not real will look significant."},
    {"Ranking",
     "Configurations are ranked by their geometric mean over the comparisons, each a workload at one heap, that "
     "all of them completed; by the arithmetic mean, if any measured 0. Its interval is the noise of these "
     "measurements, and says nothing of other workloads."},
    {"Busy machines",
     "A verdict on a time is withheld unless it holds with the slower side given back the time that its "
     "runs lost to other work: their waits for a processor while others ran, and steal time."},
    {"Pauses", "A pause is a stop of all mutators in which the collector worked; other stops are counted apart. It "
               "runs from the request to stop until the mutators are released, so it includes the time to "
               "safepoint. A HotSpot log has that part only with -Xlog:safepoint. A stall holds up one thread, and is "
               "not counted in time paused."},
    {"Overhead", "Each VM, and each mode of a VM, has its own baselines. That of wall LBO leaves out pauses. That of "
                 "CPU LBO leaves out the CPU used in pauses and, where it was measured, by concurrent collector "
                 "threads. The compiler's CPU time, where it was measured, is on neither side of that ratio."},
    {"Warm-up", "A run was still compiling if, while it was timed, its compiler used over " WARM_COMPILER_SHARE
                " as much CPU time as its mutators."},
    {"Mutators",
     "A slow mutator, such as an interpreter or code that is not yet compiled, makes collection and barriers look "
     "cheap, and flatters concurrent collectors. Read the absolute times and the work done beside any ratio."},
};

static void put_method(GString *page, const Study *study) {
    g_string_append(page, "<h2 id=\"method\">Method</h2>\n<dl>\n");
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++)
        PUT(page, "<dt>%s</dt><dd>%s</dd>\n", definitions[i][0], definitions[i][1]);
    if (study_clock(study))
        PUT(page, "<dt>Virtual time</dt><dd>%s</dd>\n",
            "A deterministic run's clock advances with the work done. Its invocations differ only in their seeds, so "
            "an interval says how much the schedule matters. Of the host's figures only process_s is given.");
    g_string_append(page, "</dl>\n");
    put_table(page, study, &configurations_table);
    FOR_EACH(const char, folder, study->folders) {
        put_file(page, folder, "experiment.ini");
        put_file(page, folder, "environment.ini");
    }
    put_table(page, study, &metrics_table);
    g_string_append(page, "<p class=\"caption\"><br>Reported by midden-lab " PACKAGE_VERSION ".</p>\n");
}

bool page_write(const Study *study, const Gallery *gallery, const char *folder, GError **error) {
    g_autoptr(GString) page = g_string_new(NULL);
    put_header(page, study);
    put_result(page, study);
    if (!put_figures(page, gallery, error))
        return false;
    g_string_append(page,
                    "<h2 id=\"tables\">Tables</h2>\n<p class=\"caption\"><a href=\"summary.csv\">summary.csv</a> has "
                    "every metric, and <a href=\"tables/runs.csv\">runs.csv</a> every invocation. A dash is a "
                    "value that is not known; it is not 0.</p>\n");
    for (const TableKind *const *kind = further_tables; *kind; kind++)
        put_table(page, study, *kind);
    put_failures(page, study);
    put_method(page, study);
    g_string_append(page, "</main>\n</html>\n");
    return write_file(folder, "report.html", page->str, error);
}
