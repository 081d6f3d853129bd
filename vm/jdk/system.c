/* system.c: the natives about the process: properties, time, memory, libraries and exit. */
#include "vm/base/embedder.h"
#include "vm/base/options.h"
#include "vm/jdk/entry.h"
#include "vm/loader/boot_path.h"
#include "vm/observe/events.h"
#include "vm/thread/blocking.h"

#include <dlfcn.h>
#include <stdio.h>

void unsupported(const char *function) { fatal("%s is not supported", function); }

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
    return (jlong)((uptime_ns() - heap_last_full_collection_ns()) / NS_PER_MS);
}

JNIEXPORT jint JVM_ActiveProcessorCount(void) { return (jint)host_processor_count(); }
JNIEXPORT jboolean JVM_IsUseContainerSupport(void) { return JNI_TRUE; }
JNIEXPORT jboolean JVM_SupportsCX8(void) { return __atomic_always_lock_free(sizeof(jlong), 0); }

/* ---- Exit ---- */

JNIEXPORT void JVM_BeforeHalt(void) {}

JNIEXPORT void JVM_Halt(jint status) {
    thread_leave_safe(current_thread);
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

/* ---- Services for the JDK's C code ---- */

JNIEXPORT char *JVM_NativePath(char *path) { return path; }

JNIEXPORT Mutex *JVM_RawMonitorCreate(void) { return native_allocate(MEMORY_RUNTIME, sizeof(Mutex)); }
JNIEXPORT void JVM_RawMonitorDestroy(Mutex *mutex) { native_free(mutex); }
JNIEXPORT void JVM_RawMonitorExit(Mutex *mutex) { mutex_unlock(mutex); }

JNIEXPORT jint JVM_RawMonitorEnter(Mutex *mutex) {
    mutex_lock(mutex);
    return JNI_OK;
}

/* Unlike vsnprintf, fails if the text does not fit. */
__attribute__((format(printf, 3, 0))) JNIEXPORT int jio_vsnprintf(char *buffer, size_t size, const char *format,
                                                                  va_list arguments) {
    int length = (intptr_t)size > 0 ? vsnprintf(buffer, size, format, arguments) : -1;
    return length >= 0 && (size_t)length < size ? length : -1;
}

PRINTF_LIKE(3) JNIEXPORT int jio_snprintf(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

__attribute__((format(printf, 2, 0))) JNIEXPORT int jio_vfprintf(FILE *file, const char *format, va_list arguments) {
    return vfprintf(embedder_stream(file), format, arguments);
}

PRINTF_LIKE(2) JNIEXPORT int jio_fprintf(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}

/* ---- Class-data sharing, which is always off ---- */

JNIEXPORT jboolean JVM_IsSharingEnabled(JNIEnv *env) { return JNI_FALSE; }
JNIEXPORT jboolean JVM_IsCDSDumpingEnabled(JNIEnv *env) { return JNI_FALSE; }
JNIEXPORT jboolean JVM_IsDumpingClassList(JNIEnv *env) { return JNI_FALSE; }
JNIEXPORT void JVM_InitializeFromArchive(JNIEnv *env, jclass cls) {}

/* Zero leaves the order of Set.of and Map.of to the clock, as on HotSpot. */
JNIEXPORT jlong JVM_GetRandomSeedForDumping(void) { return 0; }

/* ---- jdk.internal.perf.Perf: counters that only this process can read ---- */

/* (Perf, String name, int variability, int units, long value) */
static Value create_long_counter(Thread *thread, Value *arguments) {
    int64_t *counter = native_allocate(MEMORY_RUNTIME, sizeof *counter);
    *counter = arguments[4].j;
    return object_value(direct_buffer_new(thread, counter, sizeof *counter));
}

/* (Perf, String name, int variability, int units, byte[] value, int capacity) */
static Value create_bytes_counter(Thread *thread, Value *arguments) {
    size_t length = array_length(arguments[4].object), capacity = size_max(arguments[5].i, length);
    char *counter = memcpy(native_allocate(MEMORY_RUNTIME, capacity + 1), array_elements(arguments[4].object), length);
    return object_value(direct_buffer_new(thread, counter, (int32_t)capacity + 1));
}

static Value attach_to_counters(Thread *thread, Value *arguments) {
    return object_value(THROW(thread, IllegalArgumentException, "Midden has no shared performance counters"));
}

static Value read_counter_clock(Thread *thread, Value *arguments) { return long_value((int64_t)uptime_ns()); }
static Value counter_clock_frequency(Thread *thread, Value *arguments) { return long_value(NS_PER_SECOND); }

/* ---- The incubator modules' natives ---- */

/* Errors, since most of these run in static initialisers, which would wrap anything else. */
static Value refuse_vectors(Thread *thread, Value *arguments) {
    return object_value(THROW(thread, UnsatisfiedLinkError, "Midden does not support jdk.incubator.vector"));
}

static Value refuse_foreign(Thread *thread, Value *arguments) {
    return object_value(
        THROW(thread, UnsatisfiedLinkError, "Midden does not support jdk.incubator.foreign's linker or shared scopes"));
}

const BuiltinClass system_builtins[] = {
    {"jdk/internal/perf/Perf",
     BUILTINS({"createLong", NULL, create_long_counter}, {"createByteArray", NULL, create_bytes_counter},
              {"attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", attach_to_counters},
              {"detach", NULL, do_nothing}, {"highResCounter", NULL, read_counter_clock},
              {"highResFrequency", NULL, counter_clock_frequency}, {"registerNatives", NULL, do_nothing})},
    {"jdk/internal/misc/ScopedMemoryAccess",
     BUILTINS({"registerNatives", NULL, do_nothing}, {"closeScope0", NULL, refuse_foreign})},
    {"jdk/internal/foreign/abi/ProgrammableInvoker", BUILTINS({"registerNatives", NULL, refuse_foreign})},
    {"jdk/internal/foreign/abi/ProgrammableUpcallHandler", BUILTINS({"registerNatives", NULL, refuse_foreign})},
    {"jdk/internal/vm/vector/VectorSupport", BUILTINS({"registerNatives", NULL, refuse_vectors})},
    {0},
};
