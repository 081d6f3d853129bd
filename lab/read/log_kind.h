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

/* UNKNOWN if the line is not a safepoint's. */
Nanoseconds log_line_safepoint_duration(const LogLine *line);
