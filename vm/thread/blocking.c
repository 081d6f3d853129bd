/* blocking.c: see blocking.h. */
#include "vm/thread/blocking.h"

#include "vm/base/machine.h"
#include "vm/base/schedule.h"
#include "vm/thread/safepoint.h"
#include "vm/thread/usage.h"

/* Threads that hand work to and fro are woken sooner than the system can put them to sleep and wake them. So a thread
 * whose last wait was brief first watches for a while. */
#define SPIN_NS 20000
#define BRIEF_WAIT_NS 100000

static void watch_for_wake(const struct Sleeper *sleeper, uint64_t deadline_ns) {
    while (!sleeper->woken && clock_now_ns() < deadline_ns)
        spin_pause();
}

bool thread_block(Thread *thread, uint64_t deadline_ns) {
    struct Sleeper *sleeper = &thread->sleeper;
    bool in_time = true;
    thread_enter_safe(thread);
    uint64_t start_ns = clock_now_ns();
    if (sleeper->waits_briefly && !schedule_is_on && machine_processor_count() > 1)
        watch_for_wake(sleeper, size_min(start_ns + SPIN_NS, deadline_ns));
    mutex_lock(&sleeper->lock);
    while (!sleeper->woken && in_time)
        in_time = condition_wait_until(&sleeper->condition, &sleeper->lock, deadline_ns);
    sleeper->woken = false;
    mutex_unlock(&sleeper->lock);
    sleeper->waits_briefly = in_time && clock_now_ns() - start_ns < BRIEF_WAIT_NS;
    thread->state = THREAD_RUNNING;
    thread_stop_while(thread, POLL_PAUSE);
    return in_time;
}

void thread_wake(Thread *thread) {
    mutex_lock(&thread->sleeper.lock);
    thread->sleeper.woken = true;
    mutex_unlock(&thread->sleeper.lock);
    condition_signal(&thread->sleeper.condition);
}

uint64_t deadline_after(uint64_t count, uint64_t unit_ns) {
    uint64_t deadline;
    if (__builtin_mul_overflow(count, unit_ns, &deadline) ||
        __builtin_add_overflow(deadline, clock_now_ns(), &deadline))
        return NO_DEADLINE;
    return deadline;
}

void thread_interrupt(Thread *thread) {
    thread->sleeper.permit = true;
    thread_wake(thread);
}

void thread_send_stop(Thread *thread, Object *exception) {
    thread_catch_up(thread);
    thread->stop_exception = exception;
    thread->poll |= POLL_THROW;
    atomic_store(&FIELD(atomic_bool, thread->object, Thread, interrupted), true);
    thread_interrupt(thread);
}

bool thread_is_interrupted(const Thread *thread) {
    return thread->object && atomic_load(&FIELD(atomic_bool, thread->object, Thread, interrupted));
}

bool thread_take_interrupt(Thread *thread) {
    return thread_is_interrupted(thread) &&
           atomic_exchange(&FIELD(atomic_bool, thread->object, Thread, interrupted), false);
}

bool thread_sleep(Thread *thread, uint64_t deadline_ns) {
    thread_set_status(thread, STATUS_SLEEPING);
    while (!thread_is_interrupted(thread) && thread_block(thread, deadline_ns))
        continue;
    thread_stop_at_poll(thread);
    thread_set_status(thread, STATUS_RUNNABLE);
    bool was_interrupted = thread_take_interrupt(thread);
    return thread_deliver_stop(thread) || !was_interrupted;
}

void thread_park(Thread *thread, uint64_t deadline_ns) {
    atomic_bool *permit = &thread->sleeper.permit;
    if (atomic_exchange(permit, false) || thread_is_interrupted(thread))
        return;
    thread_set_status(thread, deadline_ns == NO_DEADLINE ? STATUS_PARKED : STATUS_TIMED_PARKED);
    while (!*permit && thread_block(thread, deadline_ns))
        continue;
    atomic_exchange(permit, false); /* reads too, to see all that came before the unpark that it uses up */
    thread_stop_at_poll(thread);
    thread_set_status(thread, STATUS_RUNNABLE);
    thread_deliver_stop(thread);
}

void thread_unpark(Thread *thread) {
    if (!atomic_exchange(&thread->sleeper.permit, true))
        thread_wake(thread);
}
