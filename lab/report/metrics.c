/* metrics.c: see metrics.h. */
#include "lab/report/metrics.h"

#include <math.h>

/* The sum of one field over a GArray of structures. */
#define TOTAL(array, Type, field) total(array, offsetof(Type, field))

static int64_t total(GArray *array, size_t offset) {
    size_t stride = g_array_get_element_size(array);
    int64_t sum = 0;
    for (size_t i = 0; i < array->len; i++)
        sum += G_STRUCT_MEMBER(int64_t, array->data + i * stride, offset);
    return sum;
}

static double wall_time(const Run *run) { return in_seconds(run->invocation.wall_time); }
static double pauses(const Run *run) { return run->trace->pauses->len; }
static double paused(const Run *run) { return in_milliseconds(TOTAL(run->trace->pauses, Pause, duration)); }
static double stopping(const Run *run) { return in_milliseconds(TOTAL(run->trace->pauses, Pause, time_to_safepoint)); }
static double copied(const Run *run) { return in_mebibytes(TOTAL(run->trace->collections, Collection, copied)); }
static double promoted(const Run *run) { return in_mebibytes(TOTAL(run->trace->collections, Collection, promoted)); }

static const struct {
    const char *name;
    double (*sample)(const Run *run); /* for a mean */
    unsigned per_mille;               /* for a percentile */
} definitions[METRIC_COUNT] = {
    [METRIC_TIME] = {"time_s", .sample = wall_time},
    [METRIC_PAUSES] = {"pauses", .sample = pauses},
    [METRIC_PAUSED] = {"paused_ms", .sample = paused},
    [METRIC_TIME_TO_SAFEPOINT] = {"time_to_safepoint_ms", .sample = stopping},
    [METRIC_COPIED] = {"copied_mib", .sample = copied},
    [METRIC_PROMOTED] = {"promoted_mib", .sample = promoted},
    [METRIC_PAUSE_P50] = {"pause_p50_ms", .per_mille = 500},
    [METRIC_PAUSE_P95] = {"pause_p95_ms", .per_mille = 950},
    [METRIC_PAUSE_P99] = {"pause_p99_ms", .per_mille = 990},
    [METRIC_PAUSE_MAX] = {"pause_max_ms", .per_mille = 1000},
};

const char *metric_name(Metric metric) { return definitions[metric].name; }

bool metric_has_interval(Metric metric) { return definitions[metric].sample != NULL; }

static Estimate mean_over_runs(const Cell *cell, Metric metric) {
    double *samples = g_new(double, cell->runs->len);
    for (guint i = 0; i < cell->runs->len; i++)
        samples[i] = definitions[metric].sample(cell_run(cell, i));
    Estimate mean = estimate_mean(samples, cell->runs->len);
    g_free(samples);
    return mean;
}

void metrics_measure(const Cell *cell, Estimate values[static METRIC_COUNT]) {
    g_autoptr(GArray) pooled = cell_pooled_pauses(cell);
    const Nanoseconds *sorted = (const Nanoseconds *)pooled->data;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        values[metric] = (Estimate){NAN, NAN, NAN};
        if (metric_has_interval(metric) && !cell_failure(cell))
            values[metric] = mean_over_runs(cell, metric);
        else if (pooled->len > 0)
            values[metric].value =
                in_milliseconds(percentile(sorted, pooled->len, definitions[metric].per_mille * 1000));
    }
}
