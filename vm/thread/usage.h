/* usage.h: what a thread has used and waited for, as the management beans, thread dumps and the trace report it.
 * Nothing here reaches a safepoint. */
#pragma once

#include "vm/thread/thread.h"

extern atomic_bool threads_time_delays;

/* Also counts and times delays. The caller is the thread itself, or holds the lock of the queue that it is in. */
void thread_set_status(Thread *thread, ThreadStatus status);

/* The one way to replace or drop an allocation buffer. The caller is the thread itself, or has stopped it. */
void thread_set_buffer(Thread *thread, Range buffer);

/* Counts an object that lies in no buffer. The caller is the thread itself. */
ALWAYS_INLINE void staged_count_allocation(Stage *s, Word thread, Word bytes) {
    STORE_MEMBER(s, thread, Thread, allocated.bytes,
                 word_add(s, LOAD_MEMBER(s, thread, Thread, allocated.bytes), bytes));
}

/* Another thread may call these if it holds threads_lock. A time is -1 if the pthread has ended without detaching. */
size_t thread_allocated_bytes(Thread *thread);
int64_t thread_cpu_ns(const Thread *thread, bool includes_system);
