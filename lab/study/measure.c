/* measure.c: see measure.h. These are the metrics that metric.h lists. */
#include "lab/study/measure.h"

#include "lab/read/events.h"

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

static void measure_other_stops(const Observation *observation, Sample *sample) {
    double stops = 0, stopped = 0;
    FOR_EACH_IN(const Pause, stop, observation->recording->other_stops) {
        if (observation_holds(observation, stop->start)) {
            stops++;
            stopped += stop->duration;
        }
    }
    sample_set(sample, METRIC_OTHER_STOPS, stops);
    sample_set(sample, METRIC_OTHER_STOPPED, stopped / 1e6);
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
    sample_set(sample, METRIC_HELD, paused * 1e3 + sample_value(sample, METRIC_STALLED));
}

/* Both VMs do the work of other stops on threads whose CPU time counts as the collector's. A log does not say how much
 * that was, but one thread does it, for as long as the mutators are stopped. */
static double cpu_in_other_stops(const Observation *observation) {
    double cpu = 0;
    FOR_EACH_IN(const Pause, stop, observation->recording->other_stops)
        if (observation_holds(observation, stop->start))
            cpu += either(known(stop->cpu), stop->duration - MAX(0, stop->time_to_safepoint));
    return cpu;
}

/* A deterministic run compiles in no time, so its share says nothing unless it did not compile at all. */
static void measure_compiling(const Observation *observation, Sample *sample) {
    const Recording *recording = observation->recording;
    if (recording->is_trace || outcome_is_of_peer_interpreter(observation->outcome)) {
        sample_set(sample, METRIC_COMPILATIONS, recording->sums.compilations);
        sample_set(sample, METRIC_DEOPTIMIZATIONS, recording->sums.deoptimizations);
    }
    if (recording->is_virtual && recording->sums.compilations > 0)
        return;
    double compiler = sample_value(sample, METRIC_COMPILER_CPU), mutator = sample_value(sample, METRIC_MUTATOR_CPU);
    double percent = compiler == 0 ? 0 : mutator > 0 ? 100 * compiler / mutator : NAN;
    sample_set(sample, METRIC_COMPILER_SHARE, percent);
    sample_set(sample, METRIC_STILL_COMPILING, isnan(percent) ? NAN : (double)(percent > WARM_COMPILER_PERCENT));
}

static double compiler_cpu(const Observation *observation) {
    if (recording_is_interpreted(observation->recording) || outcome_is_of_peer_interpreter(observation->outcome))
        return 0;
    return either(GROWTH(observation, totals->costs.compiler.cpu), known(observation->outcome->timed_compiler_cpu));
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
    double collector = either(counted, known(outcome->timed_gc_cpu));
    collector = isnan(collector) ? logged : fmax(0, collector - cpu_in_other_stops(observation));
    double total = outcome_is_timed(outcome) ? known(outcome->timed_cpu) : known(outcome->cpu);
    total = either(total, GROWTH(observation, totals->costs.process.cpu));
    sample_set(sample, METRIC_CPU, total / 1e9);
    sample_set(sample, METRIC_GC_CPU, collector / 1e6);
    double compiler = compiler_cpu(observation);
    sample_set(sample, METRIC_COMPILER_CPU, compiler / 1e9);
    sample_set(sample, METRIC_MUTATOR_CPU, (total - collector - fmax(0, compiler)) / 1e9);
    if (is_known(recording->start) && recording->shows_phases)
        sample_set(sample, METRIC_CONCURRENT, in_milliseconds(spans_merge(concurrent, observation->stops.run)));
}

static bool is_young(const Collection *collection) { return g_strcmp0(collection->kind, "Young") == 0; }

/* HotSpot's Serial may begin a young collection, and leave the work to a full one. Where a log gives no copying at all,
 * that looks the same as a young collection whose objects all survive. */
static bool may_have_given_up(const Collection *collection) {
    return !is_known(collection->copied) && is_known(collection->used_after) &&
           collection->used_after == collection->used_before;
}

