/* stops.c: see stops.h. */
#include "lab/report/stops.h"

#include <math.h>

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

void stops_finish(Stops *stops) {
    stops->paused_time = spans_merge(stops->paused, stops->run);
    g_autoptr(GList) threads = g_hash_table_get_values(stops->stalled);
    for (GList *thread = threads; thread; thread = thread->next)
        stops->stalled_time += spans_merge(thread->data, stops->run);
}

size_t stops_effort(const Stops *stops) {
    size_t effort = 0;
    g_autoptr(GList) threads = g_hash_table_get_values(stops->stalled);
    for (GList *thread = threads; thread; thread = thread->next)
        effort += stops->paused->len + ((GArray *)thread->data)->len;
    return MAX(effort, stops->paused->len);
}

static void lower_to(const GArray *paused, Span run, const Nanoseconds *windows, size_t count, Utilisation *worst) {
    for (size_t i = 0; i < count; i++) {
        Utilisation found = utilisation(paused, run, windows[i]);
        worst[i] = (Utilisation){fmin(worst[i].minimum, found.minimum), fmin(worst[i].bounded, found.bounded)};
    }
}

void stops_utilisation(const Stops *stops, const Nanoseconds *windows, size_t count, Utilisation *worst) {
    for (size_t i = 0; i < count; i++)
        worst[i] = (Utilisation){NAN, NAN};
    g_autoptr(GList) threads = g_hash_table_get_values(stops->stalled);
    if (!threads)
        lower_to(stops->paused, stops->run, windows, count, worst);
    for (GList *thread = threads; thread; thread = thread->next) {
        g_autoptr(GArray) own = spans_union(stops->paused, thread->data);
        lower_to(own, stops->run, windows, count, worst);
    }
}

void stops_clear(Stops *stops) {
    g_array_unref(stops->paused);
    g_hash_table_unref(stops->stalled);
}
