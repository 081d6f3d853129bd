/* observation.c: see observation.h. */
#include "lab/study/observation.h"

#include "lab/study/latency.h"

static const Nanoseconds metering_window = 100000000;

bool observation_holds(const Observation *observation, Nanoseconds start) {
    const Outcome *outcome = observation->outcome;
    return !outcome_is_timed(outcome) || (start >= outcome->timed_start && start < outcome->timed_end);
}

static const Totals *mark_at(const Recording *recording, Nanoseconds time) {
    for (guint i = 0; i < recording->marks->len; i++)
        if (g_array_index(recording->marks, Totals, i).time == time)
            return &g_array_index(recording->marks, Totals, i);
    return NULL;
}

/* A log stops at its last event, but the process went on to its exit. */
static Span observed_span(const Recording *recording, const Outcome *outcome) {
    if (!is_known(recording->start))
        return (Span){0, 0};
    if (outcome_is_timed(outcome))
        return (Span){outcome->timed_start, outcome->timed_end};
    bool stops_early = !recording->complete && !recording->cut_off && is_known(outcome->wall);
    return (Span){recording->start, stops_early ? MAX(recording->end, outcome->wall) : recording->end};
}

static void add_stops(Observation *observation) {
    const Recording *recording = observation->recording;
    for (guint i = 0; i < recording->pauses->len; i++) {
        const Pause *pause = &g_array_index(recording->pauses, Pause, i);
        stops_add_pause(&observation->stops, (Span){pause->start, pause->start + pause->duration});
    }
    for (guint i = 0; i < recording->stalls->len; i++) {
        const Stall *stall = &g_array_index(recording->stalls, Stall, i);
        stops_add_stall(&observation->stops, stall->thread, (Span){stall->start, stall->start + stall->duration});
    }
}

/* A concurrent collection may start before the last one ended, but the line never turns back. */
static void add_occupancy(Observation *observation, Nanoseconds time, Bytes used) {
    GArray *line = observation->occupancy;
    Span run = observation->stops.run;
    Point point = {in_seconds(MIN(time, run.end) - run.start), in_mebibytes(used)};
    if (line->len > 0)
        point.x = fmax(point.x, g_array_index(line, Point, line->len - 1).x);
    if (is_known(used))
        g_array_append_val(line, point);
}

static void trace_occupancy(Observation *observation) {
    const GArray *collections = observation->recording->collections;
    Span run = observation->stops.run;
    add_occupancy(observation, run.start,
                  observation->before ? observation->before->used
                  : run.start == 0    ? 0
                                      : UNKNOWN);
    for (guint i = 0; i < collections->len; i++) {
        const Collection *collection = &g_array_index(collections, Collection, i);
        if (!is_known(collection->start) || !observation_holds(observation, collection->start))
            continue;
        add_occupancy(observation, collection->start, collection->used_before);
        add_occupancy(observation, collection->start + MAX(0, collection->duration), collection->used_after);
    }
    add_occupancy(observation, run.end, observation->after ? observation->after->used : UNKNOWN);
    if (observation->occupancy->len < 2)
        g_array_set_size(observation->occupancy, 0);
}

Observation observation_make(const Recording *recording, const Outcome *outcome, bool first) {
    Observation observation = {.recording = recording,
                               .outcome = outcome,
                               .first = first,
                               .stops = stops_begin(observed_span(recording, outcome)),
                               .occupancy = g_array_new(false, false, sizeof(Point))};
    if (outcome_is_timed(outcome)) {
        observation.before = mark_at(recording, outcome->timed_start);
        observation.after = observation.before ? mark_at(recording, outcome->timed_end) : NULL;
    } else if (is_known(recording->totals.time)) {
        observation.after = &recording->totals;
    }
    for (guint i = recording->pauses->len; i-- > 0;) {
        if (observation_holds(&observation, g_array_index(recording->pauses, Pause, i).start)) {
            observation.pauses = &g_array_index(recording->pauses, Pause, i);
            observation.pause_count++;
        }
    }
    if (is_known(recording->start)) {
        add_stops(&observation);
        trace_occupancy(&observation);
    }
    stops_finish(&observation.stops);
    return observation;
}

bool observation_read_requests(Observation *observation, GError **error) {
    if (!observation->outcome->latencies)
        return true;
    g_autoptr(GArray) requests = requests_read(observation->outcome->latencies, error);
    const Nanoseconds smoothings[LATENCY_KINDS] = {SMOOTHING_NONE, metering_window, SMOOTHING_FULL};
    for (LatencyKind kind = 0; requests && requests->len > 0 && kind < LATENCY_KINDS; kind++) {
        observation->latencies[kind] = latencies(requests, smoothings[kind]);
        times_sort(observation->latencies[kind]);
    }
    return requests != NULL;
}

void observation_clear(Observation *observation) {
    stops_clear(&observation->stops);
    g_array_unref(observation->occupancy);
    for (LatencyKind kind = 0; kind < LATENCY_KINDS; kind++)
        g_clear_pointer(&observation->latencies[kind], g_array_unref);
}
