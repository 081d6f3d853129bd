/* latency.h: the latencies of a workload's requests, defined as in DaCapo Chopin (Blackburn et al., 2025). */
#pragma once

#include "lab/study/utilisation.h"

/* Windows over which arrivals are evened out. */
#define SMOOTHING_NONE ((Nanoseconds)0)
#define SMOOTHING_FULL ((Nanoseconds)INT64_MAX / 2)

/* Reads a CSV file with the columns start_ns and end_ns into an array of Span, sorted by start. */
GArray *requests_read(const char *path, GError **error);

/* The latency of each request, in their order: an array of Nanoseconds. With no smoothing it is simple latency, end
 * less start. Otherwise it is metered: counted from when the request would have come had arrivals been even within the
 * window, if that is earlier, so that a pause also delays the requests queued behind it.
 * Requires: `requests` is sorted by start. */
GArray *latencies(const GArray *requests, Nanoseconds smoothing);
