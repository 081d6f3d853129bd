/* reports.h: the events of collections, shared with the part of this folder that deals with concurrent cycles. */
#pragma once

#include "vm/observe/events.h"

/* The number of the next collection or cycle. */
uint64_t reports_take_id(void);

void reports_begin_collection(uint64_t id, CollectionKind kind, const char *name);

void reports_note_full_collection(uint64_t end_ns);
/* When the heap was last traced whole, by uptime. For any folder. */
uint64_t reports_last_full_collection_ns(void);

/* It is the collector's fault, and fatal, if there is none. */
CollectionEvent *reports_open_collection(void);
