/* thread_bean.c: ThreadMXBean's times, allocation counts, ThreadInfos and deadlocks. */
#include "vm/jdk/census.h"
#include "vm/jdk/management/management.h"
#include "vm/jdk/threads.h"
#include "vm/loader/arrays.h"
#include "vm/thread/usage.h"

static int64_t *longs_of(jlongArray array) { return (int64_t *)array_elements(jni_object(array)); }

/* ---- Measures of one thread. An id of 0 means the caller, and a thread that is not alive measures -1. ---- */

typedef enum Measure { USER_TIME, CPU_TIME, ALLOCATED_BYTES } Measure;

static int64_t measure(Thread *target, Measure what) {
    return what == ALLOCATED_BYTES ? (int64_t)thread_allocated_bytes(target) : thread_cpu_ns(target, what == CPU_TIME);
}

/* Searches round the list from `start`, so that ids in the list's own order are each found at once. */
static Thread *find_thread(Thread *start, int64_t id) {
    Thread *candidate = start;
    do {
        if (thread_is_alive(candidate) && thread_java_id(candidate) == id)
            return candidate;
        candidate = candidate->next ? candidate->next : threads_first();
    } while (candidate != start);
    return NULL;
}

static jlong measure_one(JNIEnv *env, jlong id, Measure what) {
    if (!id)
        return measure(thread_of_env(env), what);
    ENTER(env);
    threads_lock(thread);
    Thread *target = find_thread(threads_first(), id);
    int64_t result = target ? measure(target, what) : -1;
    threads_unlock();
    return result;
}

static void measure_each(JNIEnv *env, jlongArray ids, jlongArray results, Measure what) {
    ENTER(env);
    threads_lock(thread);
    Thread *previous = threads_first();
    for (int32_t i = 0; i < array_length(jni_object(ids)); i++) {
        Thread *target = find_thread(previous, longs_of(ids)[i]);
        longs_of(results)[i] = target ? measure(target, what) : -1;
        previous = target ? target : previous;
    }
    threads_unlock();
}

static jlong cpu_time(JNIEnv *env, jlong id, jboolean includes_system) {
    return measure_one(env, id, includes_system ? CPU_TIME : USER_TIME);
}

static void cpu_time_of_each(JNIEnv *env, jlongArray ids, jlongArray results, jboolean includes_system) {
    measure_each(env, ids, results, includes_system ? CPU_TIME : USER_TIME);
}

static jlong allocated_bytes(JNIEnv *env, jlong id) { return measure_one(env, id, ALLOCATED_BYTES); }

static void allocated_bytes_of_each(JNIEnv *env, jlongArray ids, jlongArray results) {
    measure_each(env, ids, results, ALLOCATED_BYTES);
}

static jlong total_allocated_bytes(JNIEnv *env) {
    ENTER(env);
    threads_lock(thread);
    size_t bytes = threads_allocated_bytes();
    threads_unlock();
    return (jlong)bytes;
}

/* ---- ThreadInfo ---- */

enum { STATE_IS_SUSPENDED = 0x100000, STATE_IS_IN_NATIVE = 0x400000 };

typedef struct Detail {
    jint depth; /* negative for all frames */
    bool monitors, synchronizers;
} Detail;

static int64_t delay_ms(Delays delays) { return threads_time_delays ? (int64_t)(delays.total_ns / NS_PER_MS) : -1; }

static bool is_owned(const ThreadRecord *record, const LockedMonitor *monitor) {
    return !record->blocker_is_monitor || *monitor->object != *record->blocker;
}

/* An Object[], whose frames' depths are left in a new int[]. */
static Object *monitors_new(Thread *thread, const ThreadRecord *record, Detail detail, Handle depths) {
    HANDLE_SCOPE(thread);
    Handle first = thread->handle_top;
    *depths = primitive_array_new(thread, TYPE_INT, (int32_t)record->monitors.count);
    FOR_EACH(monitor, &record->monitors)
        if (*depths && detail.monitors && is_owned(record, monitor) && handles_reserve(thread, 1))
            ((int32_t *)array_elements(*depths))[handle_new(thread, *monitor->object) - first] = monitor->depth;
    return array_of_handles(thread, KNOWN_Object, first);
}

static Object *synchronizers_new(Thread *thread, const ThreadRecord *record) {
    HANDLE_SCOPE(thread);
    Handle first = thread->handle_top;
    FOR_EACH(synchronizer, &record->synchronizers)
        if (handles_reserve(thread, 1))
            handle_new(thread, **synchronizer);
    return array_of_handles(thread, KNOWN_Object, first);
}

