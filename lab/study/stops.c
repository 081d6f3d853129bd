/* stops.c: see stops.h. */
#include "lab/study/stops.h"

#include <math.h>

Nanoseconds window_length(size_t window) { return llround(1000 * exp10((double)window / WINDOWS_PER_DECADE)); }

Stops stops_begin(Span run) {
    return (Stops){.run = run,
                   .paused = g_array_new(false, false, sizeof(Span)),
                   .stalled = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
}

void stops_add_pause(Stops *stops, Span pause) { g_array_append_val(stops->paused, pause); }

void stops_add_stall(Stops *stops, gsize thread, Span stall) {
    GArray *stalls = g_hash_table_lookup(stops->stalled, GSIZE_TO_POINTER(thread));
    if (!stalls) {
        stalls = g_array_new(false, false, sizeof(Span));
        g_hash_table_insert(stops->stalled, GSIZE_TO_POINTER(thread), stalls);
    }
    g_array_append_val(stalls, stall);
}

/* `spans` is how many each window must visit. */
static size_t window_stride(size_t spans) {
    return spans <= 2000000 ? 1 : spans <= 6000000 ? 3 : spans <= 15000000 ? 6 : WINDOWS_PER_DECADE;
}

static void lower_utilisation(Stops *stops, const GArray *paused) {
    for (size_t window = 0; window < WINDOWS; window++)
        if (!isnan(stops->worst[window].minimum))
            stops->worst[window] = utilisation(paused, window_length(window), stops->worst[window]);
}

void stops_finish(Stops *stops) {
    stops->paused_time = spans_merge(stops->paused, stops->run);
    size_t spans = stops->paused->len;
    g_autoptr(GList) threads = g_hash_table_get_values(stops->stalled);
    for (GList *thread = threads; thread; thread = thread->next) {
        stops->stalled_time += spans_merge(thread->data, stops->run);
        spans += stops->paused->len + ((GArray *)thread->data)->len;
    }
    for (size_t window = 0; window < WINDOWS; window++) {
        bool wanted = window % window_stride(spans) == 0 && window_length(window) <= span_length(stops->run);
        stops->worst[window] = wanted ? UTILISATION_FULL : (Utilisation){NAN, NAN};
    }
    lower_utilisation(stops, stops->paused);
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(Span));
    for (GList *thread = threads; thread; thread = thread->next) {
        spans_unite(own, stops->paused, thread->data);
        lower_utilisation(stops, own);
    }
}

void stops_clear(Stops *stops) {
    g_array_unref(stops->paused);
    g_hash_table_unref(stops->stalled);
}
