/* safepoint.h: stopping the mutators.
 * Each thread has a poll word of its own, which it reads at calls and backward branches and whenever it stops being
 * safe. The requester sets the word, then reads the thread's state; the thread sets its state, then reads the word.
 * All four are sequentially consistent, so one side always sees the other. */
#pragma once

#include "vm/thread/thread.h"

/* The poll word's bits. Each is larger than any stack, so that one comparison at a call tests for both overflow and a
 * poll. They are set under threads_lock. */
#define POLL_PAUSE ((uintptr_t)1 << 48)
#define POLL_SUSPEND ((uintptr_t)1 << 49) /* Thread.suspend */
#define POLL_THROW ((uintptr_t)1 << 50)   /* Thread.stop */
#define POLL_ROOTS ((uintptr_t)1 << 51)   /* thread_defer_roots */
#define POLL_TURN ((uintptr_t)1 << 52)    /* schedule_set_alarm */
#define POLL_HANDSHAKE ((uintptr_t)1 << 53)

/* Stays stopped for as long as any of these bits is set, and then catches up with its roots. */
void thread_stop_while(Thread *thread, uintptr_t bits);
static inline void thread_stop_at_poll(Thread *thread) { thread_stop_while(thread, POLL_PAUSE | POLL_SUSPEND); }
void safepoint_note_arrival(void);

/* There is no fence between the store and the load, so the arrival may go unnoted. Whoever awaits it looks again. */
static inline void thread_enter_safe(Thread *thread) {
    atomic_store_explicit(&thread->state, THREAD_SAFE, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst);
    if (UNLIKELY(thread->poll))
        safepoint_note_arrival();
}

static inline void thread_leave_safe(Thread *thread) {
    thread->state = THREAD_RUNNING;
    if (UNLIKELY(thread->poll))
        thread_stop_at_poll(thread);
}

/* Both require threads_lock. A suspended thread stops at its next poll, or when it would stop being safe. */
static inline void thread_suspend(Thread *thread) { thread->poll |= POLL_SUSPEND; }
void thread_resume(Thread *thread);
static inline bool thread_is_suspended(const Thread *thread) { return thread->poll & POLL_SUSPEND; }

/* If Thread.stop has sent an exception, makes it pending. For where Java code may throw: the interpreter's polls, and
 * the end of a sleep, a wait or a park. */
bool thread_deliver_stop(Thread *thread);

/* JNI critical sections, which nest. No pause begins while a thread is in one, and a thread that would enter its first
 * waits for a pause that is wanted. */
void thread_enter_critical(Thread *thread);
void thread_leave_critical(Thread *thread);

/* Both require threads_lock. Between them, no thread but `self` (which may be NULL) is running. */
void safepoint_begin(Thread *self);
void safepoint_end(void);

/* Runs `visit` once for each thread, without a pause: a running thread does so at its next poll, and the caller does so
 * for one that is safe. `visit` may walk that thread's frames, but not use its roots. */
void threads_handshake(Thread *self, void (*visit)(Thread *thread));
