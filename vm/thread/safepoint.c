/* safepoint.c: see safepoint.h. */
#include "vm/thread/safepoint.h"

/* A running thread polls within microseconds; one that takes longer has probably lost its processor. */
#define SPINS_BEFORE_SLEEPING 200
/* See thread_enter_safe. A store is seen long before the spinning ends, so this is only a safety net. */
#define LONGEST_SLEEP_NS (10 * NS_PER_MS)

static Mutex lock;
static Condition arrived, released;
static atomic_bool pause_is_wanted;

void safepoint_note_arrival(void) {
    mutex_lock(&lock);
    condition_signal(&arrived);
    mutex_unlock(&lock);
}

static void (*handshake_visit)(Thread *thread); /* guarded by threads_lock */

static void finish_handshake(Thread *thread) {
    mutex_lock(&thread->deferred.lock);
    if (thread->poll & POLL_HANDSHAKE) {
        handshake_visit(thread);
        thread->poll &= ~POLL_HANDSHAKE;
    }
    mutex_unlock(&thread->deferred.lock);
}

void thread_stop_while(Thread *thread, uintptr_t bits) {
    if (UNLIKELY(thread->poll & POLL_TURN)) {
        thread->poll &= ~POLL_TURN;
        thread->state = THREAD_SAFE;
        safepoint_note_arrival(); /* it needs the turn to take a lock */
        thread->state = THREAD_RUNNING;
    }
    while (thread->poll & bits) {
        thread->state = THREAD_SAFE;
        mutex_lock(&lock);
        condition_signal(&arrived);
        while (thread->poll & bits)
            condition_wait(&released, &lock);
        mutex_unlock(&lock);
        thread->state = THREAD_RUNNING;
    }
    if (thread->poll & POLL_HANDSHAKE) {
        finish_handshake(thread);
        safepoint_note_arrival();
    }
    thread_catch_up(thread);
}

void thread_resume(Thread *thread) {
    mutex_lock(&lock);
    thread->poll &= ~POLL_SUSPEND;
    mutex_unlock(&lock);
    condition_broadcast(&released);
}

bool thread_deliver_stop(Thread *thread) {
    if (!thread->stop_exception)
        return false;
    thread->exception = thread->stop_exception;
    thread->stop_exception = NULL;
    thread->poll &= ~POLL_THROW;
    return true;
}

static bool is_safe(const Thread *thread) { return thread->state == THREAD_SAFE; }
static bool is_outside_critical(const Thread *thread) { return !thread->critical_depth; }

/* The thread notes its arrival once `has_arrived` holds. */
static void await(const Thread *thread, bool (*has_arrived)(const Thread *thread)) {
    for (unsigned spins = 0; spins < SPINS_BEFORE_SLEEPING; spins++) {
        if (has_arrived(thread))
            return;
        spin_pause();
    }
    mutex_lock(&lock);
    while (!has_arrived(thread))
        condition_wait_until(&arrived, &lock, clock_now_ns() + LONGEST_SLEEP_NS);
    mutex_unlock(&lock);
}

void thread_enter_critical(Thread *thread) {
    while (thread->critical_depth++ == 0 && pause_is_wanted) {
        thread_leave_critical(thread);
        thread_enter_safe(thread);
        mutex_lock(&lock);
        while (pause_is_wanted)
            condition_wait(&released, &lock);
        mutex_unlock(&lock);
        thread_leave_safe(thread);
    }
}

void thread_leave_critical(Thread *thread) {
    uint32_t depth = thread->critical_depth - 1;
    atomic_store_explicit(&thread->critical_depth, depth, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst); /* as in thread_enter_safe */
    if (depth == 0 && pause_is_wanted)
        safepoint_note_arrival();
}

void safepoint_begin(Thread *self) {
    pause_is_wanted = true;
    FOR_EACH_THREAD(thread)
        if (thread != self)
            await(thread, is_outside_critical);
    FOR_EACH_THREAD(thread)
        if (thread != self)
            thread->poll |= POLL_PAUSE;
    FOR_EACH_THREAD(thread)
        if (thread != self)
            await(thread, is_safe);
}

void safepoint_end(void) {
    mutex_lock(&lock);
    pause_is_wanted = false;
    FOR_EACH_THREAD(thread)
        thread->poll &= ~POLL_PAUSE;
    mutex_unlock(&lock);
    condition_broadcast(&released);
}

static bool can_finish_handshake(const Thread *thread) { return is_safe(thread) || !(thread->poll & POLL_HANDSHAKE); }

/* A thread that was seen to be safe cannot run on without the same lock that the visit holds. */
void threads_handshake(Thread *self, void (*visit)(Thread *thread)) {
    threads_lock(self);
    handshake_visit = visit;
    FOR_EACH_THREAD(thread)
        thread->poll |= POLL_HANDSHAKE;
    FOR_EACH_THREAD(thread) {
        if (thread != self)
            await(thread, can_finish_handshake);
        finish_handshake(thread);
    }
    threads_unlock();
}
