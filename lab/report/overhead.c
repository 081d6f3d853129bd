/* overhead.c: see overhead.h. */
#include "lab/report/overhead.h"

/* `total` is in seconds, and `collector` in milliseconds. Where the collector's part was not measured none is taken
 * off, which keeps the result a lower bound. */
static void add_overhead(Study *study, const char *workload, MetricId overhead, MetricId total, MetricId collector) {
    double baseline = NAN;
    FOR_EACH(const Row, row, study->rows) {
        double distilled = row_mean(row, total).value - fmax(0, row_mean(row, collector).value) / 1000;
        if (row->comparison->workload == workload && distilled > 0 && !row->cut_off && !row->open_ended)
            baseline = fmin(baseline, distilled);
    }
    FOR_EACH(const Row, row, study->rows)
        if (row->comparison->workload == workload && !row->cut_off && !row->open_ended)
            FOR_EACH(Sample, sample, row->samples)
                sample_set(sample, overhead, sample_value(sample, total) / baseline);
}

void overheads_add(Study *study) {
    FOR_EACH(const char, workload, study->workloads) {
        add_overhead(study, workload, METRIC_WALL_LBO, METRIC_TIME, METRIC_PAUSED);
        add_overhead(study, workload, METRIC_CPU_LBO, METRIC_CPU, METRIC_GC_CPU);
    }
}
