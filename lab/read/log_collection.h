/* log_collection.h: gathers what several lines of a log say of one collection, until its `Pause` line closes it.
 * It knows nothing of time. A function that takes a line may cut its text up. */
#pragma once

#include "lab/read/events.h"
#include "lab/read/log_line.h"

typedef struct LogCollection {
    Recording *recording;
    CollectionEvent *details; /* what lines have said so far, or NULL */
    Bytes region_size;
    Bytes last_used; /* after the collection before */
} LogCollection;

LogCollection log_collection_begin(Recording *recording);

/* Takes the text of a line that comes before the first event. */
void log_collection_take_setting(LogCollection *self, const char *text);

/* Takes a line with an id that may give a phase, a space's sizes or what G1 copied. */
void log_collection_take_detail(LogCollection *self, LogLine *line, bool in_pause);

/* Takes a line such as `Promotion failed`. */
void log_collection_take_note(LogCollection *self, LogLine *line);

/* Takes the `Pause` line, and hands over the collection, whose start is still UNKNOWN. `has_start` says that the log
 * goes back to the VM's start, when the heap was empty. */
CollectionEvent *log_collection_close(LogCollection *self, LogLine *line, bool has_start, const char **cause);

/* Forgets the details so far. */
void log_collection_clear(LogCollection *self);

/* Copies the line's 9M->3M(34M). */
void collection_take_sizes(const LogLine *line, Collection *collection);
