/* summary.c: see summary.h. */
#include "lab/report/summary.h"

#include "lab/base/files.h"
#include "lab/base/quote.h"
#include "lab/base/table.h"
#include "lab/report/metrics.h"

#include <math.h>
#include <stdio.h>

static const char *status(const Cell *cell) { return cell_failure(cell) ? "failed" : "ok"; }

static unsigned failed_runs(const Cell *cell) {
    unsigned count = 0;
    for (guint i = 0; i < cell->runs->len; i++)
        count += cell_run(cell, i)->invocation.failure != NULL;
    return count;
}

static void append_header(GString *csv) {
    g_string_append(csv, "workload,collector,heap,status,invocations,failed_invocations,");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        g_string_append_printf(csv, "%s,", metric_name(metric));
        if (metric_has_interval(metric))
            g_string_append_printf(csv, "%s_ci95,", metric_name(metric));
    }
    g_string_append(csv, "cause\n");
}

static void append_number(GString *csv, double number) {
    if (!isnan(number))
        g_string_append_printf(csv, "%.6f", number);
    g_string_append_c(csv, ',');
}

static void append_row(GString *csv, const Cell *cell) {
    g_autofree char *workload = quote_csv(cell->workload->name), *collector = quote_csv(cell->collector);
    g_autofree char *cause = quote_csv(cell_failure(cell) ?: "");
    Estimate values[METRIC_COUNT];
    metrics_measure(cell, values);
    g_string_append_printf(csv, "%s,%s,%s,%s,%u,%u,", workload, collector, cell->heap_name, status(cell),
                           cell->runs->len, failed_runs(cell));
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        append_number(csv, values[metric].value);
        if (metric_has_interval(metric))
            append_number(csv, estimate_half_width(values[metric]));
    }
    g_string_append_printf(csv, "%s\n", cause);
}

bool summary_write(const Results *results, const char *folder, GError **error) {
    g_autoptr(GString) csv = g_string_new(NULL);
    append_header(csv);
    for (size_t i = 0; i < results->cell_count; i++)
        append_row(csv, &results->cells[i]);
    return write_file(folder, "summary.csv", csv->str, error);
}

static void add_estimate(Table *table, Estimate estimate, int decimals) {
    if (isnan(estimate.value))
        table_add(table, "-");
    else if (isnan(estimate.low))
        table_add(table, "%.*f", decimals, estimate.value);
    else
        table_add(table, "%.*f +- %.*f", decimals, estimate.value, decimals, estimate_half_width(estimate));
}

void summary_print(const Results *results) {
    g_autoptr(Table) table = table_new("llrlrrrrrr");
    table_add_all(table, (const char *[]){"workload", "collector", "heap", "status", "time (s)", "pauses",
                                          "paused (ms)", "p50 (ms)", "p99 (ms)", "max (ms)", NULL});
    for (size_t i = 0; i < results->cell_count; i++) {
        const Cell *cell = &results->cells[i];
        Estimate values[METRIC_COUNT];
        metrics_measure(cell, values);
        table_add_all(table,
                      (const char *[]){cell->workload->name, cell->collector, cell->heap_name, status(cell), NULL});
        add_estimate(table, values[METRIC_TIME], 2);
        add_estimate(table, (Estimate){values[METRIC_PAUSES].value, NAN, NAN}, 1);
        add_estimate(table, values[METRIC_PAUSED], 1);
        add_estimate(table, values[METRIC_PAUSE_P50], 2);
        add_estimate(table, values[METRIC_PAUSE_P99], 2);
        add_estimate(table, values[METRIC_PAUSE_MAX], 2);
    }
    table_print(table);
    if (results->experiment->invocations > 1)
        printf("\nMeans of %u invocations, with 95%% confidence intervals. Percentiles are of all their pauses.\n",
               results->experiment->invocations);

    for (size_t i = 0; i < results->cell_count; i++) {
        const Cell *cell = &results->cells[i];
        if (cell_failure(cell))
            printf("%s, %s, %s failed %u of %u: %s\n", cell->workload->name, cell->collector, cell->heap_name,
                   failed_runs(cell), cell->runs->len, cell_failure(cell));
    }
}
