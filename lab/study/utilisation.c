/* utilisation.c: see utilisation.h. */
#include "lab/study/utilisation.h"

#include "lab/base/statistics.h"

static gint compare_starts(gconstpointer a, gconstpointer b) {
    const Span *left = a, *right = b;
    return COMPARE(left->start, right->start);
}

void spans_sort(GArray *spans) { g_array_sort(spans, compare_starts); }

static Nanoseconds merge_sorted(GArray *spans, Span run) {
    Span *all = (Span *)spans->data;
    size_t kept = 0;
    for (size_t i = 0; i < spans->len; i++) {
        Span span = {MAX(all[i].start, run.start), MIN(all[i].end, run.end)};
        if (span.end <= span.start)
            continue;
        if (kept > 0 && span.start <= all[kept - 1].end)
            all[kept - 1].end = MAX(all[kept - 1].end, span.end);
        else
            all[kept++] = span;
    }
    g_array_set_size(spans, kept);
    Nanoseconds total = 0;
    for (size_t i = 0; i < kept; i++)
        total += span_length(all[i]);
    return total;
}

Nanoseconds spans_merge(GArray *spans, Span run) {
    spans_sort(spans);
    return merge_sorted(spans, run);
}

void spans_unite(GArray *both, const GArray *some, const GArray *others) {
    g_array_set_size(both, some->len + others->len);
    const Span *left = (const Span *)some->data, *right = (const Span *)others->data;
    for (size_t i = 0, j = 0; i + j < both->len;) {
        Span *next = &g_array_index(both, Span, i + j);
        *next = j == others->len || (i < some->len && left[i].start < right[j].start) ? left[i++] : right[j++];
    }
    merge_sorted(both, (Span){INT64_MIN, INT64_MAX});
}

/* A window that starts inside a pause loses nothing by sliding back to that pause's start, and one that starts between
 * pauses loses nothing by sliding on to the next. So only windows that start with a pause need trying. One that
 * overhangs the run's end holds no more than the last that fits, and that one holds no more than it. */
static Nanoseconds most_paused(const Span *pauses, size_t count, Nanoseconds window) {
    Nanoseconds most = 0, whole = 0; /* the length of pauses[first..next), which lie wholly in the window */
    for (size_t first = 0, next = 0; first < count && most < window; first++) {
        Nanoseconds end = pauses[first].start + window;
        for (; next < count && pauses[next].end <= end; next++)
            whole += span_length(pauses[next]);
        most = MAX(most, whole + (next < count ? MAX(0, end - pauses[next].start) : 0));
        whole -= span_length(pauses[first]);
    }
    return most;
}

/* Of the stretches from a pause's start to a pause's end that last `window` or longer, takes the one whose paused time
 * most exceeds `share` of its length, and returns its own paused share. Returns `share` if none exceeds it. */
static double denser_share(const Span *pauses, size_t count, Nanoseconds window, double share) {
    double best = share, best_excess = 0, start_excess = INFINITY;
    Nanoseconds before_first = 0, through_last = 0, start = 0, before_start = 0;
    for (size_t first = 0, last = 0; last < count; last++) {
        through_last += span_length(pauses[last]);
        for (; first <= last && pauses[last].end - pauses[first].start >= window; first++) {
            double excess = before_first - share * (pauses[first].start - pauses[0].start);
            if (excess < start_excess) {
                start_excess = excess;
                start = pauses[first].start;
                before_start = before_first;
            }
            before_first += span_length(pauses[first]);
        }
        double excess = through_last - share * (pauses[last].end - pauses[0].start) - start_excess;
        if (excess > best_excess) {
            best_excess = excess;
            best = (double)(through_last - before_start) / (pauses[last].end - start);
        }
    }
    return best;
}

/* The worst of the longer windows runs from a pause's start to a pause's end. Dinkelbach's method finds it: ask for a
 * denser one until there is none, which converges as fast as Newton's. */
Utilisation utilisation(const GArray *paused, Nanoseconds window, Utilisation so_far) {
    if (so_far.minimum == 0)
        return so_far;
    const Span *pauses = (const Span *)paused->data;
    double in_window = (double)most_paused(pauses, paused->len, window) / window;
    double densest = fmax(in_window, 1 - so_far.bounded);
    while (densest < 1) {
        double denser = denser_share(pauses, paused->len, window, densest);
        if (denser <= densest)
            break;
        densest = denser;
    }
    return (Utilisation){fmin(so_far.minimum, 1 - in_window), 1 - densest};
}
