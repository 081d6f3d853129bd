/* thread_dump.h: what SIGQUIT prints: every thread's stack and locks, the deadlocks and the heap, in HotSpot's shape.
 */
#pragma once

#include "vm/thread/thread.h"

/* Needs no room in the heap, and does not throw. */
void thread_dump_print(Thread *thread);
