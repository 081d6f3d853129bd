/* stops.h: when mutators could not run: all of them in a pause, and one at a time in a stall. */
#pragma once

#include "lab/report/utilisation.h"

typedef struct Stops {
    Span run;
    GArray *paused;      /* of Span */
    GHashTable *stalled; /* from a thread's key to an array of Span */
    Nanoseconds paused_time, stalled_time;
} Stops;

Stops stops_begin(Span run);
void stops_add_pause(Stops *stops, Span pause);

/* `thread` is any number that tells threads apart. */
void stops_add_stall(Stops *stops, gsize thread, Span stall);

/* Merges what was added, and totals it. Call it before the next two. */
void stops_finish(Stops *stops);

/* How many spans stops_utilisation must visit for each window. */
size_t stops_effort(const Stops *stops);

/* For each window, the utilisation of the thread that was worst off, counting its own stalls as pauses. */
void stops_utilisation(const Stops *stops, const Nanoseconds *windows, size_t count, Utilisation *worst);

void stops_clear(Stops *stops);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stops, stops_clear)
