/* collect.h: the ways in which the VM asks for a collection, be that a pause or a concurrent cycle. */
#pragma once

#include "vm/thread/thread.h"

/* Requires a pause. Retires every buffer first. */
Outcome pause_collect(CollectionRequest request);

/* Returns after one collection, in a pause or by a cycle, if the collector collects at all. */
void heap_collect(Thread *thread, Effort effort, const char *cause);

/* -XX:GCStressBytes. */
void heap_stress(Thread *thread);

/* After a collection: what is in use now decides how long soft references last. */
void heap_note_usage(void);

/* System.gc(). */
void heap_collect_explicitly(Thread *thread);
