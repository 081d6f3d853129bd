/* overhead.c: see overhead.h. */
#include "lab/study/overhead.h"

static bool is_whole(const Row *row) { return row_is_whole(row) && !row->open_ended; }

/* `total` is in seconds, and `collector` in milliseconds. Where the collector's part was not measured none is taken
 * off, which keeps the result a lower bound. */
static void add_overhead(const Study *study, const Row *row, MetricId overhead, MetricId total, MetricId collector) {
    double baseline = NAN;
    FOR_EACH(const Row, other, study->rows) {
        if (other->comparison->workload != row->comparison->workload || other->mutator != row->mutator ||
            other->is_virtual != row->is_virtual)
            continue;
        double distilled = row_mean(other, total).value - fmax(0, row_mean(other, collector).value) / 1000;
        if (distilled > 0 && is_whole(other))
            baseline = fmin(baseline, distilled);
    }
    FOR_EACH(Sample, sample, row->samples)
        sample_set(sample, overhead, sample_value(sample, total) / baseline);
}

void overheads_add(Study *study) {
    FOR_EACH(const Row, row, study->rows) {
        if (!is_whole(row))
            continue;
        add_overhead(study, row, METRIC_WALL_LBO, METRIC_TIME, METRIC_PAUSED);
        add_overhead(study, row, METRIC_CPU_LBO, METRIC_CPU, METRIC_GC_CPU);
    }
}
