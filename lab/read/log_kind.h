/* log_kind.h: tells what a line of a log reports, from that line alone. */
#pragma once

#include "lab/read/log_line.h"

#define STOPPED_IN_JDK_11 "Total time for which application threads were stopped: "

/* Whether it reports a pause, a concurrent phase or cycle, a stall, a safepoint, or Epsilon's heap. */
bool log_line_is_event(const LogLine *line);

/* Each is true of the line that opens one, which only gc* has, and of the line that closes it. */
bool log_line_is_about_pause(const LogLine *line);
bool log_line_is_about_zgc_cycle(const LogLine *line);

/* Each is true of the line that gives one's duration. */
bool log_line_is_pause(const LogLine *line);
bool log_line_is_concurrent_phase(const LogLine *line);
bool log_line_is_stall(const LogLine *line);
bool log_line_is_safepoint(const LogLine *line);

/* Whether it ends a collection, or the first pause of a cycle. The ids of such lines rise through a run, whereas a long
 * cycle's other lines come among those of later collections. */
bool log_line_has_latest_id(const LogLine *line);

/* Whether a line like that can follow one with the id `earlier` in the same run. An outer collection's comes after
 * those within it, and two cycles that are asked for together may begin in either order. */
static inline bool id_may_follow(int64_t earlier, int64_t id) { return !is_known(earlier) || id + 2 >= earlier; }

/* Whether it begins what the VM logs as it exits. */
bool log_line_is_exit(const LogLine *line);

/* UNKNOWN if the line is not a safepoint's. */
Nanoseconds log_line_safepoint_duration(const LogLine *line);
