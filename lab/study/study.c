/* study.c: see study.h. */
#include "lab/study/study.h"

#include "lab/base/scratch.h"
#include "lab/study/character.h"

static void row_free(gpointer data) {
    Row *row = data;
    FOR_EACH(Sample, sample, row->samples) {
        g_array_unref(sample->values);
        g_datalist_clear(&sample->kept);
        g_free(sample);
    }
    g_ptr_array_unref(row->samples);
    distribution_clear(&row->pauses);
    distribution_clear(&row->stalls);
    g_free(row);
}

static void comparison_free(gpointer comparison) {
    g_ptr_array_unref(((Comparison *)comparison)->rows);
    g_free(comparison);
}

static void caveat_free(gpointer caveat) {
    g_ptr_array_unref(((Caveat *)caveat)->subjects);
    g_free(caveat);
}

Study *study_new(void) {
    Study *study = g_new(Study, 1);
    *study = (Study){.metrics = metrics_begin(),
                     .folders = g_ptr_array_new(),
                     .workloads = g_ptr_array_new(),
                     .contenders = g_ptr_array_new_with_free_func(g_free),
                     .conditions = g_ptr_array_new_with_free_func(g_free),
                     .comparisons = g_ptr_array_new_with_free_func(comparison_free),
                     .rows = g_ptr_array_new_with_free_func(row_free),
                     .caveats = g_ptr_array_new_with_free_func(caveat_free),
                     .characters = g_array_new(false, false, sizeof(Character))};
    return study;
}

Contender *study_add_contender(Study *study, const char *name) {
    Contender *contender = g_new(Contender, 1);
    *contender = (Contender){.index = study->contenders->len, .name = name, .own_name = name};
    g_ptr_array_add(study->contenders, contender);
    return contender;
}

Comparison *study_add_comparison(Study *study, const char *workload, const Condition *condition,
                                 const char *heap_name) {
    const char *title = phrase_join(workload, ", ", *heap_name ? phrase("%s heap", heap_name) : "");
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){workload, condition, heap_name,
                               phrase_join(title, ", ", condition_sweep_name(condition)), g_ptr_array_new()};
    g_ptr_array_add(study->comparisons, comparison);
    return comparison;
}

/* Makes `array` hold just `kept`, which are some of its elements, in their order. It frees the rest. */
static void keep_only(GPtrArray *array, const GPtrArray *kept) {
    guint index;
    FOR_EACH(void, element, kept)
        if (g_ptr_array_find(array, element, &index))
            g_ptr_array_steal_index(array, index);
    g_ptr_array_set_size(array, 0);
    g_ptr_array_extend(array, (GPtrArray *)kept, NULL, NULL);
}

static void narrow_rows(Study *study, const GPtrArray *chosen) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new(), comparisons = g_ptr_array_new();
    FOR_EACH(Comparison, comparison, study->comparisons) {
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        FOR_EACH(const Contender, contender, chosen)
            if (comparison_row(comparison, contender))
                g_ptr_array_add(own, (Row *)comparison_row(comparison, contender));
        keep_only(comparison->rows, own);
        g_ptr_array_extend(rows, own, NULL, NULL);
        if (own->len > 0)
            g_ptr_array_add(comparisons, comparison);
    }
    keep_only(study->rows, rows);
    keep_only(study->comparisons, comparisons);
}

/* Drops those of the study's workloads, or of its conditions, that no comparison has. */
static void drop_uncompared(const Study *study, GPtrArray *array) {
    for (guint i = array->len; i-- > 0;) {
        bool compared = false;
        FOR_EACH(const Comparison, comparison, study->comparisons)
            compared |= comparison->workload == array->pdata[i] || comparison->condition == array->pdata[i];
        if (!compared)
            g_ptr_array_remove_index(array, i);
    }
}

