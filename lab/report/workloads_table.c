/* workloads_table.c: see workloads_table.h. */
#include "lab/report/workloads_table.h"

#include "lab/study/character.h"

static gint compare_numbers(gconstpointer a, gconstpointer b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

/* Over all of a workload's runs that have a trace, which is exact where a log is not. Only a trace counts threads. */
static double median_of_traces(const Study *study, const char *workload, MetricId metric) {
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    FOR_EACH(const Row, row, study->rows) {
        if (row->comparison->workload != workload || !row_is_whole(row))
            continue;
        FOR_EACH(const Sample, sample, row->samples) {
            double value = sample_value(sample, metric);
            if (!isnan(value + sample_value(sample, METRIC_THREADS)))
                g_array_append_val(values, value);
        }
    }
    g_array_sort(values, compare_numbers);
    return values->len > 0 ? g_array_index(values, double, (values->len - 1) / 2) : NAN;
}

/* Several result folders may each have their own minimum heap and character. The greatest is shown. */
static double minimum_heap(const Study *study, const char *workload) {
    double most = NAN;
    FOR_EACH(const Row, row, study->rows)
        if (row->comparison->workload == workload)
            most = fmax(most, row_mean(row, METRIC_MINIMUM_HEAP).value);
    return most;
}

static Character character_of(const Study *study, const char *workload) {
    Character most = {.peak_live_mib = NAN, .survival_percent = NAN};
    for (guint i = 0; i < study->characters->len; i++) {
        const Character *character = &g_array_index(study->characters, Character, i);
        if (character->workload == workload) {
            most.peak_live_mib = fmax(most.peak_live_mib, character->peak_live_mib);
            most.survival_percent = fmax(most.survival_percent, character->survival_percent);
        }
    }
    return most;
}

static Sheet *make_workloads(const Study *study) {
    static const MetricId columns[] = {METRIC_MINIMUM_HEAP, METRIC_ALLOCATED, METRIC_PEAK_LIVE, METRIC_SURVIVAL,
                                       METRIC_THREADS};
    Sheet *sheet = sheet_new();
    sheet_column(sheet, COLUMN_TEXT, "workload", "Workload", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        const Metric *metric = metric_at(&study->metrics, columns[i]);
        sheet_column(sheet, COLUMN_NUMBER, metric->name, metric->label, metric_unit(metric));
    }
    FOR_EACH(const char, workload, study->workloads) {
        Character character = character_of(study, workload);
        sheet_text(sheet, *workload ? workload : "the program");
        sheet_number(sheet, minimum_heap(study, workload));
        sheet_number(sheet, median_of_traces(study, workload, METRIC_ALLOCATED));
        sheet_number(sheet, character.peak_live_mib);
        sheet_number(sheet, character.survival_percent);
        sheet_number(sheet, median_of_traces(study, workload, METRIC_THREADS));
    }
    return sheet;
}

const TableKind workloads_table = {"workloads", "Workloads",
                                   "Allocation and threads are medians over all traced runs. Peak live size and "
                                   "survival come from two runs of their own, "
                                   "which an experiment makes if its heaps are multiples or it has --characterise. The "
                                   "first is the most that about 32 "
                                   "evenly spaced full collections found reachable. The second is the share of a 4 MiB "
                                   "nursery that outlives its collection.",
                                   make_workloads};
