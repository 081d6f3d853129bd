/* sources.h: reads traces and logs, told apart by content, as a stream of events. */
#pragma once

#include "lab/read/events.h"

/* What to do with a log that names its collector, but has no GC events. */
typedef enum IdleLogs { REFUSE_IDLE_LOGS, ACCEPT_IDLE_LOGS } IdleLogs;

/* An array that owns a Recording for each run in `paths`, which ends with NULL. Each describes its run, but holds only
 * the events that `listener` put there. A file that is named twice, or is part of another's rotation, is read once. */
GPtrArray *sources_read(const char *const *paths, IdleLogs idle, Listener *listener, GError **error);
