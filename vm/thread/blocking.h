/* blocking.h: sleeping, parking and interrupts. A blocked thread is safe.
 * Nothing here throws, but for the exception that Thread.stop sends. */
#pragma once

#include "vm/thread/thread.h"

/* Blocks until thread_wake or the deadline, and returns false if that has passed. May return early, and returns at
 * once if a wake came since the last call: the caller tests its own condition in a loop.
 * It returns to a suspended thread too, so the caller polls before it goes back to Java. */
bool thread_block(Thread *thread, uint64_t deadline_ns);
void thread_wake(Thread *thread);

/* Saturates at NO_DEADLINE. */
uint64_t deadline_after(uint64_t count, uint64_t unit_ns);

/* Java has already set the flag. */
void thread_interrupt(Thread *thread);
bool thread_is_interrupted(const Thread *thread);
/* Reads and clears the flag. */
bool thread_take_interrupt(Thread *thread);

/* Requires a pause. As on HotSpot, it also interrupts. */
void thread_send_stop(Thread *thread, Object *exception);

/* False if an interrupt, now cleared, ended it. */
bool thread_sleep(Thread *thread, uint64_t deadline_ns);

/* LockSupport's pair. */
void thread_park(Thread *thread, uint64_t deadline_ns);
void thread_unpark(Thread *thread);
