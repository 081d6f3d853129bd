/* distribution.c: see distribution.h. */
#include "lab/study/distribution.h"

/* A step is kept once it is this much longer than the last that was, or this many percent higher. */
static const double visible_growth = 1.03, visible_rise = 0.5;

Distribution distribution_of(GArray *durations) {
    size_t count = durations->len;
    Distribution distribution = {count, NAN, NAN, NAN, NAN, g_array_new(false, false, sizeof(Point))};
    if (count == 0)
        return distribution;
    times_sort(durations);
    const Nanoseconds *sorted = (const Nanoseconds *)durations->data;
    distribution.p50 = in_milliseconds(percentile(sorted, count, P50));
    distribution.p95 = in_milliseconds(percentile(sorted, count, P95));
    distribution.p99 = in_milliseconds(percentile(sorted, count, P99));
    distribution.max = in_milliseconds(percentile(sorted, count, P100));

    Point last = {0, 0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end] == sorted[first])
            end++;
        Point below = {in_milliseconds(sorted[first]), 100.0 * first / count}, top = {below.x, 100.0 * end / count};
        if (first > 0 && end < count && top.x < last.x * visible_growth && top.y < last.y + visible_rise)
            continue;
        if (first == 0 || top.y - below.y >= visible_rise / 4)
            g_array_append_val(distribution.steps, below);
        g_array_append_val(distribution.steps, top);
        last = top;
    }
    return distribution;
}

void distribution_clear(Distribution *distribution) { g_clear_pointer(&distribution->steps, g_array_unref); }
