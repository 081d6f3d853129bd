/* trace_reader.h: reads what -XX:GCTrace= wrote (docs/trace-format.md). */
#pragma once

#include "lab/read/events.h"
#include "lab/read/lines.h"

/* Whether a file that starts with this line is meant as a trace. A program's own JSON in a log is not. */
bool starts_a_trace(const Line *line);

/* Adds a Recording to `runs` for each header, and tells `listener` its events. */
bool trace_read_lines(Lines *lines, GPtrArray *runs, Listener *listener, GError **error);
