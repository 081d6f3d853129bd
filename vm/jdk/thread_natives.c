/* thread_natives.c: the natives of java.lang.Thread. threads.h has a thread's start and end. */
#include "vm/heap/pause.h"
#include "vm/interpreter/runtime.h"
#include "vm/jdk/stack_traces.h"
#include "vm/jdk/threads.h"
#include "vm/loader/arrays.h"
#include "vm/thread/blocking.h"
#include "vm/thread/monitor.h"

JNIEXPORT void JVM_StartThread(JNIEnv *env, jobject object) {
    ENTER(env);
    Handle started = jni_handle(thread, object);
    if (!*started)
        throw_null_pointer(thread);
    else if (thread_of_object(*started))
        throw_new(thread, KNOWN_IllegalThreadStateException, NULL);
    else
        thread_start(thread, started, NULL);
}

JNIEXPORT jobject JVM_CurrentThread(JNIEnv *env, jclass unused) {
    ENTER(env);
    return LOCAL(thread->object);
}

/* Up to JDK 17.0.8. Later ones test the field in Java. */
JNIEXPORT jboolean JVM_IsThreadAlive(JNIEnv *env, jobject object) {
    ENTER(env);
    return thread_of_object(jni_object(object)) != NULL;
}

/* As on HotSpot for Linux, a priority is only a field. */
JNIEXPORT void JVM_SetThreadPriority(JNIEnv *env, jobject object, jint priority) {}

JNIEXPORT void JVM_SetNativeThreadName(JNIEnv *env, jobject object, jstring name) {
    ENTER(env);
    Thread *target = thread_of_object(jni_object(object)); /* it cannot end: the caller holds its lock */
    if (target)
        thread_publish_name(target);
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
    stop_the_world(thread, "Thread Stop");
    Thread *target = thread_of_object(jni_object(object));
    if (target)
        thread_send_stop(target, jni_object(exception));
    else
        FIELD(bool, jni_object(object), Thread, stillborn) = true;
    resume_the_world();
}

JNIEXPORT void JVM_SuspendThread(JNIEnv *env, jobject object) {
    ENTER(env);
    stop_the_world(thread, "Thread Suspend");
    Thread *target = thread_of_object(jni_object(object));
    if (target)
        thread_suspend(target);
    resume_the_world();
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
        if (thread_is_alive(other) && handles_reserve(thread, 1))
            handle_new(thread, other->object);
    threads_unlock();
    return LOCAL(array_of_handles(thread, KNOWN_Thread, first));
}

JNIEXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, jclass unused, jobjectArray objects) {
    ENTER(env);
    size_t count = array_length(jni_object(objects));
    OWNED StackSnapshot *snapshots = native_allocate(MEMORY_RUNTIME, count * sizeof *snapshots);
    stop_the_world(thread, "Thread Dump");
    for (size_t i = 0; i < count; i++) {
        Thread *target = thread_of_object(element_load(jni_object(objects), i));
        if (target)
            stack_snapshot_take(thread, &snapshots[i], target, SIZE_MAX);
    }
    resume_the_world();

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
