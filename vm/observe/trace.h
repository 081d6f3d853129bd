/* trace.h: the sink that writes -XX:GCTrace's file. docs/trace-format.md is its contract. */
#pragma once

#include <midden/base.h>

/* False, with errno set, if the file cannot be written. */
bool trace_open(const char *path);
