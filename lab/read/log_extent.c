/* log_extent.c: see log_extent.h. */
#include "lab/read/log_extent.h"

#include "lab/base/statistics.h"
#include "lab/read/log_kind.h"
#include "lab/read/log_vm.h"
#include "lab/read/storage.h"

#include <inttypes.h>

#define LINES_ARE_LOST "Lines are lost, so the log gives no totals and is not ranked: "

LogExtent log_extent_begin(void) { return (LogExtent){.ids = NEW_ARRAY(int64_t)}; }

void log_extent_clear(LogExtent *extent) { g_array_unref(extent->ids); }

/* For a line that shows no tags. HotSpot's ZGC logs its pauses under gc+phases. */
static bool is_always_plain(const LogLine *line) {
    return log_line_collector(line) || log_line_is_stall(line) ||
           (is_known(line->sizes.after) && (log_line_is_pause(line) || log_line_is_about_zgc_cycle(line))) ||
           log_line_starts(line, "Concurrent cleanup");
}

void log_extent_take(LogExtent *extent, const LogLine *line) {
    if (!extent->has_plain_lines)
        extent->has_plain_lines = line->tags ? g_str_equal(line->tags, "gc") : is_always_plain(line);
    GArray *ids = extent->ids;
    if (is_known(line->id) && (ids->len == 0 || g_array_index(ids, int64_t, ids->len - 1) != line->id))
        g_array_append_val(ids, line->id);
}

void log_extent_take_notice(LogExtent *extent, const LogLine *line) {
    if (is_known(line->id))
        return;
    const char *count = line->text + strspn(line->text, " ");
    int64_t messages = scan_number(&count, 1);
    if (g_str_equal(count, " messages dropped due to async logging"))
        extent->dropped = add_known(extent->dropped, messages);
    extent->has_run_out |= strstr(line->text, "Terminating due to java.lang.OutOfMemoryError") ||
                           strstr(line->text, "in thread \"main\" java.lang.OutOfMemoryError");
}

/* ---- What is missing ---- */

/* A cycle of these that is cancelled at once takes an id, and logs nothing. */
static bool may_skip_an_id(const Recording *recording) {
    return log_vm_collector_is(recording, "shenandoah") || log_vm_collector_is(recording, "cms");
}

static void find_missing_ids(const LogExtent *extent, Recording *recording) {
    const int64_t *ids = (const int64_t *)extent->ids->data;
    guint count = extent->ids->len, first = 0;
    times_sort(extent->ids);
    if (!extent->has_start && ids[0] > 0) {
        recording->lacks_start = true;
        while (extent->has_cycles && first + 1 < count && ids[first] == ids[0])
            first++; /* the lowest may be that of a cycle which began long before the log does */
    }
    int64_t missing = 0, first_missing = UNKNOWN, next = recording->lacks_start ? ids[first] : 0;
    for (guint i = first; i < count; next = ids[i++] + 1) {
        if (ids[i] - next > may_skip_an_id(recording)) {
            first_missing = missing ? first_missing : next;
            missing += ids[i] - next;
        }
    }
    if (recording->lacks_start)
        recording_add_limit(recording,
                            "The log is only a part of the run, so it is not ranked: the lines before GC(%" PRId64
                            ") are lost.",
                            ids[first]);
    recording->lost_lines = missing > 0;
    if (missing > 0)
        recording_add_limit(recording,
                            LINES_ARE_LOST "%" PRId64 " collections are missing, the first being GC(%" PRId64 ").",
                            missing, first_missing);
}

static void find_losses(const LogExtent *extent, Recording *recording) {
    if (recording->shows_collections && extent->ids->len > 0)
        find_missing_ids(extent, recording);
    int64_t unended = extent->has_pause_lines ? extent->lost_pauses : 0;
    if (unended > 0)
        recording_add_limit(recording, LINES_ARE_LOST "%" PRId64 " pauses begin and do not end.", unended);
    if (extent->dropped > 0)
        recording_add_limit(recording, LINES_ARE_LOST "-Xlog:async dropped %" PRId64 " messages.", extent->dropped);
    recording->lost_lines |= unended > 0 || extent->dropped > 0;
}

/* ---- What was logged ---- */

/* The flags for pauses and stalls are set already if there was any. */
static void settle_what_shows(const LogExtent *extent, Recording *recording) {
    bool is_plain = extent->has_plain_lines;
    bool shows_all_work = is_plain && (!extent->has_events || !log_vm_collector_is(recording, "zgc"));
    recording->shows_pauses |= shows_all_work && (recording->collector || !extent->has_events);
    recording->shows_other_stops = extent->has_safepoints;
    recording->shows_collections = is_plain || extent->has_pause_lines;
    recording->shows_phases = extent->has_cycles || shows_all_work;
    recording->shows_stalls |=
        is_plain && !log_vm_collector_is(recording, "shenandoah") && g_strcmp0(recording->vm, "Midden") != 0;
}

static void describe_span(const LogExtent *extent, Recording *recording) {
    if (extent->has_run_out)
        recording_add_limit(recording, "The run is cut off: it ended in an OutOfMemoryError.");
    else if (recording->cut_off)
        recording_add_limit(recording, "The log is cut off: the VM was killed or is still running.");
    else if (!recording->complete)
        recording_add_limit(recording, "The log does not say when the VM exited, so the run ends at its last line.");
    if (!is_known(recording->end))
        recording_add_limit(recording, "The log has no times, so it shows no throughput, utilisation or timeline. "
                                       "The decorator uptimenanos adds them.");
    else if (!extent->has_fine_clock)
        recording_add_limit(recording, "The log's times are whole milliseconds, so utilisation in windows of a few "
                                       "milliseconds is approximate.");
    if (!extent->has_start && !recording->lacks_start)
        recording_add_limit(recording, "The log lacks the VM's first lines, so it may be only a part of the run.");
}

static void describe_events(const LogExtent *extent, Recording *recording) {
    if (!recording->shows_pauses)
        recording_add_limit(recording, "The log does not show pauses. For ZGC, -Xlog:gc* adds them.");
    else if (!extent->has_safepoints && extent->has_pause_lines)
        recording_add_limit(recording,
                            "Pauses lack the time to safepoint, so they are too short. -Xlog:safepoint adds it.");
    if (!recording->shows_collections)
        recording_add_limit(recording, "The log does not show collections. -Xlog:gc adds them.");
    if (!recording->shows_stalls)
        recording_add_limit(recording, "The log does not show the delays of single threads by pacing or by waiting "
                                       "for memory, so utilisation may be too high.");
}

static void describe_costs(const LogExtent *extent, Recording *recording) {
    recording_add_limit(recording,
                        "A log rounds the heap's sizes down to MiB, and allocation is estimated from those.");
    recording_add_limit(recording, extent->has_cpu
                                       ? "A log gives the CPU time of pauses only, to 10 ms each. Only for an "
                                         "iteration that the lab timed is it that of all the collector's threads."
                                       : "The log shows no CPU time.");
    recording_add_limit(
        recording, "A log shows no workers' time, counters or resident memory, nor what a full collection copied.");
}

void log_extent_finish(LogExtent *extent, Recording *recording) {
    recording->complete &= !extent->has_run_out;
    recording->cut_off = extent->has_run_out || (!recording->complete && extent->is_open);
    settle_what_shows(extent, recording);
    find_losses(extent, recording);
    describe_span(extent, recording);
    describe_events(extent, recording);
    describe_costs(extent, recording);
}
