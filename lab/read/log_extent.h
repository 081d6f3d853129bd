/* log_extent.h: works out how much of a run its log shows: which kinds of event were logged at all, and whether any of
 * them are missing. Absence is evidence only of what was being logged. */
#pragma once

#include "lab/read/log_line.h"

typedef struct LogExtent {
    /* The reader of the run's events sets these. */
    bool has_start, has_events, has_pause_lines, has_cycles, has_safepoints, has_cpu, has_fine_clock;
    bool is_open;        /* its last pause, or its last line, was begun and not ended */
    int64_t lost_pauses; /* earlier ones that were begun and not ended */

    bool has_plain_lines; /* under the tag `gc` alone, where every collection has a line */
    bool has_run_out;     /* the program's output in it says that the VM ran out of memory */
    int64_t dropped;      /* the messages that asynchronous logging says it dropped */
    GArray *ids;          /* of int64_t: every one that a line has, not in order, and perhaps more than once */
} LogExtent;

LogExtent log_extent_begin(void);

/* Takes a line of the VM's. */
void log_extent_take(LogExtent *extent, const LogLine *line);

/* Takes any line of the file, even a program's, in case it tells of a mishap. */
void log_extent_take_notice(LogExtent *extent, const LogLine *line);

/* Sets what the recording shows and lacks, and words its limits. */
void log_extent_finish(LogExtent *extent, Recording *recording);

void log_extent_clear(LogExtent *extent);
