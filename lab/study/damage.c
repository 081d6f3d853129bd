/* damage.c: see damage.h. Files are measured in lines, which a change of line ends leaves alone. */
#include "lab/study/damage.h"

#include "lab/read/lines.h"

#include <inttypes.h>

bool recording_check_whole(const Recording *recording, GError **error) {
    const char *kind = recording->is_trace ? "trace" : "log";
    if (recording->lost_lines || recording->lacks_start)
        return fail(error, "the %s has lost lines", kind);
    return recording->complete || fail(error, "the %s is cut off: it does not reach the VM's exit", kind);
}

int64_t count_lines(const char *path) {
    g_autoptr(Lines) lines = path ? lines_open(path, NULL) : NULL;
    int64_t count = 0;
    while (lines && lines_next(lines, NULL))
        count++;
    return lines ? count : UNKNOWN;
}

static bool check_length(const char *what, int64_t lines, int64_t before, GError **error) {
    return !is_known(before) || lines == before ||
           fail(error, "its %s had %" PRId64 " lines when the run ended, and has %" PRId64, what, before,
                MAX(lines, 0));
}

static Recording *read_checked(const Outcome *outcome, bool keeps_events, GError **error) {
    const char *path = outcome->recording;
    if (!path)
        return fail(error, "it has no trace.jsonl or gc.log"), NULL;
    g_autoptr(Recording) recording = !keeps_events ? recording_read_outline(path, error)
                                     : outcome_is_timed(outcome)
                                         ? recording_read_between(path, outcome->timed_start, outcome->timed_end, error)
                                         : recording_read(path, error);
    int64_t latency_lines = is_known(outcome->latency_lines) ? count_lines(outcome->latencies) : UNKNOWN;
    bool is_intact = recording && recording_check_whole(recording, error) &&
                     check_length("recording", recording->lines, outcome->recording_lines, error) &&
                     check_length("latencies.csv", latency_lines, outcome->latency_lines, error);
    return is_intact ? g_steal_pointer(&recording) : NULL;
}

Recording *outcome_recording(const Outcome *outcome, GError **error) { return read_checked(outcome, true, error); }

bool outcome_check(const Outcome *outcome, GError **error) {
    g_autoptr(Recording) outline = read_checked(outcome, false, error);
    return outline != NULL;
}
