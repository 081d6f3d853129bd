/* log_kind.c: see log_kind.h. */
#include "lab/read/log_kind.h"

bool log_line_is_about_pause(const LogLine *line) {
    return is_known(line->id) && line->indent == 0 && log_line_starts(line, "Pause ");
}

bool log_line_is_pause(const LogLine *line) { return log_line_is_about_pause(line) && is_known(line->duration); }

bool log_line_is_about_zgc_cycle(const LogLine *line) {
    return is_known(line->id) &&
           (log_line_starts(line, "Garbage Collection (") || log_line_starts(line, "Major Collection (") ||
            log_line_starts(line, "Minor Collection ("));
}

bool log_line_is_concurrent_phase(const LogLine *line) {
    if (!is_known(line->id) || !is_known(line->duration) || line->is_detail || line->indent > 0 ||
        log_line_is_about_pause(line) || strstr(line->text, " Stall ("))
        return false;
    return log_line_starts(line, "Concurrent ") || log_line_starts(line, "Coalescing ") ||
           g_strcmp0(line->tags, "gc") == 0;
}

/* A stall with an id is a collector thread's own. */
bool log_line_is_stall(const LogLine *line) {
    return !is_known(line->id) && is_known(line->duration) && log_line_may_be(line, "gc") &&
           g_str_has_suffix(line->text, ")") &&
           (log_line_starts(line, "Allocation Stall (") || log_line_starts(line, "Relocation Stall (") ||
            log_line_starts(line, "Pacing (") || (line->tags && !line->is_detail && strstr(line->text, " (")));
}

Nanoseconds log_line_safepoint_duration(const LogLine *line) {
    if (log_line_starts(line, STOPPED_IN_JDK_11))
        return number_between(line->text, STOPPED_IN_JDK_11, " seconds", SECOND);
    return log_line_starts(line, "Safepoint \"") ? number_between(line->text, ", Total: ", " ns", 1) : UNKNOWN;
}

bool log_line_is_safepoint(const LogLine *line) { return is_known(log_line_safepoint_duration(line)); }

static bool is_epsilon_reading(const LogLine *line) {
    return log_line_starts(line, "Heap: ") && log_line_may_be(line, "gc") && g_str_has_suffix(line->text, "%) used");
}

bool log_line_is_event(const LogLine *line) {
    return log_line_is_pause(line) || log_line_is_concurrent_phase(line) || log_line_is_stall(line) ||
           log_line_is_safepoint(line) || is_epsilon_reading(line) ||
           (log_line_is_about_zgc_cycle(line) && is_known(line->sizes.after));
}

bool log_line_has_latest_id(const LogLine *line) {
    if (log_line_is_pause(line))
        return log_line_starts(line, "Pause Young") || log_line_starts(line, "Pause Full") ||
               log_line_starts(line, "Pause Init Mark") || log_line_starts(line, "Pause Degenerated") ||
               g_str_equal(line->text, "Pause Mark Start");
    return log_line_is_about_zgc_cycle(line) && !log_line_starts(line, "Major ");
}

bool log_line_is_exit(const LogLine *line) {
    return !is_known(line->id) && g_str_equal(line->text, "Heap") &&
           (!line->tags || g_str_has_suffix(line->tags, ",exit"));
}
