/* pause.h: the pause that is under way, for this folder and for the report of a crash. */
#pragma once

#include "vm/observe/events.h"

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
