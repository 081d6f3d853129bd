/* contention.c: see contention.h. */
#include "lab/base/contention.h"

#include "lab/base/clock.h"
#include "lab/base/files.h"

#include <math.h>
#include <sched.h>
#include <unistd.h>

/* Readings are frequent at first, for the sake of short runs. */
enum { SHORTEST_INTERVAL = 5000000, LONGEST_INTERVAL = 100000000, READINGS_SO_FAR = 8, INTERVAL_OVER_COST = 100 };

/* Columns of /proc/stat after a processor's name, and of /proc/PID/stat after the program's. */
enum { IDLE_COLUMN = 3, IO_WAIT_COLUMN = 4, STEAL_COLUMN = 7, CHILDREN_USER_COLUMN = 13, CHILDREN_SYSTEM_COLUMN = 14 };

typedef struct ThreadTimes {
    Nanoseconds cpu, wait;
} ThreadTimes;

struct ContentionMeter {
    GArray *readings;
    GHashTable *threads; /* from the id of each that the last reading saw to its ThreadTimes */
    cpu_set_t processors;
};

/* /proc/stat counts in these. */
static Nanoseconds tick(void) { return NANOSECONDS_PER_SECOND / sysconf(_SC_CLK_TCK); }

static Nanoseconds ticks_in_column(const char *columns, int column) {
    for (columns += strspn(columns, " "); column > 0; column--) {
        columns += strcspn(columns, " \n");
        columns += strspn(columns, " ");
    }
    return strtoll(columns, NULL, 10) * tick();
}

/* ---- Reading ---- */

/* The kernel times idleness exactly, and only samples work. So whatever is not idle or stolen is taken for work. */
static void read_processors(const ContentionMeter *meter, ContentionReading *reading) {
    g_autofree char *text = read_file("/proc", "stat");
    reading->time = read_clock(CLOCK_MONOTONIC);
    Nanoseconds idle = 0, steal = 0, count = 0;
    for (char *line = text; line && (line = strstr(line, "\ncpu"));) {
        if (!CPU_ISSET(strtoul(line + strlen("\ncpu"), &line, 10), &meter->processors))
            continue;
        idle += ticks_in_column(line, IDLE_COLUMN) + ticks_in_column(line, IO_WAIT_COLUMN);
        steal += ticks_in_column(line, STEAL_COLUMN);
        count++;
    }
    const ContentionReading *first = meter->readings->len ? (ContentionReading *)meter->readings->data : reading;
    reading->steal = count ? steal : -1;
    reading->busy = count * (reading->time - first->time) - idle - steal;
}

static void read_threads(ContentionMeter *meter, GPid process, ContentionReading *reading) {
    g_autoptr(GHashTable) before = meter->threads;
    meter->threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", process);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *file = g_build_filename(name, "schedstat", NULL), *text = read_file(folder, file);
        if (!text)
            continue;
        char *rest;
        gpointer id = GSIZE_TO_POINTER(strtoul(name, NULL, 10));
        ThreadTimes now = {.cpu = strtoll(text, &rest, 10)};
        now.wait = strtoll(rest, NULL, 10);
        const ThreadTimes *last = g_hash_table_lookup(before, id) ?: &(ThreadTimes){0};
        reading->seen_cpu += MAX(0, now.cpu - last->cpu);
        reading->seen_wait += MAX(0, now.wait - last->wait);
        g_hash_table_insert(meter->threads, id, g_memdup2(&now, sizeof now));
    }
}

/* Of those that it has waited for. */
static Nanoseconds children_cpu_time(GPid process) {
    g_autofree char *folder = g_strdup_printf("/proc/%d", process), *text = read_file(folder, "stat");
    const char *name_end = text ? strrchr(text, ')') : NULL;
    return name_end ? ticks_in_column(name_end + 1, CHILDREN_USER_COLUMN) +
                          ticks_in_column(name_end + 1, CHILDREN_SYSTEM_COLUMN)
                    : 0;
}

ContentionMeter *contention_meter_new(void) {
    ContentionMeter *meter = g_new0(ContentionMeter, 1);
    meter->readings = g_array_new(false, false, sizeof(ContentionReading));
    meter->threads = g_hash_table_new(NULL, NULL);
    sched_getaffinity(0, sizeof meter->processors, &meter->processors);
    ContentionReading first = {0};
    read_processors(meter, &first);
    g_array_append_val(meter->readings, first);
    return meter;
}

Nanoseconds contention_meter_read(ContentionMeter *meter, GPid process) {
    Nanoseconds spent = read_clock(CLOCK_THREAD_CPUTIME_ID);
    ContentionReading reading = g_array_index(meter->readings, ContentionReading, meter->readings->len - 1);
    read_threads(meter, process, &reading);
    Nanoseconds cpu = process_cpu_time(process) + children_cpu_time(process);
    reading.cpu = MAX(reading.cpu, cpu);
    read_processors(meter, &reading);
    g_array_append_val(meter->readings, reading);
    spent = read_clock(CLOCK_THREAD_CPUTIME_ID) - spent;
    Nanoseconds elapsed = reading.time - g_array_index(meter->readings, ContentionReading, 0).time;
    return reading.time +
           MAX(CLAMP(elapsed / READINGS_SO_FAR, SHORTEST_INTERVAL, LONGEST_INTERVAL), INTERVAL_OVER_COST * spent);
}

GArray *contention_meter_finish(ContentionMeter *meter) {
    GArray *readings = meter->readings;
    g_hash_table_unref(meter->threads);
    g_free(meter);
    return readings;
}

/* ---- Working out a span ---- */

/* Each total is taken to grow evenly between two readings. */
static ContentionReading growth_between(const GArray *readings, Nanoseconds from, Nanoseconds to) {
    ContentionReading growth = {0};
    for (guint i = 1; i < readings->len; i++) {
        const ContentionReading *end = &g_array_index(readings, ContentionReading, i), *start = end - 1;
        Nanoseconds overlap = MIN(end->time, to) - MAX(start->time, from);
        double share = overlap > 0 ? (double)overlap / (end->time - start->time) : 0;
        growth.cpu += llround(share * (end->cpu - start->cpu));
        growth.seen_cpu += llround(share * (end->seen_cpu - start->seen_cpu));
        growth.seen_wait += llround(share * (end->seen_wait - start->seen_wait));
        growth.busy += llround(share * (end->busy - start->busy));
        growth.steal += llround(share * (end->steal - start->steal));
    }
    return growth;
}

/* The delay that goes with CPU time which no reading saw, such as that of brief threads, is in the whole run's ratio.
 */
Contention contention_between(const GArray *readings, Nanoseconds from, Nanoseconds to) {
    const ContentionReading *last = &g_array_index(readings, ContentionReading, readings->len - 1);
    ContentionReading span = growth_between(readings, from, to);
    Contention contention = CONTENTION_UNKNOWN;
    if (last->seen_cpu > 0)
        contention.run_queue =
            span.seen_wait + llround((double)MAX(0, span.cpu - span.seen_cpu) * last->seen_wait / last->seen_cpu);
    if (last->steal >= 0)
        contention.steal = MAX(0, span.steal);
    if (contention.run_queue < 0 || contention.steal < 0)
        return contention;
    Nanoseconds others = MAX(0, span.busy - span.cpu - tick()); /* less than a tick may be only rounding */
    double own_share = others > 0 ? (double)span.cpu / (span.cpu + others) : 1;
    contention.lost = MIN(contention.run_queue, others) + llround(own_share * contention.steal);
    return contention;
}
