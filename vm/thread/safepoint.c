#include "vm/thread/safepoint.h"

/* A running thread polls within microseconds; one that takes longer has probably lost its processor. */
#define SPINS_BEFORE_SLEEPING 200

static Mutex lock;
static Condition arrived, released;
static atomic_bool pause_is_wanted;

void safepoint_note_arrival(void) {
    mutex_lock(&lock);
    condition_signal(&arrived);
    mutex_unlock(&lock);
}

void thread_stop_at_poll(Thread *thread) {
    while (thread->poll) {
        thread->state = THREAD_SAFE;
        mutex_lock(&lock);
        condition_signal(&arrived);
        while (thread->poll)
            condition_wait(&released, &lock);
        mutex_unlock(&lock);
        thread->state = THREAD_RUNNING;
    }
}

static void await_safe(const Thread *thread) {
    for (unsigned spins = 0; spins < SPINS_BEFORE_SLEEPING; spins++) {
        if (thread->state == THREAD_SAFE)
            return;
        spin_pause();
    }
    mutex_lock(&lock);
    while (thread->state != THREAD_SAFE)
        condition_wait(&arrived, &lock);
    mutex_unlock(&lock);
}

void thread_enter_critical(Thread *thread) {
    while (thread->critical_depth++ == 0 && pause_is_wanted) {
        thread->critical_depth--;
        thread_enter_safe(thread);
        mutex_lock(&lock);
        while (pause_is_wanted)
            condition_wait(&released, &lock);
        mutex_unlock(&lock);
        thread_leave_safe(thread);
    }
}

void safepoint_begin(Thread *self) {
    pause_is_wanted = true;
    FOR_EACH_THREAD(thread)
        while (thread != self && thread->critical_depth)
            yield_processor();
    FOR_EACH_THREAD(thread)
        if (thread != self)
            thread->poll = POLL_REQUESTED;
    FOR_EACH_THREAD(thread)
        if (thread != self)
            await_safe(thread);
}

void safepoint_end(void) {
    mutex_lock(&lock);
    pause_is_wanted = false;
    FOR_EACH_THREAD(thread)
        atomic_store_explicit(&thread->poll, 0, memory_order_release);
    mutex_unlock(&lock);
    condition_broadcast(&released);
}
