/* trace_header.h: the fields of a trace's first line, which say how to repeat the run. */
#pragma once

#include "vm/observe/events.h"
#include "vm/observe/json.h"

void trace_header_write(Json *json, const StartEvent *event);
