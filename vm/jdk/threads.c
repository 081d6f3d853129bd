/* threads.c: see threads.h. */
#include "vm/jdk/threads.h"

#include "vm/base/embedder.h"
#include "vm/base/options.h"
#include "vm/observe/trace.h"
#include "vm/thread/monitor.h"
#include "vm/thread/usage.h"

#define NORMAL_PRIORITY 5
/* Java frames do not use the native stack, but reflection and JNI recurse through it. */
#define LEAST_NATIVE_STACK_BYTES (256 * KIB)
#define LEAST_JAVA_STACK_BYTES (64 * KIB)
#define MOST_JAVA_STACK_BYTES GIB

static const struct JNINativeInterface_ *jni_table;
static Handle system_group, main_group;

static Mutex counts_lock;
static ThreadCounts counts;

void threads_set_jni_functions(const struct JNINativeInterface_ *functions) { jni_table = functions; }

static size_t stack_bytes_for(int64_t requested) {
    return size_clamp(requested > 0 ? (size_t)requested : options.ThreadStackSize.number * KIB, LEAST_JAVA_STACK_BYTES,
                      MOST_JAVA_STACK_BYTES);
}

static Thread *new_thread(size_t stack_bytes, bool is_daemon) {
    Thread *thread = thread_create(stack_bytes);
    if (thread) {
        thread->jni = jni_table;
        thread->is_daemon = is_daemon;
    }
    return thread;
}

/* Thread.isAlive tests `eetop`. */
static void bind(Thread *thread, Object *object) {
    thread->object = object;
    FIELD(Thread *volatile, object, Thread, eetop) = thread;
    mutex_lock(&counts_lock);
    counts.started++;
    counts.daemons += thread->is_daemon;
    counts.peak = size_max(counts.peak, ++counts.live);
    mutex_unlock(&counts_lock);
}

static void unbind(Thread *thread) {
    mutex_lock(&counts_lock);
    counts.daemons -= thread->is_daemon;
    counts.live--;
    mutex_unlock(&counts_lock);
    atomic_store(&FIELD(Thread * _Atomic, thread->object, Thread, eetop), NULL);
}

ThreadCounts threads_counts(void) {
    mutex_lock(&counts_lock);
    ThreadCounts now = counts;
    mutex_unlock(&counts_lock);
    return now;
}

void threads_reset_peak(void) {
    mutex_lock(&counts_lock);
    counts.peak = counts.live;
    mutex_unlock(&counts_lock);
}

/* The system's name for a thread that native code began is left alone. */
void thread_publish_name(Thread *thread) {
    thread_catch_up(thread);
    OWNED char *name = thread_object_name(thread->object);
    account_set_name(&thread->account, name);
    if (thread == current_thread && thread->task.run)
        thread_set_system_name(name);
}

/* ---- Threads that native code began ---- */

Thread *thread_attach_current(bool is_daemon) {
    Thread *thread = new_thread(stack_bytes_for(0), is_daemon);
    if (thread) {
        thread_make_current(thread, ACTIVITY_MUTATOR);
        heap_attach(NULL, thread);
        thread_leave_safe(thread);
    }
    return thread;
}

static void construct_thread(Thread *thread, Handle object, Handle group, const char *name) {
    HANDLE_SCOPE(thread);
    Handle string = handle_new(thread, string_new(thread, name));
    if (*string)
        CALL(thread, Thread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", object_value(*object),
             object_value(*group), object_value(*string));
    else if (!name)
        CALL(thread, Thread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V", object_value(*object),
             object_value(*group), NO_VALUE);
}

/* The constructor copies from the current thread, which here is the one being constructed. */
static bool construct_own_object(Thread *thread, Handle group, const char *name) {
    Object *object = known_instance_new(thread, KNOWN_Thread);
    if (!object)
        return false;
    FIELD(int32_t, object, Thread, priority) = NORMAL_PRIORITY;
    bind(thread, object);
    construct_thread(thread, &thread->object, group, name);
    FIELD(bool, thread->object, Thread, daemon) = thread->is_daemon;
    thread_set_status(thread, STATUS_RUNNABLE);
    if (!thread->exception)
        thread_publish_name(thread);
    return !thread->exception;
}

static bool join_group(Thread *thread, Handle object, Handle group) {
    if (!thread->exception)
        CALL(thread, ThreadGroup, "add", "(Ljava/lang/Thread;)V", object_value(*group), object_value(*object));
    return !thread->exception;
}

bool thread_create_own_object(Thread *thread, Handle group, const char *name) {
    group = group ? group : main_group;
    if (construct_own_object(thread, group, name) && join_group(thread, &thread->object, group))
        return true;
    if (thread->object)
        unbind(thread);
    thread->object = NULL;
    return false;
}

