/* measure_recorded.c: the metrics that a recording brings with it: its counters, phases and the collector's own. */
#include "lab/base/scratch.h"
#include "lab/study/demographics.h"
#include "lab/study/measure.h"

static void set_joined(Metrics *metrics, Sample *sample, Metric metric, double value) {
    sample_set(sample, metrics_join(metrics, metric), value);
}

static void measure_named(const Measure *measure, Metrics *metrics, Sample *sample) {
    const char *name = phrase("%s", measure->name), *unit = phrase("%s", measure->unit ?: "");
    const char *source = measure->is_collectors_own ? "the collector's own" : "from the recording";
    if (!measure->is_gauge) {
        set_joined(metrics, sample, (Metric){name, name, unit, phrase("%s, summed", source), METRIC_KIND_WORK},
                   measure->sum);
        return;
    }
    set_joined(metrics, sample,
               (Metric){name, name, unit, phrase("%s; the mean of its readings", source), METRIC_KIND_LEVEL},
               measure->sum / measure->readings);
    name = phrase("%s.max", name);
    set_joined(metrics, sample, (Metric){name, name, unit, "its greatest reading", METRIC_KIND_LEVEL}, measure->max);
}

/* Phases whose names differ only in case share a metric. */
static void add_joined(Metrics *metrics, Sample *sample, Metric metric, double value) {
    MetricId id = metrics_join(metrics, metric);
    sample_set(sample, id, fmax(0, sample_value(sample, id)) + value);
}

/* `path` is the phase's name after those of the phases around it, and `stem` what its metrics' names have of that. */
typedef void PhaseMeasurer(const Recording *recording, const PhaseSum *phase, bool concurrent, const char *path,
                           const char *stem, Metrics *metrics, Sample *sample);

static void measure_phase_time(const Recording *recording, const PhaseSum *phase, bool concurrent, const char *path,
                               const char *stem, Metrics *metrics, Sample *sample) {
    Metric metric = {phrase("%s_ms", stem), path, "ms",
                     concurrent ? "wall time of a concurrent phase" : "time in a phase of pauses",
                     concurrent || phase->parent >= 0 ? METRIC_KIND_WORK : METRIC_KIND_PHASE};
    add_joined(metrics, sample, metric, known(phase->duration) / 1e6);
}

/* Perf's clocks have a unit; the other counters count events. */
static const char *counter_unit(const Counter *counter) { return strcasestr(counter->name, "-clock") ? "ns" : ""; }

static void measure_phase_counts(const Recording *recording, const PhaseSum *phase, bool concurrent, const char *path,
                                 const char *stem, Metrics *metrics, Sample *sample) {
    for (guint i = 0; i < recording->counters->len; i++) {
        const Counter *counter = &g_array_index(recording->counters, Counter, i);
        int64_t count = cost_count(phase->cost, i);
        if (!is_known(count) || (count == 0 && counter->source == COUNTER_COUNTED)) /* collectors run no bytecode */
            continue;
        Metric metric = {phrase("%s.%s", counter->name, stem),
                         phrase("%s in %s", counter->name, path),
                         counter_unit(counter),
                         concurrent ? "in all concurrent work during that phase" : "in a phase of pauses",
                         METRIC_KIND_WORK,
                         .phase = phase->parent < 0 && !phase->whole_cycle ? path : NULL};
        add_joined(metrics, sample, metric, count);
    }
}

static void measure_phases(const Recording *recording, PhaseMeasurer *measure, Metrics *metrics, Sample *sample) {
    for (int concurrent = false; concurrent <= true; concurrent++) {
        const GArray *phases = concurrent ? recording->sums.concurrent_phases : recording->sums.pause_phases;
        SCRATCH(const char *, paths, phases->len);
        for (guint i = 0; i < MIN(phases->len, MOST_METRICS); i++) {
            const PhaseSum *phase = &g_array_index(phases, PhaseSum, i);
            paths[i] = phrase_join(phase->parent < 0 ? "" : paths[phase->parent], "/", phase->name);
            g_autofree char *name = g_strdelimit(g_utf8_strdown(paths[i], -1), " ", '_');
            measure(recording, phase, concurrent, paths[i], phrase("%s.%s", concurrent ? "concurrent" : "phase", name),
                    metrics, sample);
        }
    }
}

