/* metric.c: see metric.h. */
#include "lab/study/metric.h"

#include "lab/base/phrase.h"
#include "lab/base/scratch.h"
#include "lab/base/spelling.h"

static MetricId add(Metrics *metrics, Metric metric) {
    g_array_append_val(metrics->all, metric);
    g_hash_table_insert(metrics->index, (char *)metric.name, GUINT_TO_POINTER(metrics->all->len));
    return metrics->all->len - 1;
}

Metrics metrics_begin(void) {
    const Metric built_in[] = {
#define X(ID, name, label, unit, meaning) \
    {name, label, unit, meaning, METRIC_KIND_LEVEL, .is_per_mutator = metric_is_overhead(METRIC_##ID)},
        BUILT_IN_METRICS(X)
#undef X
    };
    Metrics metrics = {g_array_new(false, false, sizeof(Metric)), g_hash_table_new(g_str_hash, g_str_equal)};
    for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++)
        add(&metrics, built_in[i]);
    return metrics;
}

void metrics_clear(Metrics *metrics) {
    g_array_unref(metrics->all);
    g_hash_table_unref(metrics->index);
}

MetricId metrics_find(const Metrics *metrics, const char *name) {
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(metrics->index, name));
    return found ? found - 1 : METRIC_NONE;
}

MetricId metrics_join(Metrics *metrics, Metric metric) {
    MetricId id = metrics_find(metrics, metric.name);
    if (id == METRIC_NONE)
        return metrics->all->len < MOST_METRICS ? add(metrics, metric) : METRIC_NONE;
    if (id >= METRIC_BUILT_IN_COUNT && g_str_equal(metric_at(metrics, id)->unit, metric.unit))
        return id;
    metric.name = phrase("collector.%s_%s", metric.name, metric.unit);
    return metrics_join(metrics, metric);
}

static bool is_named(const Metric *metric, const char *text, bool without_unit) {
    const char *unit = strrchr(metric->name, '_');
    size_t length = without_unit && unit && *metric->unit ? (size_t)(unit - metric->name) : strlen(metric->name);
    return strlen(text) == length && g_ascii_strncasecmp(metric->name, text, length) == 0;
}

bool metrics_parse(const Metrics *metrics, const char *text, MetricId *id, GError **error) {
    g_autofree char *name = g_strstrip(g_strdup(text));
    if ((*id = metrics_find(metrics, name)) != METRIC_NONE)
        return true;
    for (int without_unit = false; without_unit <= true; without_unit++)
        for (*id = 0; *id < metrics->all->len; ++*id)
            if (is_named(metric_at(metrics, *id), name, without_unit))
                return true;
    SCRATCH(const char *, names, metrics->all->len + 1);
    for (guint i = 0; i < metrics->all->len; i++)
        names[i] = metric_at(metrics, i)->name;
    return fail_unknown(error, "metric", name, names);
}

static bool is_unit_of_time(const char *unit) { return g_strv_contains((const char *[]){"s", "ms", "ns", NULL}, unit); }

/* What is measured of the process from outside is in real time, whatever the run's clock. */
bool metric_depends_on_clock(MetricId id, const Metric *metric) {
    return (is_unit_of_time(metric->unit) && (id < METRIC_PROCESS_TIME || id > METRIC_CHILDREN_CPU)) ||
           id == METRIC_PAUSED_SHARE || id == METRIC_WORKERS_BUSY || metric_is_overhead(id) ||
           id == METRIC_ALLOCATION_RATE || (id >= METRIC_MMU_1MS && id <= METRIC_MMU_1S);
}

void metrics_set_clock(Metrics *metrics, const char *clock) {
    for (MetricId id = 0; id < metrics->all->len; id++) {
        Metric *metric = &g_array_index(metrics->all, Metric, id);
        metric->clock = metric_depends_on_clock(id, metric) ? clock : NULL;
    }
}

const char *metric_unit(const Metric *metric) {
    if (!metric->clock)
        return metric->unit;
    return is_unit_of_time(metric->unit) ? phrase("%s %s", metric->clock, metric->unit)
                                         : phrase_join(metric->unit, ", ", metric->clock);
}

const char *metric_qualify(const Metric *metric, const char *text) {
    return metric->clock ? phrase("%s (%s)", text, metric->clock) : text;
}

const char *metric_heading(const Metric *metric) {
    return *metric_unit(metric) ? phrase("%s (%s)", metric->label, metric_unit(metric)) : metric->label;
}
