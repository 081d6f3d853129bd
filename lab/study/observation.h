/* observation.h: the part of one run that counts: its timed iteration, or all of it. It lasts as long as its recording.
 */
#pragma once

#include "lab/read/recording.h"
#include "lab/study/distribution.h"
#include "lab/study/outcome.h"
#include "lab/study/stops.h"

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

/* NAN for what is UNKNOWN, which then spreads through arithmetic by itself. */
static inline double known(int64_t value) { return is_known(value) ? (double)value : NAN; }

/* How much one of the running totals grew. `field` is an expression in `totals`. */
#define GROWTH(observation, field)                   \
    ({                                               \
        const Totals *totals = (observation)->after; \
        double growth = totals ? known(field) : NAN; \
        totals = (observation)->before;              \
        totals ? growth - known(field) : growth;     \
    })

Observation observation_make(const Recording *recording, const Outcome *outcome, bool first);

/* Reads the outcome's requests, if it has any. */
bool observation_read_requests(Observation *observation, GError **error);

/* Whether an event that starts at this time counts. */
bool observation_holds(const Observation *observation, Nanoseconds start);

void observation_clear(Observation *observation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Observation, observation_clear)