static void measure_counter(const Observation *observation, size_t index, Metrics *metrics, Sample *sample) {
    const Counter *counter = &g_array_index(observation->recording->counters, Counter, index);
    const char *name = phrase("%s", counter->name), *unit = counter_unit(counter);
    double mutator = GROWTH(observation, cost_count(totals->costs.mutator, index));
    double pause = GROWTH(observation, cost_count(totals->costs.pause, index));
    double concurrent = GROWTH(observation, cost_count(totals->costs.concurrent, index));
    double compiler = GROWTH(observation, cost_count(totals->costs.compiler, index));
    double collector = pause + fmax(0, concurrent);
    static const struct {
        const char *meaning;
        MetricKind kind;
    } sources[] = {[COUNTER_MEASURED] = {"counted in all threads", METRIC_KIND_HARDWARE},
                   [COUNTER_COUNTED] = {"counted exactly, in all threads", METRIC_KIND_COUNTED},
                   [COUNTER_SIMULATED] = {"simulated, in all threads", METRIC_KIND_SIMULATED}};
    set_joined(metrics, sample,
               (Metric){name, name, unit, sources[counter->source].meaning, sources[counter->source].kind},
               mutator + collector + fmax(0, compiler));
    if (counter->source == COUNTER_COUNTED) /* they are all the mutators' */
        return;
    const struct {
        const char *suffix, *meaning;
        double count;
    } parts[] = {{"mutator", "in mutators", mutator},
                 {"gc", "in pauses and concurrent work", collector},
                 {"pause", "in pauses", pause},
                 {"concurrent", "in concurrent work", concurrent},
                 {"compiler", "in the compiler", compiler}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const char *part = phrase("%s.%s", name, parts[i].suffix);
        set_joined(metrics, sample, (Metric){part, part, unit, parts[i].meaning, METRIC_KIND_LEVEL}, parts[i].count);
    }
}

static void set_rate(Metrics *metrics, Sample *sample, const char *operation, double rate) {
    g_autofree char *words = g_strdelimit(g_strdup(operation), "_", ' ');
    *words = g_ascii_toupper(*words);
    set_joined(metrics, sample,
               (Metric){phrase("%s" PER_1000_BYTECODES, operation), phrase("%s per 1,000 bytecodes", words), "",
                        "from exact counts", METRIC_KIND_LEVEL},
               rate);
}

static void measure_operation_rates(Metrics *metrics, Sample *sample) {
    MetricId bytecodes = metrics_find(metrics, "bytecodes");
    double thousands = sample_value(sample, bytecodes) / 1000, slow_paths = 0;
    if (!(thousands > 0) || metric_at(metrics, bytecodes)->kind != METRIC_KIND_COUNTED)
        return;
    for (MetricId id = METRIC_BUILT_IN_COUNT; id < metrics->all->len; id++) {
        const char *name = metric_at(metrics, id)->name;
        double count = sample_value(sample, id);
        if (metric_at(metrics, id)->kind != METRIC_KIND_COUNTED || id == bytecodes || isnan(count))
            continue;
        slow_paths += g_str_has_suffix(name, "_slow_paths") ? count : 0;
        set_rate(metrics, sample, name, count / thousands);
    }
    set_rate(metrics, sample, "barrier_slow_paths", slow_paths / thousands);
}

static void measure_censuses(const Recording *recording, Metrics *metrics, Sample *sample) {
    Bytes peak = 0;
    for (guint i = 0; i < recording->censuses->len; i++)
        peak = MAX(peak, g_array_index(recording->censuses, Census, i).live);
    set_joined(
        metrics, sample,
        (Metric){"census.peak_live_mib", "Peak live at a census", "MiB", "over the whole run", METRIC_KIND_LEVEL},
        in_mebibytes(peak));
    set_joined(metrics, sample,
               (Metric){"census.precision_mib", "Precision of ages", "MiB", "the most allocated between two censuses",
                        METRIC_KIND_LEVEL},
               in_mebibytes(census_gap(recording, P100)));
}

void measure_recorded(const Observation *observation, Metrics *metrics, Sample *sample) {
    const Recording *recording = observation->recording;
    for (guint i = 0; i < recording->counters->len; i++)
        if (g_array_index(recording->counters, Counter, i).present)
            measure_counter(observation, i, metrics, sample);
    measure_operation_rates(metrics, sample);
    if (recording->censuses->len > 0)
        measure_censuses(recording, metrics, sample);
    for (guint i = 0; i < recording->sums.measures->len; i++)
        measure_named(&g_array_index(recording->sums.measures, Measure, i), metrics, sample);
    measure_phases(recording, measure_phase_time, metrics, sample);
    measure_phases(recording, measure_phase_counts, metrics, sample);

    double busy = 0, idle = 0;
    for (guint i = 0; i < recording->sums.workers->len; i++) {
        busy += known(g_array_index(recording->sums.workers, WorkerSum, i).busy);
        idle += known(g_array_index(recording->sums.workers, WorkerSum, i).idle);
    }
    sample_set(sample, METRIC_WORKERS_BUSY, 100 * busy / (busy + idle));
}
