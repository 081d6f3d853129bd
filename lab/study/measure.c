/* measure.c: see measure.h. These are the metrics that metric.h lists. */
#include "lab/study/measure.h"

/* A sum that is NAN until something known is added. */
static void accumulate(double *sum, int64_t value) {
    if (is_known(value))
        *sum = (isnan(*sum) ? 0 : *sum) + value;
}

static double either(double first, double second) { return isnan(first) ? second : first; }

static void measure_pauses(const Observation *observation, Sample *sample) {
    const Stops *stops = &observation->stops;
    double paused = 0, longest = 0, to_safepoint = observation->pause_count ? NAN : 0;
    for (size_t i = 0; i < observation->pause_count; i++) {
        paused += observation->pauses[i].duration;
        longest = fmax(longest, observation->pauses[i].duration);
        accumulate(&to_safepoint, observation->pauses[i].time_to_safepoint);
    }
    sample_set(sample, METRIC_PAUSES, observation->pause_count);
    sample_set(sample, METRIC_PAUSED, (is_known(observation->recording->start) ? stops->paused_time : paused) / 1e6);
    sample_set(sample, METRIC_LONGEST_PAUSE, longest / 1e6);
    sample_set(sample, METRIC_TIME_TO_SAFEPOINT, to_safepoint / 1e6);
    for (MetricId mmu = METRIC_MMU_1MS; mmu <= METRIC_MMU_1S; mmu++)
        sample_set(sample, mmu,
                   100 * stops->worst[WINDOW_OF_1_MS + (mmu - METRIC_MMU_1MS) * WINDOWS_PER_DECADE].minimum);
}

static void measure_stalls(const Observation *observation, Sample *sample) {
    const Recording *recording = observation->recording;
    double stalls = 0, stalled = 0;
    for (guint i = 0; i < recording->stalls->len; i++) {
        const Stall *stall = &g_array_index(recording->stalls, Stall, i);
        stalls += observation_holds(observation, stall->start);
        stalled += stall->duration;
    }
    sample_set(sample, METRIC_STALLS, stalls);
    sample_set(sample, METRIC_STALLED, (is_known(recording->start) ? observation->stops.stalled_time : stalled) / 1e6);
}

static void measure_time(const Observation *observation, Sample *sample) {
    const Outcome *outcome = observation->outcome;
    double span = is_known(observation->recording->start) ? (double)span_length(observation->stops.run) : NAN;
    double time = (outcome_is_timed(outcome) ? span : either(known(outcome->wall), span)) / 1e9;
    double paused = sample_value(sample, METRIC_PAUSED) / 1e3;
    sample_set(sample, METRIC_TIME, time);
    sample_set(sample, METRIC_MUTATOR_TIME, time - paused);
    sample_set(sample, METRIC_PAUSED_SHARE, 100 * paused / time);
    sample_set(sample, METRIC_HELD, paused * 1e3 + fmax(0, sample_value(sample, METRIC_STALLED)));
}

static void measure_cpu(const Observation *observation, Sample *sample) {
    const Outcome *outcome = observation->outcome;
    const Recording *recording = observation->recording;
    double logged = observation->pause_count || !recording->shows_pauses ? NAN : 0;
    for (size_t i = 0; i < observation->pause_count; i++)
        accumulate(&logged, observation->pauses[i].cpu);
    g_autoptr(GArray) concurrent = g_array_new(false, false, sizeof(Span));
    for (guint i = 0; i < recording->phases->len; i++) {
        const ConcurrentPhase *phase = &g_array_index(recording->phases, ConcurrentPhase, i);
        if (!phase->whole_cycle && observation_holds(observation, phase->start))
            accumulate(&logged, phase->cpu);
        if (is_known(phase->start))
            g_array_append_vals(concurrent, (&(Span){phase->start, phase->start + phase->duration}), 1);
    }
    double counted =
        GROWTH(observation, totals->costs.pause.cpu) + fmax(0, GROWTH(observation, totals->costs.concurrent.cpu));
    double collector = either(counted, either(known(outcome->timed_gc_cpu), logged));
    double total = outcome_is_timed(outcome) ? known(outcome->timed_cpu) : known(outcome->cpu);
    total = either(total, GROWTH(observation, totals->costs.process.cpu));
    sample_set(sample, METRIC_CPU, total / 1e9);
    sample_set(sample, METRIC_GC_CPU, collector / 1e6);
    sample_set(sample, METRIC_MUTATOR_CPU, (total - collector) / 1e9);
    if (is_known(recording->start))
        sample_set(sample, METRIC_CONCURRENT, in_milliseconds(spans_merge(concurrent, observation->stops.run)));
}

/* What a set of collections found alive and dead. */
typedef struct Harvest {
    size_t count;
    double survived, freed, most_left;
} Harvest;

static void harvest_add(Harvest *harvest, const Collection *collection, Bytes survived) {
    harvest->count++;
    harvest->survived += known(survived);
    harvest->freed += known(collection->used_before) - known(collection->used_after);
    harvest->most_left = fmax(harvest->most_left, known(collection->used_after));
}

