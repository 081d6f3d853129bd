/* log_reader.h: reads the -Xlog output of HotSpot 11 to 25, or of Midden. It tells a VM's lines from a program's, and
 * one run from the next; log_run.h gives the lines their meaning. */
#pragma once

#include "lab/read/events.h"
#include "lab/read/lines.h"

typedef struct LogReader LogReader;

/* It adds a Recording of `path` to `runs` for each run that has GC events, and tells `listener` those. */
LogReader *log_reader_new(const char *path, GPtrArray *runs, Listener *listener);

/* Reads the log's next file. */
bool log_read_lines(LogReader *reader, Lines *lines, GError **error);

/* Fails if there were no GC events, unless `accept_idle` and a collector was named. */
bool log_reader_finish(LogReader *reader, bool accept_idle, GError **error);

void log_reader_free(LogReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogReader, log_reader_free)
