#include "vm/thread/thread.h"

#include "vm/base/fault_stack.h"
#include "vm/base/placement.h"
#include "vm/base/upcalls.h"
#include "vm/thread/safepoint.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

/* Address space only: room for two million handles and JNI local references. */
#define HANDLE_STACK_BYTES (16 * MIB)
/* What the VM and the JDK's native code may use between two checks of the native stack. */
#define NATIVE_STACK_MARGIN (80 * KIB)

_Thread_local Thread *current_thread;
atomic_bool threads_time_delays;

static struct {
    Mutex lock;
    Condition shrunk;
    Thread *first, *last;
    size_t user_count;
    size_t bytes_allocated_by_removed;
} threads;

static struct {
    Mutex lock;
    Thread *first;
} unused;

FOR_PLUG_INS Mutator *host_current_mutator(void) { return current_thread ? &current_thread->mutator : NULL; }

static Thread *reuse_or_allocate(void) {
    mutex_lock(&unused.lock);
    Thread *thread = unused.first;
    if (thread)
        unused.first = thread->next;
    mutex_unlock(&unused.lock);
    if (!thread)
        return native_allocate(MEMORY_RUNTIME, sizeof *thread);
    memset(thread, 0, offsetof(Thread, sleeper));
    thread->sleeper.permit = false;
    return thread;
}

Thread *thread_create(size_t java_stack_bytes) {
    Range stacks = address_space_reserve(HANDLE_STACK_BYTES + java_stack_bytes, ANY_ADDRESS);
    if (!stacks.start)
        return NULL;
    madvise(stacks.start, range_bytes(stacks), MADV_NOHUGEPAGE);
    Thread *thread = reuse_or_allocate();
    thread->java_stack = (Range){stacks.start, stacks.start + align_up(java_stack_bytes, 4 * KIB)};
    thread->handle_stack = (Range){thread->java_stack.end, stacks.end};
    thread->handle_top = thread->local_floor = (Object **)thread->handle_stack.start;
    thread->random_state = random_seed();
    thread->created_ns = clock_now_ns();
    return thread;
}

void thread_destroy(Thread *thread) {
    if (current_thread == thread) {
        current_thread = NULL;
        schedule_set_alarm(NULL, 0);
    }
    address_space_release((Range){thread->java_stack.start, thread->handle_stack.end});
    VECTOR_FREE(&thread->locks);
    VECTOR_FREE(&thread->local_frames);
    VECTOR_FREE(&thread->deleted_locals);
    mutex_lock(&unused.lock);
    thread->next = unused.first;
    unused.first = thread;
    mutex_unlock(&unused.lock);
}

void thread_make_current(Thread *thread) {
    pthread_attr_t attributes;
    void *lowest;
    size_t bytes;
    if (pthread_getattr_np(pthread_self(), &attributes) || pthread_attr_getstack(&attributes, &lowest, &bytes))
        fatal("cannot find the native stack");
    pthread_attr_destroy(&attributes);
    thread->native_stack_limit = (char *)lowest + size_min(NATIVE_STACK_MARGIN, bytes / 2);
    thread->system_id = gettid();
    fault_stack_prepare();
    current_thread = thread;
    schedule_set_alarm(&thread->poll, POLL_TURN);
    static _Atomic unsigned mutators_placed;
    placement_place_thread(ACTIVITY_MUTATOR, mutators_placed++);
    account_open(&thread->account, ACTIVITY_MUTATOR);
}

void thread_set_system_name(const char *name) { prctl(PR_SET_NAME, name); }

/* ---- The list ---- */

/* Neither a pause nor a suspension begins without this lock. A thread that is suspended while it waits for the lock
 * must not stop with it in hand. */
void threads_lock(Thread *self) {
    if (!self) {
        mutex_lock(&threads.lock);
        return;
    }
    while (!mutex_try_lock(&threads.lock)) {
        thread_enter_safe(self);
        mutex_lock(&threads.lock);
        if (!thread_is_suspended(self)) {
            thread_leave_safe(self);
            return;
        }
        mutex_unlock(&threads.lock);
        thread_leave_safe(self);
    }
}

void threads_unlock(void) { mutex_unlock(&threads.lock); }
Thread *threads_first(void) { return threads.first; }

void threads_add(Thread *thread) {
    thread->next = NULL;
    thread->previous = threads.last;
    *(threads.last ? &threads.last->next : &threads.first) = thread;
    threads.last = thread;
    threads.user_count += !thread->is_daemon;
}

void threads_remove(Thread *thread) {
    *(thread->previous ? &thread->previous->next : &threads.first) = thread->next;
    *(thread->next ? &thread->next->previous : &threads.last) = thread->previous;
    threads.bytes_allocated_by_removed += thread_allocated_bytes(thread);
    threads.user_count -= !thread->is_daemon;
    condition_broadcast(&threads.shrunk);
}

void threads_await_last(Thread *self) {
    thread_enter_safe(self);
    mutex_lock(&threads.lock);
    while (threads.user_count > !self->is_daemon)
        condition_wait(&threads.shrunk, &threads.lock);
    mutex_unlock(&threads.lock);
    thread_leave_safe(self);
}

void thread_visit_roots(Thread *thread, RootBatch *batch) {
    root_batch_add(batch, &thread->object);
    root_batch_add(batch, &thread->exception);
    root_batch_add(batch, &thread->stop_exception);
    root_batch_add(batch, &thread->queued_on);
    FOR_EACH(lock, &thread->locks)
        root_batch_add(batch, &lock->object);
    for (Object **handle = (Object **)thread->handle_stack.start; handle < thread->handle_top; handle++)
        root_batch_add(batch, handle);
}

void thread_defer_roots(Thread *thread, RootVisitor *visitor, bool with_classes) {
    thread->deferred.visitor = visitor;
    thread->deferred.with_classes = with_classes;
    thread->poll |= POLL_ROOTS;
}

static void visit_deferred_roots(Thread *thread) {
    RootBatch batch = {.visitor = thread->deferred.visitor};
    MirrorList classes = {0};
    if (thread->deferred.with_classes)
        upcalls.list_running_classes(thread, &classes);
    FOR_EACH(mirror, &classes)
        root_batch_add(&batch, mirror);
    thread_visit_roots(thread, &batch);
    upcalls.visit_frames(thread, &batch);
    root_batch_flush(&batch);
    VECTOR_FREE(&classes);
}

void thread_catch_up(Thread *thread) {
    if (LIKELY(!(thread->poll & POLL_ROOTS)))
        return;
    mutex_lock(&thread->deferred.lock);
    if (thread->deferred.visitor) {
        visit_deferred_roots(thread);
        thread->deferred.visitor = NULL;
        thread->poll &= ~POLL_ROOTS;
    }
    mutex_unlock(&thread->deferred.lock);
}

/* ---- Accounts ---- */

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
    thread_count_allocation(thread, bytes_taken_from_buffer(thread));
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

size_t threads_allocated_bytes(void) {
    size_t bytes = threads.bytes_allocated_by_removed;
    FOR_EACH_THREAD(thread)
        bytes += thread_allocated_bytes(thread);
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
    struct timespec time = {0};
    if (thread->system_id && clock_gettime(cpu_clock(thread->system_id, includes_system), &time) != 0)
        return -1;
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}
