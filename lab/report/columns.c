/* columns.c: see columns.h. */
#include "lab/report/columns.h"

void comparison_columns(Sheet *sheet, bool with_contender) {
    sheet_column(sheet, COLUMN_TEXT, "workload", "Workload", NULL);
    if (with_contender)
        sheet_column(sheet, COLUMN_TEXT, "configuration", "Configuration", NULL);
    sheet_column(sheet, COLUMN_TEXT, "heap", "Heap", NULL);
    sheet_column(sheet, COLUMN_TEXT, "sweep_setting", "Sweep", NULL);
}

void comparison_fields(Sheet *sheet, const Comparison *comparison, const Contender *contender) {
    sheet_text(sheet, comparison->workload);
    if (contender)
        sheet_text(sheet, contender->name);
    sheet_text(sheet, comparison->heap_name);
    sheet_text(sheet, condition_sweep_name(comparison->condition));
}

void clock_column(Sheet *sheet, const Study *study) {
    if (study->clocks != CLOCKS_REAL)
        sheet_column(sheet, COLUMN_TEXT, "clock", "Clock", NULL);
}

void clock_field(Sheet *sheet, const Study *study, const Row *row) {
    if (study->clocks != CLOCKS_REAL)
        sheet_text(sheet, row->failures ? NULL : row->is_virtual ? "virtual" : "real");
}

Sheet *sheet_of_rows(const Study *study) {
    Sheet *sheet = sheet_new();
    comparison_columns(sheet, true);
    sheet_column(sheet, COLUMN_TEXT, "status", "Status", NULL);
    clock_column(sheet, study);
    return sheet;
}

void begin_row(Sheet *sheet, const Study *study, const Row *row) {
    comparison_fields(sheet, row->comparison, row->contender);
    sheet_text(sheet, row_status(row));
    clock_field(sheet, study, row);
}

void metric_column(Sheet *sheet, const Study *study, MetricId id) {
    const Metric *metric = metric_at(&study->metrics, id);
    sheet_column(sheet, metric_is_pooled(id) ? COLUMN_NUMBER : COLUMN_MEAN, metric->name, metric->label,
                 metric_unit(metric));
}

Sheet *sheet_of_metrics(const Study *study, const MetricId *metrics) {
    Sheet *sheet = sheet_of_rows(study);
    bool measured = false;
    for (const MetricId *metric = metrics; *metric != METRIC_NONE; metric++) {
        metric_column(sheet, study, *metric);
        measured = measured || study_measures(study, *metric);
    }
    if (!measured)
        return sheet;
    FOR_EACH(const Row, row, study->rows) {
        begin_row(sheet, study, row);
        for (const MetricId *metric = metrics; *metric != METRIC_NONE; metric++)
            sheet_estimate(sheet, row_estimate(row, *metric));
    }
    return sheet;
}
