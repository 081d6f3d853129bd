/* management.c: the table, and the numbers and switches that all beans read through it. */
#include "vm/jdk/management/management.h"

#include "vm/base/machine.h"
#include "vm/compiler/compiler.h"
#include "vm/heap/pause.h"
#include "vm/jdk/management/memory.h"
#include "vm/jdk/threads.h"
#include "vm/observe/log.h"
#include "vm/thread/usage.h"

#include <unistd.h>

#define MANAGEMENT_VERSION 0x20030000

static jint version(JNIEnv *env) { return MANAGEMENT_VERSION; }

static jint optional_support(JNIEnv *env, uint32_t *features) {
    enum {
        THRESHOLDS = 1 << 0,
        COMPILATION_TIME = 1 << 1,
        CONTENTION_TIMES = 1 << 2,
        OWN_CPU_TIME = 1 << 3,
        OTHERS_CPU_TIME = 1 << 4,
        LOCKED_MONITORS = 1 << 5,
        LOCKED_SYNCHRONIZERS = 1 << 6,
        ALLOCATED_BYTES = 1 << 7,
    };
    *features = THRESHOLDS | COMPILATION_TIME | CONTENTION_TIMES | OWN_CPU_TIME | OTHERS_CPU_TIME | LOCKED_MONITORS |
                LOCKED_SYNCHRONIZERS | ALLOCATED_BYTES;
    return JNI_OK;
}

static jint refuse(Thread *thread, const char *what) {
    throw_new(thread, KNOWN_UnsupportedOperationException, "Midden does not support %s", what);
    return JNI_ERR;
}

static jint dump_heap(JNIEnv *env, jstring path, jboolean only_live) {
    ENTER(env);
    return refuse(thread, "heap dumps");
}

static jint internal_thread_times(JNIEnv *env, jobjectArray names, jlongArray times) {
    ENTER(env);
    return refuse(thread, "the times of its internal threads");
}

/* ---- Numbers ---- */

enum {
    CLASSES_LOADED = 1,
    CLASSES_UNLOADED,
    THREADS_STARTED,
    THREADS_LIVE,
    THREADS_AT_PEAK,
    THREADS_DAEMON,
    START_TIME_MS,
    COMPILATION_MS,
    COLLECTION_MS,
    COLLECTION_COUNT,
    UPTIME_MS,
    OPTION_COUNT = 104,
    PAUSE_COUNT,
    STOPPING_MS,
    PAUSED_MS,
    UNPAUSED_MS,
    PROCESS_ID = 201,
    PHYSICAL_BYTES,
    COLLECTION_ATTRIBUTES = 401,
};

static uint64_t read_number(Thread *thread, jobject manager, jint attribute) {
    switch (attribute) {
    case CLASSES_LOADED: return metaspace_totals.loaded_classes;
    case CLASSES_UNLOADED: return metaspace_totals.unloaded_classes;
    case THREADS_STARTED: return threads_counts().started;
    case THREADS_LIVE: return threads_counts().live;
    case THREADS_AT_PEAK: return threads_counts().peak;
    case THREADS_DAEMON: return threads_counts().daemons;
    case START_TIME_MS: return history_now().start_calendar_ns / NS_PER_MS;
    case COMPILATION_MS: return compiler_total_ns() / NS_PER_MS;
    case COLLECTION_MS: return history_now().kinds[kind_of_bean(manager)].total_ns / NS_PER_MS;
    case COLLECTION_COUNT: return history_now().kinds[kind_of_bean(manager)].last.number;
    case UPTIME_MS: return uptime_ns() / NS_PER_MS;
    case OPTION_COUNT: return management_option_count();
    case PAUSE_COUNT: return history_now().pause_count;
    case STOPPING_MS: return history_now().stopping_ns / NS_PER_MS;
    case PAUSED_MS: return history_now().paused_ns / NS_PER_MS;
    case UNPAUSED_MS: return (uptime_ns() - history_now().paused_ns) / NS_PER_MS;
    case PROCESS_ID: return getpid();
    case PHYSICAL_BYTES: return machine_memory_bytes();
    case COLLECTION_ATTRIBUTES: return COLLECTION_ATTRIBUTE_COUNT;
    default: return refuse(thread, "this counter of HotSpot's internals");
    }
}

static jlong number(JNIEnv *env, jobject manager, jint attribute) {
    ENTER(env);
    return (jlong)read_number(thread, manager, attribute);
}

static jboolean reset(JNIEnv *env, jvalue subject, jint statistic) {
    enum { PEAK_THREADS = 801, DELAY_TIMES = 803, PEAK_USAGE = 805 };
    ENTER(env);
    switch (statistic) {
    case PEAK_THREADS: threads_reset_peak(); break;
    case DELAY_TIMES: management_reset_delay_times(thread, subject.j); break;
    case PEAK_USAGE: history_reset_peak(pool_of_bean(subject.l)); break;
    default: refuse(thread, "resetting this statistic"); break;
    }
    return !thread->exception;
}

/* ---- Switches ---- */

enum { VERBOSE_GC = 21, VERBOSE_CLASS, DELAY_TIMING, CPU_TIMING, ALLOCATION_COUNTING };

static atomic_bool *switch_of(jint attribute) {
    static atomic_bool times_cpu = true, counts_allocation = true; /* both cost nothing: only Java obeys these */
    return attribute == DELAY_TIMING ? &threads_time_delays : attribute == CPU_TIMING ? &times_cpu : &counts_allocation;
}

static jboolean get_switch(JNIEnv *env, jint attribute) {
    ENTER(env);
    return attribute == VERBOSE_GC      ? log_is_enabled(LOG_INFO, TAG(gc))
           : attribute == VERBOSE_CLASS ? log_is_enabled(LOG_INFO, TAG(class) | TAG(load))
                                        : *switch_of(attribute);
}

/* No other thread may write to the log meanwhile. */
static void reconfigure_log(Thread *thread, const char *specification) {
    stop_the_world(thread, "Log Configuration");
    log_configure(specification);
    resume_the_world();
}

/* Returns the earlier setting. */
static jboolean set_switch(JNIEnv *env, jint attribute, jboolean on) {
    jboolean was_on = get_switch(env, attribute);
    ENTER(env);
    if (attribute == VERBOSE_GC)
        reconfigure_log(thread, on ? "gc" : "gc=off");
    else if (attribute == VERBOSE_CLASS)
        reconfigure_log(thread, on ? "class+load,class+unload" : "class+load=off,class+unload=off");
    else
        *switch_of(attribute) = on;
    return was_on;
}

/* The JDK calls this under its lock on loading libraries. */
JNIEXPORT const ManagementTable *JVM_GetManagement(jint wanted_version) {
    static ManagementTable table = {
        .version = version,
        .optional_support = optional_support,
        .number = number,
        .reset = reset,
        .get_switch = get_switch,
        .set_switch = set_switch,
        .dump_heap = dump_heap,
        .internal_thread_times = internal_thread_times,
    };
    if (!table.pools) {
        management_add_memory_functions(&table);
        management_add_notification_functions(&table);
        management_add_thread_functions(&table);
        management_add_option_functions(&table);
    }
    return wanted_version == MANAGEMENT_VERSION ? &table : NULL;
}
