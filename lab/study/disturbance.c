/* disturbance.c: see disturbance.h. */
#include "lab/study/disturbance.h"

/* Below this share of a run, the loss is the trickle that any machine has, and falls evenly on all that the run does.
 */
static const double busy_share = 0.05;

/* A row may have runs from before the lab measured this. */
static double lost_ms(const Row *row) {
    double sum = 0;
    FOR_EACH(const Sample, sample, row->samples)
        sum += fmax(0, sample_value(sample, METRIC_LOST));
    return row->is_virtual ? 0 : sum / row->samples->len;
}

static double lost_share(const Row *row) { return fmax(0, lost_ms(row) / 1000 / row_mean(row, METRIC_TIME).value); }

bool row_is_disturbed(const Row *row) { return lost_share(row) >= busy_share; }

double row_excess(const Row *row, const Metrics *metrics, MetricId id) {
    const Metric *metric = metric_at(metrics, id);
    if (!row || !metric_depends_on_clock(id, metric))
        return 0;
    double value = row_mean(row, id).value;
    bool in_s = g_str_equal(metric->unit, "s"), in_ms = g_str_equal(metric->unit, "ms");
    if (!row_is_disturbed(row) || !(in_s || in_ms))
        return value * fmin(1, lost_share(row));
    return fmin(value, in_s ? lost_ms(row) / 1000 : lost_ms(row));
}
