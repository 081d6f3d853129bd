/* log_stops.h: turns a log's `Pause` and safepoint lines into pauses that count each stopped moment once.
 *
 * A pause line is held back, because the next lines may show that it was nested in another, or that several shared one
 * safepoint, whose line then gives the whole stop and the time to reach it. */
#pragma once

#include "lab/read/events.h"

typedef struct LogStops LogStops;

LogStops *log_stops_new(Recording *recording, Listener *listener);

/* A line that opens the pause `id`, which only gc* has. */
void log_stops_open(LogStops *stops, int64_t id);

/* A line that closes a pause. Takes over `collection`. */
void log_stops_close(LogStops *stops, CollectionEvent *collection, const char *cause);

/* A gc,cpu line, which follows its pause's. */
void log_stops_add_cpu(LogStops *stops, int64_t id, Nanoseconds cpu);

/* A safepoint's line. Returns false if it was not the collector's, and so is no pause. */
bool log_stops_add_safepoint(LogStops *stops, Pause safepoint);

/* Tells the listener of all that is held back. */
void log_stops_flush(LogStops *stops);

/* Whether a pause was opened and not closed. */
bool log_stops_are_open(const LogStops *stops);

/* How many earlier ones were, so that their closing lines must have been lost. */
int64_t log_stops_lost(const LogStops *stops);

void log_stops_free(LogStops *stops);
