#include "vm/jdk/threads.h"

#include "vm/base/embedder.h"
#include "vm/base/options.h"
#include "vm/jdk/stack_traces.h"
#include "vm/thread/blocking.h"
#include "vm/thread/monitor.h"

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
static void publish_name(Thread *thread) {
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
        thread_make_current(thread);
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
        publish_name(thread);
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

static void report_uncaught(Thread *thread) {
    HANDLE_SCOPE(thread);
    Handle exception = handle_new(thread, thread_take_exception(thread));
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
    while (thread->locks.count)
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
    thread_make_current(thread);
    thread_leave_safe(thread);
    publish_name(thread);
    if (thread->service)
        thread->service(thread);
    else if (!FIELD(bool, thread->object, Thread, stillborn))
        CALL_VIRTUAL(thread, Thread, "run", "()V", object_value(thread->object));
    thread_finish(thread);
}

static bool start(Thread *thread, Handle object, void (*service)(Thread *self)) {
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
    return join_group(thread, object, system_group) && start(thread, object, body);
}

JNIEXPORT void JVM_StartThread(JNIEnv *env, jobject object) {
    ENTER(env);
    Handle started = jni_handle(thread, object);
    if (!*started)
        throw_new(thread, KNOWN_NullPointerException, NULL);
    else if (thread_of_object(*started))
        throw_new(thread, KNOWN_IllegalThreadStateException, NULL);
    else
        start(thread, started, NULL);
}

/* ---- java.lang.Thread's other natives ---- */

JNIEXPORT jobject JVM_CurrentThread(JNIEnv *env, jclass unused) {
    ENTER(env);
    return LOCAL(thread->object);
}

/* As on HotSpot for Linux, a priority is only a field. */
JNIEXPORT void JVM_SetThreadPriority(JNIEnv *env, jobject object, jint priority) {}

JNIEXPORT void JVM_SetNativeThreadName(JNIEnv *env, jobject object, jstring name) {
    ENTER(env);
    Thread *target = thread_of_object(jni_object(object)); /* it cannot end: the caller holds its lock */
    if (target)
        publish_name(target);
}

JNIEXPORT void JVM_Yield(JNIEnv *env, jclass unused) { yield_processor(); }

JNIEXPORT void JVM_Sleep(JNIEnv *env, jclass unused, jlong millis) {
    ENTER(env);
    if (millis < 0)
        throw_new(thread, KNOWN_IllegalArgumentException, "timeout value is negative");
    else if (!thread_sleep(thread, deadline_after(millis, NS_PER_MS)))
        throw_new(thread, KNOWN_InterruptedException, "sleep interrupted");
}

JNIEXPORT void JVM_Interrupt(JNIEnv *env, jobject object) {
    ENTER(env);
    Thread *target = thread_of_object(jni_object(object));
    if (target)
        thread_interrupt(target);
}

/* Those that affect another thread use a pause, so that it runs no more Java code in ignorance once they return. */
JNIEXPORT void JVM_StopThread(JNIEnv *env, jobject object, jthrowable exception) {
    ENTER(env);
    if (jni_object(object) == thread->object) {
        thread->exception = jni_object(exception);
        return;
    }
    threads_lock(thread);
    pause_begin(thread, "Thread Stop");
    Thread *target = thread_of_object(jni_object(object));
    if (target)
        thread_send_stop(target, jni_object(exception));
    else
        FIELD(bool, jni_object(object), Thread, stillborn) = true;
    pause_end();
    threads_unlock();
}

JNIEXPORT void JVM_SuspendThread(JNIEnv *env, jobject object) {
    ENTER(env);
    threads_lock(thread);
    pause_begin(thread, "Thread Suspend");
    Thread *target = thread_of_object(jni_object(object));
    if (target)
        thread_suspend(target);
    pause_end();
    threads_unlock();
}

JNIEXPORT void JVM_ResumeThread(JNIEnv *env, jobject object) {
    ENTER(env);
    threads_lock(thread);
    Thread *target = thread_of_object(jni_object(object));
    if (target)
        thread_resume(target);
    threads_unlock();
}

JNIEXPORT jboolean JVM_HoldsLock(JNIEnv *env, jclass unused, jobject object) {
    ENTER(env);
    return object ? monitor_is_held(thread, jni_object(object)) : THROW(thread, NullPointerException, NULL) != NULL;
}

JNIEXPORT jobjectArray JVM_GetAllThreads(JNIEnv *env, jclass unused) {
    ENTER(env);
    threads_lock(thread);
    Handle first = thread->handle_top;
    FOR_EACH_THREAD(other)
        if (thread_is_alive(other))
            handle_new(thread, other->object);
    threads_unlock();
    return LOCAL(array_of_handles(thread, KNOWN_Thread, first));
}

JNIEXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, jclass unused, jobjectArray objects) {
    ENTER(env);
    size_t count = array_length(jni_object(objects));
    OWNED StackSnapshot *snapshots = native_allocate(MEMORY_RUNTIME, count * sizeof *snapshots);
    threads_lock(thread);
    pause_begin(thread, "Thread Dump");
    for (size_t i = 0; i < count; i++) {
        Thread *target = thread_of_object(element_load(jni_object(objects), i));
        if (target)
            stack_snapshot_take(thread, &snapshots[i], target, SIZE_MAX);
    }
    pause_end();
    threads_unlock();

    Class *element = known_class(thread, KNOWN_StackTraceElement),
          *trace = element ? array_class_of(thread, element) : NULL;
    Handle traces = handle_new(thread, trace ? object_array_new(thread, trace, (int32_t)count) : NULL);
    for (size_t i = 0; i < count; i++) {
        Object *elements = thread->exception ? NULL : stack_snapshot_elements(thread, &snapshots[i]);
        if (elements)
            element_store(*traces, i, elements);
        VECTOR_FREE(&snapshots[i]);
    }
    return LOCAL(*traces);
}
