/* overhead.c: see overhead.h. */
#include "lab/study/overhead.h"

static bool is_whole(const Row *row) { return row_is_whole(row) && !row->open_ended; }

static bool shares_baseline(const Row *row, const Row *other) {
    return other->comparison->workload == row->comparison->workload && other->mutator == row->mutator &&
           other->is_virtual == row->is_virtual && is_whole(other) && !other->failures;
}

/* `total` and `compiler` are in seconds, and `collector` in milliseconds. `compiler` may be METRIC_NONE. Where the
 * collector's part was not measured none is taken off, which keeps the result a lower bound. */
static void add_overhead(const Study *study, const Row *row, MetricId overhead, MetricId total, MetricId collector,
                         MetricId compiler) {
    double baseline = NAN;
    FOR_EACH(const Row, other, study->rows) {
        if (!shares_baseline(row, other))
            continue;
        double distilled = row_mean(other, total).value - fmax(0, row_mean(other, compiler).value) -
                           fmax(0, row_mean(other, collector).value) / 1000;
        if (distilled > 0)
            baseline = fmin(baseline, distilled);
    }
    FOR_EACH(Sample, sample, row->samples)
        sample_set(sample, overhead,
                   (sample_value(sample, total) - fmax(0, sample_value(sample, compiler))) / baseline);
}

/* Compiling is left out of all the costs that share a baseline, or of none: if it stayed in some, it would pass for
 * their collectors' overhead. */
static MetricId compiler_metric(const Study *study, const Row *row) {
    FOR_EACH(const Row, other, study->rows)
        if (shares_baseline(row, other) && isnan(row_mean(other, METRIC_COMPILER_CPU).value))
            return METRIC_NONE;
    return METRIC_COMPILER_CPU;
}

void overheads_add(Study *study) {
    FOR_EACH(const Row, row, study->rows) {
        if (!is_whole(row))
            continue;
        add_overhead(study, row, METRIC_WALL_LBO, METRIC_TIME, METRIC_PAUSED, METRIC_NONE);
        add_overhead(study, row, METRIC_CPU_LBO, METRIC_CPU, METRIC_GC_CPU, compiler_metric(study, row));
    }
}