/* The logs of ZGC and Shenandoah do not say what a cycle copied, nor always whether it was a young one. */
static double copied_when_young(const Collection *collection, bool shows_copying) {
    static const char *const never_young[] = {"Full", "Initial Mark", "Remark", "Cleanup", NULL};
    if (is_young(collection))
        return shows_copying && may_have_given_up(collection) ? 0 : known(collection->copied);
    return is_known(collection->copied) || g_strv_contains(never_young, collection->kind ?: "") ? 0 : NAN;
}

static bool shows_any_copying(const Recording *recording) {
    FOR_EACH_IN(const Collection, collection, recording->collections)
        if (is_known(collection->copied))
            return true;
    return false;
}

static void measure_survival(const Observation *observation, Sample *sample) {
    double survived = 0, freed = 0, peak_live = NAN;
    FOR_EACH_IN(const Collection, collection, observation->recording->collections) {
        if (!observation_holds(observation, collection->start))
            continue;
        peak_live = fmax(peak_live, known(collection->live));
        if (is_young(collection) && !may_have_given_up(collection) && is_known(collection->used_after)) {
            survived += known(collection->copied);
            freed += known(collection->used_before) - known(collection->used_after);
        }
    }
    /* Where nothing was copied, either nothing survived or survivors stay in place. */
    sample_set(sample, METRIC_SURVIVAL, survived > 0 ? 100 * survived / (survived + fmax(0, freed)) : NAN);
    sample_set(sample, METRIC_PEAK_LIVE, peak_live / MIB);
}

static void measure_work(const Observation *observation, Sample *sample) {
    const Recording *recording = observation->recording;
    double allocated = NAN, copied = 0, young_copied = 0, promoted = NAN;
    guint full_count = 0;
    bool shows_copying = shows_any_copying(recording);
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(Nanoseconds));
    for (guint i = 0; i < recording->collections->len; i++) {
        const Collection *collection = &g_array_index(recording->collections, Collection, i);
        if (!observation_holds(observation, collection->start) || g_strcmp0(collection->kind, OCCUPANCY_READING) == 0)
            continue;
        accumulate(&allocated, collection->allocated);
        full_count += g_strcmp0(collection->kind, "Full") == 0 || g_strcmp0(collection->kind, "Degenerated GC") == 0;
        copied += known(collection->copied);
        young_copied += copied_when_young(collection, shows_copying);
        accumulate(&promoted, collection->promoted);
        g_array_append_vals(ids, &(int64_t){collection->id}, 1);
    }
    times_sort(ids);
    size_t distinct = 0;
    for (guint i = 0; i < ids->len; i++)
        distinct += i == 0 || g_array_index(ids, int64_t, i) != g_array_index(ids, int64_t, i - 1);
    allocated = either(GROWTH(observation, totals->allocated), allocated) / MIB;
    sample_set(sample, METRIC_COLLECTIONS, distinct);
    sample_set(sample, METRIC_FULL_COLLECTIONS, full_count);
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
    measure_compiling(observation, sample);
    if (observation->recording->shows_other_stops)
        measure_other_stops(observation, sample);
    measure_survival(observation, sample);
    if (observation->recording->shows_collections)
        measure_work(observation, sample);
    measure_memory(observation, sample);
    measure_latency(observation, sample);
}

void measure_from_outside(const Outcome *outcome, Sample *sample) {
    sample_set(sample, METRIC_PROCESS_TIME, known(outcome->wall) / 1e9);
    sample_set(sample, METRIC_RUN_QUEUE, known(outcome->run_queue) / 1e6);
    sample_set(sample, METRIC_STEAL, known(outcome->steal) / 1e6);
    sample_set(sample, METRIC_LOST, known(outcome->lost) / 1e6);
    sample_set(sample, METRIC_CHILDREN_CPU, known(outcome->children_cpu) / 1e9);
}

void measure_outline(const Observation *observation, Sample *sample) {
    measure_time(observation, sample);
    sample_set(sample, METRIC_HEAP, known(observation->recording->heap_max) / MIB);
}
