/* latency.c: see latency.h. */
#include "lab/study/latency.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { LONGEST_ROW = 1024 };

/* A row ends with its start and end, after whatever names its thread. */
static bool parse_request(char *row, Span *request) {
    char *end = strrchr(row, ',');
    if (!end)
        return false;
    *end++ = '\0';
    char *start = strrchr(row, ',');
    const gint64 limit = INT64_MAX / 4; /* so that adding a window cannot overflow */
    return g_ascii_string_to_signed(g_strstrip(start ? start + 1 : row), 10, -limit, limit, &request->start, NULL) &&
           g_ascii_string_to_signed(g_strstrip(end), 10, request->start, limit, &request->end, NULL);
}

GArray *requests_read(const char *path, GError **error) {
    FILE *file = fopen(path, "r");
    if (!file) {
        fail(error, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GArray) requests = g_array_new(false, false, sizeof(Span));
    char row[LONGEST_ROW];
    bool ok = true;
    for (size_t line = 1; ok && fgets(row, sizeof row, file); line++) {
        Span request;
        if (line == 1)
            ok = g_str_has_suffix(g_strchomp(row), "start_ns,end_ns") ||
                 fail(error, "%s:1: the header must be thread,start_ns,end_ns", path);
        else if (*g_strstrip(row) == '\0')
            continue;
        else if (parse_request(row, &request))
            g_array_append_val(requests, request);
        else
            ok = fail(error, "%s:%zu: expected a thread, a start, and an end no earlier than the start", path, line);
    }
    fclose(file);
    spans_sort(requests);
    return ok ? g_steal_pointer(&requests) : NULL;
}

GArray *latencies(const GArray *requests, Nanoseconds smoothing) {
    const Span *all = (const Span *)requests->data;
    GArray *result = g_array_sized_new(false, false, sizeof(Nanoseconds), requests->len);
    for (size_t i = 0, first = 0, last = 0; i < requests->len; i++) {
        while (all[first].start < all[i].start - smoothing / 2)
            first++;
        while (last + 1 < requests->len && all[last].start < all[i].start + smoothing / 2)
            last++;
        Nanoseconds arrival = all[i].start;
        if (last > first) {
            double share = (double)(i - first) / (last - first);
            arrival = MIN(arrival, all[first].start + llround(share * (all[last].start - all[first].start)));
        }
        Nanoseconds latency = all[i].end - arrival;
        g_array_append_val(result, latency);
    }
    return result;
}
