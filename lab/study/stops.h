/* stops.h: when mutators could not run: all of them in a pause, and one at a time in a stall. */
#pragma once

#include "lab/study/utilisation.h"

/* Windows of utilisation run from 1 us to a day. */
enum { WINDOWS_PER_DECADE = 12, WINDOW_OF_1_MS = 3 * WINDOWS_PER_DECADE, WINDOWS = 11 * WINDOWS_PER_DECADE };

Nanoseconds window_length(size_t window);

typedef struct Stops {
    Span run;
    GArray *paused;      /* of Span */
    GHashTable *stalled; /* from a thread's key to an array of Span */

    /* What stops_finish finds. */
    Nanoseconds paused_time, stalled_time;
    /* Of the thread that was worst off, counting its own stalls as pauses. NAN for windows longer than the run. Each is
     * exact; to bound the work on a very long run, those between the powers of ten may be left NAN too. */
    Utilisation worst[WINDOWS];
} Stops;

Stops stops_begin(Span run);
void stops_add_pause(Stops *stops, Span pause);

/* `thread` is any number that tells threads apart. */
void stops_add_stall(Stops *stops, gsize thread, Span stall);

void stops_finish(Stops *stops);

void stops_clear(Stops *stops);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stops, stops_clear)