/* System.initPhase1 adds it to its group. */
bool thread_create_main_object(Thread *thread) {
    HANDLE_SCOPE(thread);
    system_group = lasting_handle_new(known_instance_new(thread, KNOWN_ThreadGroup));
    main_group = lasting_handle_new(known_instance_new(thread, KNOWN_ThreadGroup));
    Handle name = handle_new(thread, string_new(thread, "main"));
    CALL(thread, ThreadGroup, "<init>", "()V", object_value(*system_group));
    CALL(thread, ThreadGroup, "<init>", "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
         object_value(*main_group), NO_VALUE, object_value(*system_group), object_value(*name));
    return !thread->exception && construct_own_object(thread, main_group, "main");
}

/* ---- The end ---- */

/* Without one of the program's, a thread's handler is its group, which prints the exception. */
static bool has_own_handler(Thread *thread) {
    Object *handler = CALL(thread, Thread, "getUncaughtExceptionHandler",
                           "()Ljava/lang/Thread$UncaughtExceptionHandler;", object_value(thread->object))
                          .object;
    bool has_own =
        !thread->exception && handler &&
        (class_of(handler) != KNOWN(ThreadGroup) || CALL(thread, Thread, "getDefaultUncaughtExceptionHandler",
                                                         "()Ljava/lang/Thread$UncaughtExceptionHandler;", NO_VALUE)
                                                        .object);
    thread->exception = NULL;
    return has_own;
}

static void note_if_failure(Thread *thread, Handle exception) {
    if (!IS_A(*exception, OutOfMemoryError) && (IS_A(*exception, ThreadDeath) || has_own_handler(thread)))
        return;
    OWNED char *name = thread_object_name(thread->object);
    trace_note_failure("uncaught %s in the thread %s", class_name(class_of(*exception)), name);
}

static void report_uncaught(Thread *thread) {
    HANDLE_SCOPE(thread);
    Handle exception = handle_new(thread, thread_take_exception(thread));
    note_if_failure(thread, exception);
    CALL(thread, Thread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V", object_value(thread->object),
         object_value(*exception));
    if (!thread->exception)
        return;
    OWNED char *name = thread_object_name(thread->object);
    fprintf(embedder_stream(stderr), "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            class_name(class_of(thread_take_exception(thread))), name);
}

static void announce_death(Thread *thread) {
    monitor_enter(thread, &thread->object);
    thread_set_status(thread, STATUS_TERMINATED);
    unbind(thread);
    monitor_notify(thread, thread->object, true);
    while (thread->locks.count) /* no exit leaves a gap on top */
        monitor_exit(thread, thread->locks.items[thread->locks.count - 1].object);
}

void thread_finish(Thread *thread) {
    if (thread->object) {
        if (thread->exception)
            report_uncaught(thread);
        thread_deliver_stop(thread); /* one that came too late must not cut the clean-up short */
        thread->exception = NULL;
        CALL(thread, Thread, "exit", "()V", object_value(thread->object));
        thread->exception = NULL;
        announce_death(thread);
    }
    heap_detach(thread, thread);
    thread_destroy(thread);
}

/* ---- Threads that Java begins ---- */

static void run_thread(Task *task) {
    Thread *thread = CONTAINER_OF(task, Thread, task);
    thread_make_current(thread, ACTIVITY_MUTATOR);
    thread_leave_safe(thread);
    thread_publish_name(thread);
    if (thread->service)
        thread->service(thread);
    else if (!FIELD(bool, thread->object, Thread, stillborn))
        CALL_VIRTUAL(thread, Thread, "run", "()V", object_value(thread->object));
    thread_finish(thread);
}

bool thread_start(Thread *thread, Handle object, void (*service)(Thread *self)) {
    size_t stack_bytes = stack_bytes_for(FIELD(int64_t, *object, Thread, stackSize));
    Thread *started = new_thread(stack_bytes, FIELD(bool, *object, Thread, daemon));
    if (started) {
        started->task.run = run_thread;
        started->service = service;
        heap_attach(thread, started);
        bind(started, *object);
        thread_set_status(started, STATUS_RUNNABLE);
        if (task_start(&started->task, align_up(size_max(stack_bytes, LEAST_NATIVE_STACK_BYTES), 4 * KIB)) == 0)
            return true;
        unbind(started);
        FIELD(volatile int32_t, *object, Thread, threadStatus) = 0;
        heap_detach(thread, started);
        thread_destroy(started);
    }
    return THROW(thread, OutOfMemoryError,
                 "unable to create native thread: possibly out of memory or process/resource limits reached");
}

bool thread_start_service(Thread *thread, const char *name, void (*body)(Thread *self)) {
    HANDLE_SCOPE(thread);
    Handle object = handle_new(thread, known_instance_new(thread, KNOWN_Thread));
    if (!*object)
        return false;
    construct_thread(thread, object, system_group, name);
    FIELD(bool, *object, Thread, daemon) = true;
    return join_group(thread, object, system_group) && thread_start(thread, object, body);
}
