/* verdict.c: see verdict.h. */
#include "lab/study/verdict.h"

#include "lab/base/scratch.h"
#include "lab/study/disturbance.h"

const MetricId headline_metrics[] = {METRIC_TIME,        METRIC_CPU,      METRIC_PAUSED, METRIC_LONGEST_PAUSE,
                                     METRIC_METERED_P99, METRIC_PEAK_RSS, METRIC_NONE};

static bool is_of_pauses(MetricId metric) { return metric == METRIC_PAUSED || metric == METRIC_LONGEST_PAUSE; }

/* A part of a run would win on every total, and a log that stops at its last event would win on time. A harness that
 * leaves most of the work to its children would win on pauses. */
static Mean mean_in(const Comparison *comparison, const Contender *contender, MetricId metric) {
    const Row *row = comparison_row(comparison, contender);
    bool misleads = row && (!row_is_whole(row) || (row->open_ended && metric == METRIC_TIME) ||
                            (is_of_pauses(metric) && row_has_children(row, 0.5)));
    return misleads ? mean_plain(NAN) : row_mean(row, metric);
}

static bool has_value(const Comparison *comparison, const Contender *contender, MetricId metric) {
    return !isnan(mean_in(comparison, contender, metric).value);
}

static Contrast contrast_means(const Mean *ones, const Mean *others, size_t count) {
    Contrast contrast = {estimate_geomean_of_ratios(ones, others, count),
                         estimate_difference(mean_of_means(ones, count), mean_of_means(others, count)), UNTESTED};
    bool relative = !isnan(contrast.ratio.value);
    Estimate decisive = relative ? contrast.ratio : contrast.difference;
    if (!isnan(decisive.low))
        contrast.significance = estimate_excludes(decisive, relative ? 1 : 0) ? SIGNIFICANT : NOT_SIGNIFICANT;
    return contrast;
}

static bool first_is_higher(Contrast contrast) {
    return isnan(contrast.ratio.value) ? contrast.difference.value > 0 : contrast.ratio.value > 1;
}

/* A difference stands if it is still significant when the higher side is given back the time that it lost. */
Contrast contrast_of(const Study *study, const GPtrArray *comparisons, const Contender *one, const Contender *other,
                     MetricId metric) {
    SCRATCH(Mean, ones, comparisons->len);
    SCRATCH(Mean, others, comparisons->len);
    SCRATCH(const Comparison *, shared, comparisons->len);
    size_t count = 0;
    FOR_EACH(const Comparison, comparison, comparisons) {
        shared[count] = comparison;
        ones[count] = mean_in(comparison, one, metric);
        others[count] = mean_in(comparison, other, metric);
        count += !isnan(ones[count].value + others[count].value) &&
                 rows_comparable(comparison_row(comparison, one), comparison_row(comparison, other),
                                 metric_at(&study->metrics, metric));
    }
    Contrast contrast = contrast_means(ones, others, count);
    if (contrast.significance != SIGNIFICANT)
        return contrast;
    bool one_is_higher = first_is_higher(contrast);
    for (size_t i = 0; i < count; i++)
        (one_is_higher ? ones : others)[i].value -=
            row_excess(comparison_row(shared[i], one_is_higher ? one : other), &study->metrics, metric);
    Contrast undisturbed = contrast_means(ones, others, count);
    if (undisturbed.significance != SIGNIFICANT || first_is_higher(undisturbed) != one_is_higher)
        contrast.significance = WITHHELD;
    return contrast;
}

/* To a tenth of a percent, and never rounded to all of it. */
static double percent_change(double ratio) { return fmax(-99.9, round((ratio - 1) * 1000) / 10); }

/* Requires: the contrast is of the lower against the higher. */
static const char *contrast_size(Contrast contrast, const Metric *metric) {
    if (isnan(contrast.ratio.value))
        return phrase("%s %s lower", phrase_number(-contrast.difference.value), metric_unit(metric));
    double percent = -percent_change(contrast.ratio.value);
    return percent > 0 ? phrase("%g%% lower", percent) : "under 0.1% lower";
}

