/* marker.h: marks a whole heap in a side bitmap, leaving headers alone. */
#pragma once

#include "kit/mark_bitmap.h"
#include "kit/trace_team.h"

/* The bitmap does not show where one live object ends and the next begins. So that workers can start in the middle of
 * the heap, the marker notes each object that lies across a multiple of this. */
#define CHUNK_BYTES (128 * KIB)

typedef struct Marker {
    TraceTeam team;
    MarkBitmap bitmap;
    Range heap;
    Object **straddlers;
} Marker;

Marker marker_create(Range heap, Gang *gang);
void marker_destroy(Marker *marker);

/* Marks all that is live, processes references, and clears the weak roots, classes' included, of all that is not.
 * Requires stopped mutators and a clear marker. Returns the live bytes. */
size_t marker_mark_heap(Marker *marker, Encoding encoding);

/* The marked object that lies on both sides of a multiple of CHUNK_BYTES, or NULL. NULL for any other address. */
Object *marker_straddler(const Marker *marker, const char *address);

/* Forgets the marks in a range that starts on a block. Threads may clear different ranges at once. */
void marker_clear(Marker *marker, Range range);
