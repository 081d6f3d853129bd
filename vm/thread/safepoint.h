/* safepoint.h: stopping the mutators.
 * Each thread has a poll word of its own, which it reads at calls and backward branches and whenever it stops being
 * safe. The requester sets the word, then reads the thread's state; the thread sets its state, then reads the word.
 * All four are sequentially consistent, so one side always sees the other. */
#pragma once

#include "vm/thread/thread.h"

/* Larger than any stack, so that one comparison at a call tests for both overflow and a poll. */
#define POLL_REQUESTED ((uintptr_t)1 << 48)

/* Stays stopped for as long as the poll word is set. */
void thread_stop_at_poll(Thread *thread);
void safepoint_note_arrival(void);

static inline void thread_enter_safe(Thread *thread) {
    thread->state = THREAD_SAFE;
    if (UNLIKELY(thread->poll))
        safepoint_note_arrival();
}

static inline void thread_leave_safe(Thread *thread) {
    thread->state = THREAD_RUNNING;
    if (UNLIKELY(thread->poll))
        thread_stop_at_poll(thread);
}

/* JNI critical sections, which nest. No pause begins while a thread is in one, and a thread that would enter its first
 * waits for a pause that is wanted. */
void thread_enter_critical(Thread *thread);
static inline void thread_leave_critical(Thread *thread) { thread->critical_depth--; }

/* Both require threads_lock. Between them, no thread but `self` (which may be NULL) is running. */
void safepoint_begin(Thread *self);
void safepoint_end(void);