static void narrow_caveats(Study *study, const GPtrArray *chosen) {
    for (guint i = study->caveats->len; i-- > 0;) {
        GPtrArray *subjects = ((Caveat *)study->caveats->pdata[i])->subjects;
        g_autoptr(GPtrArray) remaining = g_ptr_array_new();
        FOR_EACH(Contender, contender, chosen)
            if (g_ptr_array_find(subjects, contender, NULL))
                g_ptr_array_add(remaining, contender);
        if (subjects->len > 0 && remaining->len == 0)
            g_ptr_array_remove_index(study->caveats, i);
        else
            keep_only(subjects, remaining);
    }
}

void study_narrow(Study *study, GPtrArray *chosen) {
    narrow_rows(study, chosen);
    drop_uncompared(study, study->workloads);
    drop_uncompared(study, study->conditions);
    narrow_caveats(study, chosen);
    for (guint i = 0; i < chosen->len; i++) {
        Contender *contender = chosen->pdata[i];
        contender->index = i;
        if (!g_ptr_array_find(chosen, contender->earlier, NULL))
            contender->earlier = NULL;
    }
    keep_only(study->contenders, chosen);
}

static Caveat *caveat_worded(Study *study, const char *wording, const char *text) {
    FOR_EACH(Caveat, caveat, study->caveats)
        if (g_str_equal(caveat->wording, wording))
            return caveat;
    Caveat *caveat = g_new(Caveat, 1);
    *caveat = (Caveat){phrase("%s", text), phrase("%s", wording), false, g_ptr_array_new()};
    g_ptr_array_add(study->caveats, caveat);
    return caveat;
}

void study_caveat(Study *study, const Contender *subject, const char *text) {
    g_autoptr(GString) wording = g_string_new(NULL);
    for (const char *c = text; *c; c++)
        if (!subject || !g_ascii_isdigit(*c))
            g_string_append_c(wording, *c);
    Caveat *caveat = caveat_worded(study, wording->str, text);
    caveat->numbers_vary |= !g_str_equal(caveat->text, text);
    GPtrArray *subjects = caveat->subjects;
    if (subject && !g_ptr_array_find(subjects, subject, NULL))
        g_ptr_array_add(subjects, (Contender *)subject);
}

const char *caveat_sentence(const Study *study, const Caveat *caveat) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH(const Contender, subject, caveat->subjects)
        phrases_add(names, subject->name);
    bool concerns_all = true;
    FOR_EACH(const Row, row, study->rows)
        concerns_all &= row->failures || g_ptr_array_find(caveat->subjects, row->contender, NULL);
    const char *text = phrase_join(caveat->text, " ", caveat->numbers_vary ? "That is one run; others differ." : "");
    return phrase_join(concerns_all ? "" : phrase_list(names, 12), ": ", text);
}

const Comparison *study_comparison(const Study *study, const char *workload, const Condition *condition) {
    FOR_EACH(const Comparison, comparison, study->comparisons)
        if (comparison->workload == workload && comparison->condition == condition)
            return comparison;
    return NULL;
}

const Row *comparison_row(const Comparison *comparison, const Contender *contender) {
    if (comparison)
        FOR_EACH(const Row, row, comparison->rows)
            if (row->contender == contender)
                return row;
    return NULL;
}

const char *comparison_failures(const Comparison *comparison) {
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    FOR_EACH(const Row, row, comparison->rows)
        if (row->failures)
            phrases_add(failed, row->contender->label);
    return failed->len ? phrase("failed: %s", phrase_list(failed, MOST_NAMED_FAILURES)) : NULL;
}

const char *condition_heap_name(const Condition *condition) {
    if (!isnan(condition->heap_multiple))
        return phrase("%gx", condition->heap_multiple);
    return condition->heap ? phrase_take(heap_size_format(condition->heap)) : "";
}

const char *condition_sweep_name(const Condition *condition) {
    return condition->sweep_option ? phrase("%s=%s", condition->sweep_option, condition->sweep_value) : "";
}

