/* usage.c: see usage.h. */
#include "vm/thread/usage.h"

#include "vm/base/machine.h"

atomic_bool threads_time_delays;

static Delays *delays_in(Thread *thread, ThreadStatus status) {
    return status == STATUS_BLOCKED ? &thread->blocked : status & STATUS_WAITS ? &thread->waited : NULL;
}

void thread_set_status(Thread *thread, ThreadStatus status) {
    if (status == thread->status)
        return;
    Delays *ended = delays_in(thread, thread->status), *begun = delays_in(thread, status);
    if (ended && ended->since_ns) {
        ended->total_ns += clock_now_ns() - ended->since_ns;
        ended->since_ns = 0;
    }
    if (begun) {
        begun->count++;
        begun->since_ns = threads_time_delays ? clock_now_ns() : 0;
    }
    thread->status = status;
    if (thread->object)
        FIELD(volatile int32_t, thread->object, Thread, threadStatus) = status;
}

static size_t bytes_taken_from_buffer(const Thread *thread) {
    return (uintptr_t)__atomic_load_n(&thread->mutator.buffer.start, __ATOMIC_RELAXED) -
           (uintptr_t)thread->allocated.buffer_start;
}

void thread_set_buffer(Thread *thread, Range buffer) {
    mutex_lock(&thread->allocated.lock);
    staged_count_allocation(NULL, WORD_OF(thread), WORD_OF(bytes_taken_from_buffer(thread)));
    thread->mutator.buffer = buffer;
    thread->allocated.buffer_start = buffer.start;
    mutex_unlock(&thread->allocated.lock);
}

size_t thread_allocated_bytes(Thread *thread) {
    mutex_lock(&thread->allocated.lock);
    size_t bytes = thread->allocated.bytes + bytes_taken_from_buffer(thread);
    mutex_unlock(&thread->allocated.lock);
    return bytes;
}

/* Linux's name for a thread's clock. POSIX has none for user time alone. */
static clockid_t cpu_clock(pid_t system_id, bool includes_system) {
    enum { USER_TIME = 1, ALL_TIME = 2, OF_THREAD = 4, ID_SHIFT = 3 };
    return (clockid_t)(~(unsigned)system_id << ID_SHIFT | OF_THREAD | (includes_system ? ALL_TIME : USER_TIME));
}

int64_t thread_cpu_ns(const Thread *thread, bool includes_system) {
    if (schedule_is_on) {
        schedule_total_work();
        return thread->account.work / PS_PER_NS;
    }

    return thread->system_id ? system_clock_ns(cpu_clock(thread->system_id, includes_system)) : 0;
}
