/* log_stops.h: turns a log's `Pause` and safepoint lines into pauses that count each stopped moment once.
 *
 * A pause line is held back, because the next lines may show that it was nested in another, or that several shared one
 * safepoint, whose line then gives the whole stop and the time to reach it. */
#pragma once

#include "lab/read/events.h"

typedef struct Stops Stops;

Stops *stops_new(Recording *recording, Listener *listener);

/* A line that opens the pause `id`, which only gc* has. */
void stops_open(Stops *stops, int64_t id);

/* A line that closes a pause. Takes over `collection`. */
void stops_close(Stops *stops, CollectionEvent *collection, const char *cause);

/* A gc,cpu line, which follows its pause's. */
void stops_add_cpu(Stops *stops, int64_t id, Nanoseconds cpu);

/* A safepoint's line. Returns false if it was not the collector's, and so is no pause. */
bool stops_add_safepoint(Stops *stops, Pause safepoint);

/* Tells the listener of all that is held back. */
void stops_flush(Stops *stops);

/* Whether a pause was opened and not closed. */
bool stops_are_open(const Stops *stops);

void stops_free(Stops *stops);
