/* observation.h: the part of one run that counts: its timed iteration, or all of it. It lasts as long as its recording.
 */
#pragma once

#include "lab/read/recording.h"
#include "lab/report/distribution.h"
#include "lab/report/outcome.h"
#include "lab/report/stops.h"

typedef enum LatencyKind { LATENCY_SIMPLE, LATENCY_METERED, LATENCY_METERED_FULL, LATENCY_KINDS } LatencyKind;

typedef struct Observation {
    const Recording *recording;
    const Outcome *outcome;
    bool first; /* of its row's invocations */

    const Totals *before, *after; /* at its two ends; either is NULL if the recording has none there */
    const Pause *pauses;          /* those that start in it */
    size_t pause_count;

    /* These two are empty, and so is stops.run, if the recording has no times. */
    Stops stops;
    GArray *occupancy; /* of Point: seconds from its start, and MiB */

    GArray *latencies[LATENCY_KINDS]; /* of Nanoseconds, sorted; NULL without requests */
} Observation;

Observation observation_make(const Recording *recording, const Outcome *outcome, bool first);

/* Reads the outcome's requests, if it has any. */
bool observation_read_requests(Observation *observation, GError **error);

/* Whether an event that starts at this time counts. */
bool observation_holds(const Observation *observation, Nanoseconds start);

void observation_clear(Observation *observation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Observation, observation_clear)
