/* trace_facts.h: the few records of a trace that show what ran and when. Pauses are left for the report to read. */
#pragma once

#include "lab/base/error.h"

#include <jansson.h>

typedef struct TraceFacts {
    json_t *header;
    json_t *marks; /* an array */
    bool complete; /* it has an `end` */
} TraceFacts;

bool trace_facts_read(TraceFacts *facts, const char *path, GError **error);

/* A text field of the header; NULL if there is none. */
const char *trace_facts_text(const TraceFacts *facts, const char *field);

void trace_facts_clear(TraceFacts *facts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TraceFacts, trace_facts_clear)
