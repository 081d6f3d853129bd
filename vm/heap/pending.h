/* pending.h: hands the references that collections have queued to Java's handler thread. */
#pragma once

#include "vm/thread/thread.h"

/* For the handler. The first blocks until there are some. The second takes them all, chained through `discovered`. */
void heap_await_pending_references(Thread *thread);
Object *heap_take_pending_references(void);
bool heap_has_pending_references(void);

/* For whoever has queued some, outside any pause. */
void wake_reference_handler(void);
