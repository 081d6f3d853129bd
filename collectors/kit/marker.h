/* marker.h: marks a whole heap in a side bitmap, leaving headers alone.
 * Every word of a live object is marked, not just its first, so counting bits measures live data. */
#pragma once

#include "kit/mark_bitmap.h"
#include "kit/tracer.h"

typedef struct Marker {
    Tracer tracer;
    MarkBitmap bitmap;
} Marker;

Marker marker_create(Range heap);
void marker_destroy(Marker *marker);

/* Marks all that is live, processes references, and clears the weak roots of all that is not.
 * Requires stopped mutators and a clear bitmap. */
void marker_mark_heap(Marker *marker, Encoding encoding);