static const char *contrast_interval(Contrast contrast, const Metric *metric) {
    if (isnan(contrast.ratio.value))
        return phrase("%s to %s %s", phrase_number(contrast.difference.low), phrase_number(contrast.difference.high),
                      metric_unit(metric));
    return phrase("%+g%% to %+g%%", percent_change(contrast.ratio.low), percent_change(contrast.ratio.high));
}

const char *significance_name(Significance significance) {
    return (const char *[]){"not tested", "not significant", "significant", "withheld"}[significance];
}

static size_t count_values(const GPtrArray *comparisons, const Contender *contender, MetricId metric) {
    size_t count = 0;
    FOR_EACH(const Comparison, comparison, comparisons)
        count += has_value(comparison, contender, metric);
    return count;
}

/* The comparisons in which at least `quorum` of `contenders` have a value. */
static GPtrArray *contested(const GPtrArray *comparisons, const GPtrArray *contenders, size_t quorum, MetricId metric) {
    GPtrArray *found = g_ptr_array_new();
    FOR_EACH(Comparison, comparison, comparisons) {
        size_t count = 0;
        FOR_EACH(const Contender, contender, contenders)
            count += has_value(comparison, contender, metric);
        if (count >= quorum)
            g_ptr_array_add(found, comparison);
    }
    return found;
}

/* Returns the comparisons that those who remain in `contenders` have in common. */
static GPtrArray *narrow_field(const GPtrArray *measured, GPtrArray *contenders, MetricId metric) {
    for (;;) {
        GPtrArray *common = contested(measured, contenders, contenders->len, metric);
        if (2 * common->len >= measured->len || (common->len > 0 && contenders->len == 2) || contenders->len < 2)
            return common;
        g_ptr_array_unref(common);
        guint weakest = 0;
        for (guint i = 1; i < contenders->len; i++)
            if (count_values(measured, contenders->pdata[i], metric) <=
                count_values(measured, contenders->pdata[weakest], metric))
                weakest = i;
        g_ptr_array_remove_index(contenders, weakest);
    }
}

static const char *name_left_out(const Study *study, GPtrArray *ranked, const GPtrArray *measured, GPtrArray *common) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH(const Contender, contender, study->contenders)
        if (!g_ptr_array_find(ranked, contender, NULL))
            g_ptr_array_add(names, (char *)contender->name);
    FOR_EACH(const Comparison, comparison, measured)
        if (!g_ptr_array_find(common, comparison, NULL))
            g_ptr_array_add(names, (char *)phrase("“%s”", comparison->title));
    return names->len ? phrase("Left out for lack of values: %s.", phrase_list(names, 8)) : NULL;
}

static gint compare_scores(gconstpointer a, gconstpointer b) {
    const Standing *left = a, *right = b;
    return COMPARE(left->score, right->score);
}

static void rank(const Study *study, GArray *standings, const GPtrArray *contenders, const GPtrArray *common,
                 MetricId metric) {
    bool relative = true;
    FOR_EACH(const Contender, contender, contenders)
        FOR_EACH(const Comparison, comparison, common)
            relative &= mean_in(comparison, contender, metric).value > 0;
    FOR_EACH(const Contender, contender, contenders) {
        double sum = 0;
        FOR_EACH(const Comparison, comparison, common) {
            double value = mean_in(comparison, contender, metric).value;
            sum += relative ? log(value) : value;
        }
        g_array_append_vals(standings, &(Standing){contender, relative ? exp(sum / common->len) : sum / common->len},
                            1);
    }
    g_array_sort(standings, compare_scores);
    Standing *all = (Standing *)standings->data;
    for (guint i = 0; i < standings->len; i++)
        all[i].to_first = contrast_of(study, common, all[i].contender, all[0].contender, metric);
}

static size_t count_beaten(const Verdict *verdict) {
    size_t beaten = 0;
    for (guint place = 1; place < verdict->standings->len; place++)
        beaten += verdict_place(verdict, place)->to_first.significance == SIGNIFICANT;
    return beaten;
}

static double hidden_stall(const GPtrArray *comparisons, const Contender *contender, MetricId metric) {
    double longest = NAN;
    FOR_EACH(const Comparison, comparison, comparisons) {
        const Row *row = comparison_row(comparison, contender);
        if (is_of_pauses(metric) && row->stalls.max > 2 * fmax(0, row->pauses.max))
            longest = fmax(longest, row->stalls.max);
    }
    return longest;
}

