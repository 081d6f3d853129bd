/* thread.h: a Java thread as the VM sees it, and the list of them all.
 *
 * The rule for all VM code: a function that takes a Thread may reach a safepoint, where objects move, and may fail by
 * leaving an exception pending, unless it says otherwise. An `Object *` is good only until then; a Handle lasts.
 * No Mutex is held across a safepoint, so a running thread may block on one. */
#pragma once

#include "vm/object/known.h"
#include "vm/object/roots.h"
#include "vm/observe/costs.h"
#include "vm/thread/lock_stack.h"

#include <sys/types.h>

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

/* The bit that sleeping, waiting and parking have in common. */
#define STATUS_WAITS 0x80

/* How often a thread has been held up in one way, and for how long while threads_time_delays was set. */
typedef struct Delays {
    uint64_t count, total_ns;
    uint64_t since_ns; /* 0 unless one is being timed now */
} Delays;

/* A Thread is reused but never freed, so waking one that has just ended is harmless. */
typedef struct Thread {
    Mutator mutator;
    _Atomic uintptr_t poll; /* what is asked of it: see safepoint.h */
    struct Frame *frame;    /* the innermost; stale while the interpreter runs */
    Object *exception;      /* pending */
    LockStack locks;
    _Atomic ThreadState state;
    _Atomic uint32_t critical_depth;

    /* For compiled code: see vm/code/compiled.h. */
    const char *compiled_stack_limit;
    uintptr_t *compiled_top; /* the innermost run's; stale while that runs */
    struct CompiledRun *compiled_run;
    bool shortcut_has_answered;

    Object **handle_top;  /* the next free handle */
    Object **local_floor; /* where the present native call's local references start */
    Range handle_stack, java_stack;
    const char *native_stack_limit;
    const struct JNINativeInterface_ *jni; /* a JNIEnv * points here */
    VECTOR(Object **) local_frames;        /* the floors that PushLocalFrame has saved */
    VECTOR(Object **) deleted_locals;      /* holes in the handle stack, some of them stale: see entry.h */

    Object *object;         /* its java.lang.Thread */
    Object *stop_exception; /* what Thread.stop has asked it to throw */
    bool is_daemon;
    uint64_t random_state;
    size_t bytes_since_collection;
    const struct Definition *defining; /* the classes whose supertypes it is loading */

    /* What the management beans and thread dumps report. */
    _Atomic pid_t system_id; /* 0 until its pthread runs */
    uint64_t created_ns;
    ThreadStatus status;
    Delays blocked, waited;
    struct Allocated {
        Mutex lock;           /* held to replace the buffer, or to read it from another thread */
        _Atomic size_t bytes; /* but for those in the present buffer */
        const char *buffer_start;
    } allocated;
    Account account;

    /* Guarded by the lock of the queue that the thread is in: see monitor.c. */
    Object *queued_on;
    struct ThreadQueue *_Atomic queue;
    struct Thread *queue_next, *queue_previous;

    struct Thread *next, *previous; /* guarded by threads_lock */
    Task task;
    void (*service)(struct Thread *self); /* runs instead of Thread.run, if set */

    /* These survive reuse. */
    Value arguments[MOST_ARGUMENT_SLOTS + 1]; /* on their way to or from compiled code. They are not roots */
    struct Sleeper {
        Mutex lock;
        Condition condition;
        atomic_bool woken;
        bool waits_briefly;
        atomic_bool permit;
    } sleeper;
    struct DeferredRoots {
        Mutex lock;           /* held while they are visited, and during a handshake */
        RootVisitor *visitor; /* NULL once they have been */
        bool with_classes;
    } deferred;
} Thread;

extern INTERNAL _Thread_local Thread *current_thread __attribute__((tls_model("initial-exec")));

/* NULL if there is no room for its stacks. The thread is safe, and in no list. */
Thread *thread_create(size_t java_stack_bytes);
void thread_destroy(Thread *thread);

/* Makes `thread` the calling pthread's. */
void thread_make_current(Thread *thread, Activity role);

/* What the system, and so a debugger, calls the calling pthread. */
void thread_set_system_name(const char *name);

/* More handles than the VM's own code makes between two checks of the native stack. */
#define HANDLE_MARGIN ((size_t)1024)

static inline size_t handles_left(const Thread *thread) {
    return (Object **)thread->handle_stack.end - thread->handle_top;
}

/* Recursion through C uses up both the C stack and the handles. */
static inline bool native_stack_is_low(const Thread *thread) {
    return (const char *)__builtin_frame_address(0) < thread->native_stack_limit ||
           handles_left(thread) < HANDLE_MARGIN;
}

/* Guards the list, and is held throughout a pause. `self` is the running caller, or NULL if it is not a mutator. */
void threads_lock(Thread *self);
void threads_unlock(void);

/* These require the lock. */
void threads_add(Thread *thread);
void threads_remove(Thread *thread);
Thread *threads_first(void);          /* the oldest */
size_t threads_allocated_bytes(void); /* by all that there have ever been */
#define FOR_EACH_THREAD(thread) for (Thread *thread = threads_first(); thread; thread = thread->next)

/* Returns when `self` is the only thread left that is not a daemon. */
void threads_await_last(Thread *self);

/* Its roots, but for those in frames. */
void thread_visit_roots(Thread *thread, RootBatch *batch);

/* Requires a pause. The thread's roots, and if wanted its frames' classes, are to be visited before they are used. */
void thread_defer_roots(Thread *thread, RootVisitor *visitor, bool with_classes);

/* Makes that visit, unless it has been made. A thread does so before it runs on, and so must whoever else uses its
 * roots. Does not reach a safepoint. */
void thread_catch_up(Thread *thread);

/* NULL unless the java.lang.Thread is alive. */
static inline Thread *thread_of_object(const Object *object) { return FIELD(Thread *volatile, object, Thread, eetop); }

/* Removes and returns the pending exception. */
static inline Object *thread_take_exception(Thread *thread) {
    Object *exception = thread->exception;
    thread->exception = NULL;
    return exception;
}
