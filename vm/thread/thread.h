/* thread.h: a Java thread as the VM sees it, and the list of them all.
 *
 * The rule for all VM code: a function that takes a Thread may reach a safepoint, where objects move, and may fail by
 * leaving an exception pending, unless it says otherwise. An `Object *` is good only until then; a Handle lasts.
 * No Mutex is held across a safepoint, so a running thread may block on one. */
#pragma once

#include "vm/object/known.h"
#include "vm/object/roots.h"

typedef enum ThreadState {
    THREAD_SAFE,    /* blocked or in native code: it leaves the heap alone, and a pause need not wait for it */
    THREAD_RUNNING, /* in the interpreter or the VM */
} ThreadState;

/* The values of Thread.threadStatus. */
typedef enum ThreadStatus {
    STATUS_TERMINATED = 0x2,
    STATUS_RUNNABLE = 0x5,
    STATUS_SLEEPING = 0xe1,
    STATUS_WAITING = 0x191,
    STATUS_TIMED_WAITING = 0x1a1,
    STATUS_PARKED = 0x291,
    STATUS_TIMED_PARKED = 0x2a1,
    STATUS_BLOCKED = 0x401,
} ThreadStatus;

/* One acquisition of an object's lock. */
typedef struct HeldLock {
    Object *object;
    bool is_reentry; /* an earlier entry holds the same object */
} HeldLock;

/* A Thread is reused but never freed, so waking one that has just ended is harmless. */
typedef struct Thread {
    Mutator mutator;
    _Atomic uintptr_t poll; /* 0, or POLL_REQUESTED */
    struct Frame *frame;    /* the innermost; stale while the interpreter runs */
    Object *exception;      /* pending */
    VECTOR(HeldLock) locks; /* in order of acquisition */
    _Atomic ThreadState state;
    _Atomic uint32_t critical_depth;

    Object **handle_top;  /* the next free handle */
    Object **local_floor; /* where the present native call's local references start */
    Range handle_stack, java_stack;
    const char *native_stack_limit;
    const struct JNINativeInterface_ *jni; /* a JNIEnv * points here */
    VECTOR(Object **) local_frames;        /* the floors that PushLocalFrame has saved */

    Object *object; /* its java.lang.Thread */
    bool is_daemon;
    uint64_t random_state;
    size_t bytes_since_collection;
    const struct Definition *defining; /* the classes whose supertypes it is loading */

    /* Guarded by the lock of the queue that the thread is in: see monitor.c. */
    Object *queued_on;
    struct ThreadQueue *_Atomic queue;
    struct Thread *queue_next, *queue_previous;

    struct Thread *next, *previous; /* guarded by threads_lock */
    Task task;
    void (*service)(struct Thread *self); /* runs instead of Thread.run, if set */

    /* These survive reuse. */
    struct Sleeper {
        Mutex lock;
        Condition condition;
        bool woken;
        atomic_bool permit;
    } sleeper;
} Thread;

extern INTERNAL _Thread_local Thread *current_thread __attribute__((tls_model("initial-exec")));

/* NULL if there is no room for its stacks. The thread is safe, and in no list. */
Thread *thread_create(size_t java_stack_bytes);
void thread_destroy(Thread *thread);

/* Makes `thread` the calling pthread's. */
void thread_make_current(Thread *thread);

static inline bool native_stack_is_low(const Thread *thread) {
    return (const char *)__builtin_frame_address(0) < thread->native_stack_limit;
}

/* Guards the list, and is held throughout a pause. `self` is the running caller, or NULL if it is not a mutator. */
void threads_lock(Thread *self);
void threads_unlock(void);

/* These require the lock. */
void threads_add(Thread *thread);
void threads_remove(Thread *thread);
Thread *threads_first(void);
#define FOR_EACH_THREAD(thread) for (Thread *thread = threads_first(); thread; thread = thread->next)

/* Returns when `self` is the only thread left that is not a daemon. */
void threads_await_last(Thread *self);

/* Its roots, but for those in frames. */
void thread_visit_roots(Thread *thread, RootBatch *batch);

/* NULL unless the java.lang.Thread is alive. */
static inline Thread *thread_of_object(const Object *object) { return FIELD(Thread *volatile, object, Thread, eetop); }

static inline void thread_set_status(Thread *thread, ThreadStatus status) {
    if (thread->object)
        FIELD(volatile int32_t, thread->object, Thread, threadStatus) = status;
}

/* Removes and returns the pending exception. */
static inline Object *thread_take_exception(Thread *thread) {
    Object *exception = thread->exception;
    thread->exception = NULL;
    return exception;
}