const char *condition_name(const Study *study, const Condition *condition) {
    if (study->conditions->len == 1)
        return "";
    return phrase_join(condition_heap_name(condition), "-",
                       phrase_join(condition->sweep_option ?: "", "-", condition->sweep_value ?: ""));
}

double condition_sweep_number(const Condition *condition) {
    if (!condition->sweep_option)
        return NAN;
    char *rest;
    double number = g_ascii_strtod(condition->sweep_value, &rest);
    if (rest != condition->sweep_value && *rest == '\0' && isfinite(number))
        return number;
    Bytes size;
    return heap_size_parse(condition->sweep_value, &size, NULL) ? (double)size : NAN;
}

static double pooled_percentile(const Distribution *pauses, MetricId metric) {
    return (double[]){pauses->p50, pauses->p95, pauses->p99, pauses->max}[metric - METRIC_PAUSE_P50];
}

Mean row_mean(const Row *row, MetricId metric) {
    if (!row || row->failures)
        return mean_plain(NAN);
    if (metric_is_pooled(metric))
        return mean_plain(pooled_percentile(&row->pauses, metric));
    SCRATCH(double, values, row->samples->len);
    for (guint i = 0; i < row->samples->len; i++)
        values[i] = sample_value(row->samples->pdata[i], metric);
    return mean_of(values, row->samples->len);
}

const char *row_status(const Row *row) {
    return row->failures ? "failed" : row->lost_lines ? "lines lost" : row->cut_off ? "cut off" : "ok";
}

bool row_has_children(const Row *row, double share) {
    double sum = 0;
    FOR_EACH(const Sample, sample, row->samples)
        sum += sample->children_share;
    return sum > share * row->samples->len;
}

const char *row_absence(const Row *row) { return !row ? "not run" : row->failures ? "failed" : "not measured"; }

bool rows_comparable(const Row *one, const Row *other, const Metric *metric) {
    if (!one || !other || one->failures || other->failures)
        return true;
    return (!metric->clock || one->is_virtual == other->is_virtual) &&
           (!metric->is_per_mutator || one->mutator == other->mutator);
}

const char *study_clock(const Study *study) {
    return (const char *[]){NULL, "virtual", "real or virtual"}[study->clocks];
}

const char *study_time_unit(const Study *study, const char *unit) {
    return phrase_join(study_clock(study) ?: "", " ", unit);
}

bool study_measures(const Study *study, MetricId metric) {
    FOR_EACH(const Row, row, study->rows)
        if (!isnan(row_mean(row, metric).value))
            return true;
    return false;
}

bool study_exceeds_zero(const Study *study, MetricId metric) {
    FOR_EACH(const Row, row, study->rows)
        if (row_mean(row, metric).value > 0)
            return true;
    return false;
}

double sample_value(const Sample *sample, MetricId metric) {
    return metric < sample->values->len ? g_array_index(sample->values, double, metric) : NAN;
}

void sample_set(Sample *sample, MetricId metric, double value) {
    if (metric == METRIC_NONE)
        return;
    while (sample->values->len <= metric)
        g_array_append_vals(sample->values, &(double){NAN}, 1);
    g_array_index(sample->values, double, metric) = isfinite(value) ? value : NAN;
}

GArray *sample_array(Sample *sample, const char *name, guint element_size) {
    GArray *array = g_datalist_get_data(&sample->kept, name);
    if (!array) {
        array = g_array_new(false, false, element_size);
        g_datalist_set_data_full(&sample->kept, name, array, (GDestroyNotify)g_array_unref);
    }
    return array;
}

void study_free(Study *study) {
    GPtrArray *arrays[] = {study->folders,     study->workloads, study->contenders, study->conditions,
                           study->comparisons, study->rows,      study->caveats};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_ptr_array_unref(arrays[i]);
    g_array_unref(study->characters);
    metrics_clear(&study->metrics);
    g_free(study);
}
