/* queue.h: the jobs that await the compiler's thread, which starts with the first. All these require the compiler's
 * lock. */
#pragma once

#include "vm/compiler/profile.h"

/* Does nothing if the gate has a job already. */
void queue_add(Gate *gate, Tier tier);
/* Returns when the gate has none. Reaches a safepoint, without the lock. */
void queue_await(Thread *thread, const Gate *gate);

void queue_forget_dead_classes(void);
