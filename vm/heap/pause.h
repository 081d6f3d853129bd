/* pause.h: a pause stops every mutator but the one that leads it, and is an event whether or not it collects.
 * `self` is the running caller, or NULL if that is not a mutator. */
#pragma once

#include "vm/observe/events.h"
#include "vm/thread/thread.h"

#include <stdio.h>

/* Both require threads_lock. The pause is published once the mutators are running again. */
void pause_begin(Thread *self, const char *cause);
void pause_end(void);

/* The same for a caller that wants the lock for nothing else: these take it and release it. */
void stop_the_world(Thread *self, const char *cause);
void resume_the_world(void);
/* A pause in which `print` makes a text, which goes to stdout once the mutators are running again. */
void pause_and_print(Thread *self, const char *cause, void (*print)(FILE *out));

/* ---- For this folder, and for the report of a crash ---- */

/* Guarded by threads_lock. Between pauses it is the last one. */
extern PauseEvent current_pause;

/* Whether the calling thread has asked for a pause that has not ended. */
extern _Thread_local bool leads_pause;

/* For that thread: the collection that has begun and not ended, or NULL. */
static inline CollectionEvent *open_collection(void) {
    size_t count = current_pause.collections.count;
    return count && !current_pause.collections.items[count - 1].end_ns ? &current_pause.collections.items[count - 1]
                                                                       : NULL;
}
