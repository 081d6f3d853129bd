/* trace.h: the sink that writes -XX:GCTrace's file. docs/trace-format.md is its contract. */
#pragma once

#include "vm/observe/json.h"

#include <midden/platform.h>

/* False, with errno set, if the file cannot be written. */
bool trace_open(const char *path);

/* Says why the program has failed, for the trace's last record. The first cause stands. Any thread may call it. */
void trace_note_failure(const char *format, ...) PRINTF_LIKE(1);

/* For a sink that adds records of its own to an open trace. It writes their other fields, and ends the object. */
Json *trace_begin_record(const char *type);