static Object *info_new(Thread *thread, const ThreadRecord *record, Detail detail) {
    HANDLE_SCOPE(thread);
    Handle depths = handle_new(thread, NULL);
    Handle monitors = handle_new(thread, monitors_new(thread, record, detail, depths));
    Handle synchronizers = handle_new(thread, synchronizers_new(thread, record));
    Handle stack = handle_new(thread, thread->exception ? NULL : stack_snapshot_elements(thread, &record->stack));
    int32_t state = (int32_t)record->status | (record->is_suspended ? STATE_IS_SUSPENDED : 0) |
                    (record->is_in_native ? STATE_IS_IN_NATIVE : 0);
    return *CONSTRUCT(thread, ThreadInfo,
                      "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
                      "[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
                      object_value(*record->object), int_value(state), object_value(*record->blocker),
                      object_value(record->owner ? *record->owner->object : NULL), LONG_ARGUMENT(record->blocked.count),
                      LONG_ARGUMENT(delay_ms(record->blocked)), LONG_ARGUMENT(record->waited.count),
                      LONG_ARGUMENT(delay_ms(record->waited)), object_value(*stack), object_value(*monitors),
                      object_value(*depths), object_value(*synchronizers));
}

/* Of all threads, if `ids` is null. */
static Object *infos_new(Thread *thread, jlongArray ids, Detail detail) {
    HANDLE_SCOPE(thread);
    Census census = census_begin(thread);
    size_t count = ids ? (size_t)array_length(jni_object(ids)) : census.count;
    OWNED ThreadRecord **records = native_allocate(MEMORY_RUNTIME, count * sizeof *records);
    for (size_t i = 0; i < count; i++) {
        records[i] = ids ? census_find(&census, longs_of(ids)[i]) : &census.items[i];
        if (records[i])
            census_add_stack(thread, records[i], detail.depth < 0 ? SIZE_MAX : (size_t)detail.depth);
    }
    if (detail.synchronizers)
        census_add_synchronizers(thread, &census);
    census_end();

    Handle first = thread->handle_top;
    for (size_t i = 0; i < count && !thread->exception && handles_reserve(thread, 1); i++)
        handle_new(thread, records[i] ? info_new(thread, records[i], detail) : NULL);
    census_free(&census);
    return array_of_handles(thread, KNOWN_ThreadInfo, first);
}

static jint thread_infos(JNIEnv *env, jlongArray ids, jint depth, jobjectArray results) {
    ENTER(env);
    Object *infos = infos_new(thread, ids, (Detail){.depth = depth});
    if (infos)
        elements_copy(jni_object(results), 0, infos, 0, array_length(infos));
    return infos ? JNI_OK : JNI_ERR;
}

static jobjectArray dump_threads(JNIEnv *env, jlongArray ids, jboolean monitors, jboolean synchronizers, jint depth) {
    ENTER(env);
    return LOCAL(infos_new(thread, ids, (Detail){depth, monitors, synchronizers}));
}

static void restart_timing(Delays *delays) { *delays = (Delays){.count = delays->count}; }

void management_reset_delay_times(Thread *thread, int64_t id) {
    Census census = census_begin(thread);
    FOR_EACH(record, &census) {
        if (!id || record->id == id) {
            restart_timing(&record->thread->blocked);
            restart_timing(&record->thread->waited);
        }
    }
    census_end();
    census_free(&census);
}

/* ---- Deadlocks ---- */

static jobjectArray deadlocks(JNIEnv *env, jboolean monitors_only) {
    ENTER(env);
    Census census = census_begin(thread);
    census_end();
    unsigned count = census_find_deadlocks(&census, monitors_only);
    Handle first = thread->handle_top;
    FOR_EACH(record, &census)
        if (record->deadlock && handles_reserve(thread, 1))
            handle_new(thread, *record->object);
    census_free(&census);
    return count ? LOCAL(array_of_handles(thread, KNOWN_Thread, first)) : NULL;
}

static jobjectArray monitor_deadlocks(JNIEnv *env) { return deadlocks(env, true); }

void management_add_thread_functions(ManagementTable *table) {
    table->cpu_time = cpu_time;
    table->cpu_time_of_each = cpu_time_of_each;
    table->allocated_bytes = allocated_bytes;
    table->allocated_bytes_of_each = allocated_bytes_of_each;
    table->total_allocated_bytes = total_allocated_bytes;
    table->thread_infos = thread_infos;
    table->dump_threads = dump_threads;
    table->deadlocks = deadlocks;
    table->monitor_deadlocks = monitor_deadlocks;
}
