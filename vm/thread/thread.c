/* thread.c: see thread.h. */
#include "vm/thread/thread.h"

#include "vm/base/fault_stack.h"
#include "vm/base/placement.h"
#include "vm/base/upcalls.h"
#include "vm/thread/safepoint.h"
#include "vm/thread/usage.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Address space only: room for two million handles and JNI local references, unless `ulimit -v` makes it scarce. */
#define MOST_HANDLE_STACK_BYTES (16 * MIB)
#define LEAST_HANDLE_STACK_BYTES MIB
#define THREADS_TO_ALLOW_FOR 4096
/* What the VM and the JDK's native code may use between two checks of the native stack. */
#define NATIVE_STACK_MARGIN (80 * KIB)

_Thread_local Thread *current_thread;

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
    memset(thread, 0, offsetof(Thread, arguments));
    thread->sleeper.permit = false;
    return thread;
}

/* The Java stack, then the handles. Only the first of those are committed. */
static Range reserve_stacks(size_t java_stack_bytes) {
    size_t handle_bytes =
        size_clamp(address_space_room() / THREADS_TO_ALLOW_FOR, LEAST_HANDLE_STACK_BYTES, MOST_HANDLE_STACK_BYTES);
    Range stacks = address_space_reserve_uncommitted(java_stack_bytes + handle_bytes, ANY_ADDRESS);
    if (!stacks.start || address_space_try_commit((Range){stacks.start, stacks.start + java_stack_bytes + 4 * KIB}))
        return stacks;
    address_space_release(stacks);
    return (Range){0};
}

void thread_extend_handles(Thread *thread) {
    if ((char *)thread->handle_top == thread->handle_stack.end)
        exit_with_error("a thread holds more than %zu JNI local references",
                        range_bytes(thread->handle_stack) / sizeof(Object *));
    address_space_commit((Range){(char *)thread->handle_top, (char *)(thread->handle_top + 1)});
}

Thread *thread_create(size_t java_stack_bytes) {
    Range stacks = reserve_stacks(java_stack_bytes);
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
    lock_stack_free(&thread->locks);
    VECTOR_FREE(&thread->local_frames);
    VECTOR_FREE(&thread->deleted_locals);
    mutex_lock(&unused.lock);
    thread->next = unused.first;
    unused.first = thread;
    mutex_unlock(&unused.lock);
}

void thread_make_current(Thread *thread, Activity role) {
    pthread_attr_t attributes;
    void *lowest;
    size_t bytes;
    if (pthread_getattr_np(pthread_self(), &attributes) || pthread_attr_getstack(&attributes, &lowest, &bytes))
        fatal("cannot find the native stack");
    pthread_attr_destroy(&attributes);
    thread->native_stack_limit = (char *)lowest + size_min(NATIVE_STACK_MARGIN, bytes / 2);
    thread->compiled_stack_limit = thread->native_stack_limit + NATIVE_STACK_MARGIN;
    thread->system_id = gettid();
    fault_stack_prepare();
    current_thread = thread;
    schedule_set_alarm(&thread->poll, POLL_TURN);
    static _Atomic unsigned mutators_placed;
    placement_place_thread(role, role == ACTIVITY_MUTATOR ? mutators_placed++ : 0);
    account_open(&thread->account, role);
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

size_t threads_allocated_bytes(void) {
    size_t bytes = threads.bytes_allocated_by_removed;
    FOR_EACH_THREAD(thread)
        bytes += thread_allocated_bytes(thread);
    return bytes;
}

void threads_await_last(Thread *self) {
    thread_enter_safe(self);
    mutex_lock(&threads.lock);
    while (threads.user_count > !self->is_daemon)
        condition_wait(&threads.shrunk, &threads.lock);
    mutex_unlock(&threads.lock);
    thread_leave_safe(self);
}

/* ---- Roots ---- */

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
