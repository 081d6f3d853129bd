/* pending.h: hands the references that collections have queued to Java's handler thread. */
#pragma once

#include "vm/thread/thread.h"

/* For the handler. The first blocks until there are some. The second takes them all, chained through `discovered`. */
void heap_await_pending_references(Thread *thread);
Object *heap_take_pending_references(void);
bool heap_has_pending_references(void);

/* For whoever has queued some, outside any pause. */
void wake_reference_handler(void);

/* Whether the handler is this thread; whether it has references to hand on; and how many lots it has finished. */
bool reference_handler_is(const Thread *thread);
bool reference_handler_is_busy(void);
uint64_t reference_handler_round_count(void);