Verdict verdict_reach(const Study *study, const GPtrArray *comparisons, MetricId metric) {
    Verdict verdict = {.standings = g_array_new(false, false, sizeof(Standing))};
    if (study->clocks == CLOCKS_MIXED && metric_at(&study->metrics, metric)->clock)
        return verdict;
    g_autoptr(GPtrArray) contenders = g_ptr_array_new();
    g_ptr_array_extend(contenders, study->contenders, NULL, NULL);
    g_autoptr(GPtrArray) measured = contested(comparisons, contenders, 1, metric);
    g_autoptr(GPtrArray) common = narrow_field(measured, contenders, metric);
    if (common->len == 0 || contenders->len < 2)
        return verdict;
    rank(study, verdict.standings, contenders, common, metric);
    verdict.lead = contrast_of(study, common, verdict_place(&verdict, 0)->contender,
                               verdict_place(&verdict, 1)->contender, metric);
    verdict.significance = verdict.lead.significance;
    for (guint place = 2; place < contenders->len && verdict.significance == SIGNIFICANT; place++) {
        Significance further = verdict_place(&verdict, place)->to_first.significance;
        verdict.significance = further == UNTESTED ? NOT_SIGNIFICANT : further;
    }
    verdict.comparisons = common->len;
    verdict.hidden_stall = hidden_stall(common, verdict_place(&verdict, 0)->contender, metric);
    verdict.left_out = name_left_out(study, contenders, measured, common);
    return verdict;
}

static bool is_tie(const Verdict *verdict) {
    return verdict_place(verdict, 0)->score == verdict_place(verdict, 1)->score;
}

const char *verdict_winner(const Verdict *verdict) {
    return is_tie(verdict)                            ? "A tie"
           : verdict->significance == WITHHELD        ? "No verdict"
           : verdict->significance == NOT_SIGNIFICANT ? "No clear winner"
                                                      : verdict_place(verdict, 0)->contender->name;
}

const char *verdict_leaders(const Verdict *verdict) {
    if (verdict->significance == UNTESTED)
        return phrase("%s (untested)", verdict_winner(verdict));
    const char *level = "";
    for (guint place = 1, unbeaten = 0; place < verdict->standings->len; place++) {
        const Standing *standing = verdict_place(verdict, place);
        if (standing->to_first.significance != SIGNIFICANT)
            level = ++unbeaten == 1 ? standing->contender->name : phrase("%u others", unbeaten);
    }
    return phrase_join(verdict_place(verdict, 0)->contender->name, " or ", level);
}

static const char *lead_sentence(const Verdict *verdict, const Metric *metric) {
    const char *first = verdict_place(verdict, 0)->contender->name,
               *second = verdict_place(verdict, 1)->contender->name;
    guint others = verdict->standings->len - 1;
    if (verdict->lead.significance == WITHHELD)
        return phrase(
            "no verdict. The time that %s lost to other work on the machine could explain why %s measured less.",
            second, first);
    const char *lead = is_tie(verdict) ? phrase("%s and %s measured the same", first, second)
                                       : phrase("%s is %s than %s%s", first, contrast_size(verdict->lead, metric),
                                                second, others > 1 ? ", the next best" : "");
    if (verdict->lead.significance == UNTESTED)
        return phrase("%s; one invocation cannot show whether that is significant.", lead);
    const char *sentence = phrase("%s: %s (95%% interval %s).", lead, significance_name(verdict->lead.significance),
                                  contrast_interval(verdict->lead, metric));
    size_t beaten = count_beaten(verdict);
    return beaten > 0 && beaten < others
               ? phrase("%s It is significantly lower than %zu of the other %u.", sentence, beaten, others)
               : sentence;
}

const char *verdict_sentence(const Verdict *verdict, const Metric *metric) {
    if (isnan(verdict->hidden_stall))
        return lead_sentence(verdict, metric);
    return phrase("%s But it stalled a thread for %s %s.", lead_sentence(verdict, metric),
                  phrase_number(verdict->hidden_stall), metric_unit(metric));
}

void verdict_clear(Verdict *verdict) { g_array_unref(verdict->standings); }
