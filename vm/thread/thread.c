#include "vm/thread/thread.h"

#include "vm/thread/safepoint.h"

#include <sys/mman.h>

/* Address space only: room for two million handles and JNI local references. */
#define HANDLE_STACK_BYTES (16 * MIB)
/* What the VM and the JDK's native code may use between two checks of the native stack. */
#define NATIVE_STACK_MARGIN (80 * KIB)

_Thread_local Thread *current_thread;

static struct {
    Mutex lock;
    Condition shrunk;
    Thread *first;
    size_t user_count;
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
    return thread;
}

void thread_destroy(Thread *thread) {
    if (current_thread == thread)
        current_thread = NULL;
    address_space_release((Range){thread->java_stack.start, thread->handle_stack.end});
    VECTOR_FREE(&thread->locks);
    VECTOR_FREE(&thread->local_frames);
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
    current_thread = thread;
}

void threads_lock(Thread *self) {
    if (mutex_try_lock(&threads.lock))
        return;
    if (self)
        thread_enter_safe(self);
    mutex_lock(&threads.lock);
    if (self)
        thread_leave_safe(self); /* does not stop: no pause begins without this lock */
}

void threads_unlock(void) { mutex_unlock(&threads.lock); }
Thread *threads_first(void) { return threads.first; }

void threads_add(Thread *thread) {
    thread->previous = NULL;
    thread->next = threads.first;
    if (thread->next)
        thread->next->previous = thread;
    threads.first = thread;
    threads.user_count += !thread->is_daemon;
}

void threads_remove(Thread *thread) {
    *(thread->previous ? &thread->previous->next : &threads.first) = thread->next;
    if (thread->next)
        thread->next->previous = thread->previous;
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
    root_batch_add(batch, &thread->queued_on);
    FOR_EACH(lock, &thread->locks)
        root_batch_add(batch, &lock->object);
    for (Object **handle = (Object **)thread->handle_stack.start; handle < thread->handle_top; handle++)
        root_batch_add(batch, handle);
}
