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

/* Makes `both` the merger of two merged arrays. */
void spans_unite(GArray *both, const GArray *some, const GArray *others);

typedef struct Utilisation {
    double minimum; /* MMU (Cheng and Blelloch, 2001): the least share left to the mutator in a window of this length */
    double bounded; /* BMU (Sachindran et al., 2004): the least in a window of this length or longer */
} Utilisation;

#define UTILISATION_FULL ((Utilisation){1, 1})

/* The lesser of `paused`'s utilisation and `so_far`, in a few passes. Requires: `paused` was merged for a run that is
 * no shorter than the window, and window > 0. */
Utilisation utilisation(const GArray *paused, Nanoseconds window, Utilisation so_far);
