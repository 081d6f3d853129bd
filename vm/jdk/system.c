/* system.c: the natives about the process: properties, time, memory, libraries and exit. */
#include "vm/base/embedder.h"
#include "vm/base/options.h"
#include "vm/heap/collect.h"
#include "vm/heap/reports.h"
#include "vm/jdk/entry.h"
#include "vm/loader/boot_path.h"
#include "vm/observe/events.h"
#include "vm/observe/trace.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>

/* The command line is in the locale's encoding, which libjava knows. Runs as native code. */
static jobjectArray platform_strings(JNIEnv *env, const char *const *texts, size_t count) {
    jstring (*decode)(JNIEnv *, const char *) = dlsym(jdk_library("java"), "JNU_NewStringPlatform");
    jobjectArray array =
        (*env)->NewObjectArray(env, (jsize)count, jni_reference(KNOWN(String)->mirror, GLOBAL_REFERENCE_TAG), NULL);
    for (size_t i = 0; i < count && !(*env)->ExceptionCheck(env); i++)
        (*env)->SetObjectArrayElement(env, array, (jsize)i, decode(env, texts[i]));
    return array;
}

JNIEXPORT jobjectArray JVM_GetProperties(JNIEnv *env) {
    return platform_strings(env, options.properties.items, options.properties.count);
}
JNIEXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env) {
    return platform_strings(env, options.arguments.items, options.arguments.count);
}

JNIEXPORT jobject JVM_InitAgentProperties(JNIEnv *env, jobject properties) { return properties; }

JNIEXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env) { return (*env)->NewStringUTF(env, P_tmpdir); }

/* ---- Time ---- */

JNIEXPORT jlong JVM_NanoTime(JNIEnv *env, jclass unused) { return (jlong)clock_now_ns(); }
JNIEXPORT jlong JVM_CurrentTimeMillis(JNIEnv *env, jclass unused) { return (jlong)(clock_calendar_ns() / NS_PER_MS); }

/* -1 tells Java to try again with an offset nearer to now. */
JNIEXPORT jlong JVM_GetNanoTimeAdjustment(JNIEnv *env, jclass unused, jlong offset_seconds) {
    jlong now = (jlong)clock_calendar_ns(), second = NS_PER_SECOND, most_seconds = (jlong)1 << 32;
    if (offset_seconds <= now / second - most_seconds || offset_seconds >= now / second + most_seconds)
        return -1;
    return now - offset_seconds * second;
}

/* ---- Memory and processors ---- */

JNIEXPORT void JVM_GC(void) {
    ENTER_THREAD(current_thread);
    if (!options.DisableExplicitGC.flag)
        heap_collect_explicitly(thread);
}

static HeapUsage usage_between_pauses(void) {
    ENTER_THREAD(current_thread);
    return heap_usage();
}

JNIEXPORT jlong JVM_MaxMemory(void) { return (jlong)usage_between_pauses().limit_bytes; }
JNIEXPORT jlong JVM_TotalMemory(void) { return (jlong)usage_between_pauses().capacity_bytes; }

JNIEXPORT jlong JVM_FreeMemory(void) {
    HeapUsage usage = usage_between_pauses();
    return (jlong)(usage.capacity_bytes - size_min(usage.used_bytes, usage.capacity_bytes));
}

JNIEXPORT jlong JVM_MaxObjectInspectionAge(void) {
    return (jlong)((uptime_ns() - reports_last_full_collection_ns()) / NS_PER_MS);
}

JNIEXPORT jint JVM_ActiveProcessorCount(void) { return (jint)host_processor_count(); }
JNIEXPORT jboolean JVM_IsUseContainerSupport(void) { return JNI_TRUE; }
JNIEXPORT jboolean JVM_SupportsCX8(void) { return __atomic_always_lock_free(sizeof(jlong), 0); }

/* ---- Exit ---- */

#define SIGNAL_STATUS_BASE \
    128 /* a program that is stopped by a signal, as servers are, exits with this plus its number */

JNIEXPORT void JVM_BeforeHalt(void) {}

JNIEXPORT void JVM_Halt(jint status) {
    thread_leave_safe(current_thread);
    if (status != 0 && (status < SIGNAL_STATUS_BASE || status > SIGNAL_STATUS_BASE + SIGRTMAX))
        trace_note_failure("exit status %d", status);
    heap_shut_down(current_thread);
    embedder_note_exit(status);
    exit(status);
}

/* ---- Libraries ---- */

JNIEXPORT void *JVM_LoadLibrary(const char *path, jboolean throw_on_failure) {
    void *library = dlopen(path, RTLD_LAZY);
    if (!library && throw_on_failure) {
        const char *reason = dlerror();
        ENTER_THREAD(current_thread);
        throw_new(thread, KNOWN_UnsatisfiedLinkError, "%s: %s", path, reason);
    }
    return library;
}

JNIEXPORT void JVM_UnloadLibrary(void *library) { dlclose(library); }
JNIEXPORT void *JVM_FindLibraryEntry(void *library, const char *name) { return dlsym(library, name); }

JNIEXPORT jboolean JVM_IsSupportedJNIVersion(jint version) { return jni_version_is_supported(version); }
