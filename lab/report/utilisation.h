/* utilisation.h: how much of any window of time a mutator was free to run. Both measures are exact. */
#pragma once

#include "lab/base/units.h"

/* [start, end) */
typedef struct Span {
    Nanoseconds start, end;
} Span;

static inline Nanoseconds span_length(Span span) { return span.end - span.start; }

/* Sorts an array of Span by start, keeping the order of equals. */
void spans_sort(GArray *spans);

/* Sorts an array of Span, cuts it to `run`, and joins those that overlap or touch. Returns their total length. */
Nanoseconds spans_merge(GArray *spans, Span run);

/* A new array that is the merger of two merged ones. */
GArray *spans_union(const GArray *some, const GArray *others);

typedef struct Utilisation {
    double minimum; /* MMU (Cheng and Blelloch, 2001): the least share left to the mutator in a window of this length */
    double bounded; /* BMU (Sachindran et al., 2004): the least in a window of this length or longer */
} Utilisation;

/* Takes a few passes over `paused`. Both are NAN if the window is longer than the run.
 * Requires: `paused` was merged for this run, and window > 0. */
Utilisation utilisation(const GArray *paused, Span run, Nanoseconds window);