static void measure_survival(const Observation *observation, Sample *sample) {
    const GArray *collections = observation->recording->collections;
    Harvest young = {.most_left = NAN}, full = young, other = young;
    for (guint i = 0; i < collections->len; i++) {
        const Collection *collection = &g_array_index(collections, Collection, i);
        if (!observation_holds(observation, collection->start) || !is_known(collection->used_after))
            continue;
        if (g_strcmp0(collection->kind, "Young") == 0)
            harvest_add(&young, collection, collection->copied);
        else if (g_strcmp0(collection->kind, "Full") == 0)
            harvest_add(&full, collection, collection->used_after);
        else if (collection->used_after < collection->used_before)
            harvest_add(&other, collection, collection->used_after);
    }
    const Harvest *first = young.count ? &young : full.count ? &full : &other;
    sample_set(sample, METRIC_SURVIVAL, 100 * first->survived / (first->survived + fmax(0, first->freed)));
    sample_set(sample, METRIC_PEAK_LIVE, either(full.most_left, first->most_left) / MIB);
}

static void measure_work(const Observation *observation, Sample *sample) {
    const Recording *recording = observation->recording;
    double allocated = NAN, copied = 0, young_copied = 0, promoted = NAN;
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(Nanoseconds));
    for (guint i = 0; i < recording->collections->len; i++) {
        const Collection *collection = &g_array_index(recording->collections, Collection, i);
        if (!observation_holds(observation, collection->start))
            continue;
        accumulate(&allocated, collection->allocated);
        copied += known(collection->copied);
        bool gave_up = !is_known(collection->copied) && collection->used_after == collection->used_before;
        if (g_strcmp0(collection->kind, "Young") == 0 && !gave_up) /* as HotSpot's Serial does before a full one */
            young_copied += known(collection->copied);
        accumulate(&promoted, collection->promoted);
        g_array_append_vals(ids, &(int64_t){collection->id}, 1);
    }
    times_sort(ids);
    size_t distinct = 0;
    for (guint i = 0; i < ids->len; i++)
        distinct += i == 0 || g_array_index(ids, int64_t, i) != g_array_index(ids, int64_t, i - 1);
    allocated = either(GROWTH(observation, totals->allocated), allocated) / MIB;
    sample_set(sample, METRIC_COLLECTIONS, distinct);
    sample_set(sample, METRIC_ALLOCATED, allocated);
    sample_set(sample, METRIC_ALLOCATION_RATE, allocated / sample_value(sample, METRIC_TIME));
    sample_set(sample, METRIC_COPIED, copied / MIB);
    sample_set(sample, METRIC_YOUNG_COPIED, young_copied / MIB);
    sample_set(sample, METRIC_PROMOTED, distinct ? promoted / MIB : 0);
}

static double mean_occupancy(const GArray *line) {
    const Point *points = (const Point *)line->data;
    double area = 0;
    for (guint i = 1; i < line->len; i++)
        area += (points[i].x - points[i - 1].x) * (points[i].y + points[i - 1].y) / 2;
    return line->len ? area / (points[line->len - 1].x - points[0].x) : NAN;
}

static double count_busy_threads(const Observation *observation) {
    const GArray *threads = observation->recording->threads;
    double most = NAN, count = 0;
    for (guint i = 0; i < threads->len; i++)
        most = fmax(most, known(g_array_index(threads, RecordedThread, i).allocated));
    for (guint i = 0; i < threads->len; i++) {
        const RecordedThread *thread = &g_array_index(threads, RecordedThread, i);
        Span run = observation->stops.run;
        count +=
            known(thread->allocated) >= most / 100 && !(known(thread->end) < run.start) && thread->start <= run.end;
    }
    return isnan(most) ? NAN : count;
}

static void measure_memory(const Observation *observation, Sample *sample) {
    const Outcome *outcome = observation->outcome;
    const Recording *recording = observation->recording;
    const Measure *side_tables = recording_measure(recording, "side_table_bytes");
    sample_set(sample, METRIC_FOOTPRINT, mean_occupancy(observation->occupancy));
    sample_set(sample, METRIC_PEAK_RSS, either(known(outcome->peak_rss), known(recording->totals.peak_rss)) / MIB);
    sample_set(sample, METRIC_SIDE_TABLES, side_tables ? side_tables->max / MIB : NAN);
    sample_set(sample, METRIC_HEAP, either(known(outcome->heap), known(recording->heap_max)) / MIB);
    sample_set(sample, METRIC_HEAP_MULTIPLE, outcome->heap_multiple);
    sample_set(sample, METRIC_MINIMUM_HEAP, known(outcome->minimum_heap) / MIB);
    sample_set(sample, METRIC_THREADS, count_busy_threads(observation));
}

static void measure_latency(const Observation *observation, Sample *sample) {
    static const Quantile quantiles[] = {P50, P90, P99, P99_9, P99_99, P100};
    MetricId metric = METRIC_LATENCY_P50;
    for (LatencyKind kind = 0; kind < LATENCY_KINDS && observation->latencies[kind]; kind++) {
        const GArray *sorted = observation->latencies[kind];
        sample_set(sample, METRIC_REQUESTS, sorted->len);
        for (size_t i = 0; i < G_N_ELEMENTS(quantiles); i++)
            sample_set(sample, metric++,
                       in_milliseconds(percentile((Nanoseconds *)sorted->data, sorted->len, quantiles[i])));
    }
}

void measure_built_in(const Observation *observation, Sample *sample) {
    if (observation->recording->shows_pauses)
        measure_pauses(observation, sample);
    if (observation->recording->shows_stalls)
        measure_stalls(observation, sample);
    measure_time(observation, sample);
    measure_cpu(observation, sample);
    measure_survival(observation, sample);
    measure_work(observation, sample);
    measure_memory(observation, sample);
    measure_latency(observation, sample);
}
