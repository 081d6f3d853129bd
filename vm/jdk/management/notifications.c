/* notifications.c: tells Java's listeners of collections, and of pools that cross their thresholds.
 * A thread of its own does so, which starts with the first listener or threshold. A usage threshold is tested when it
 * is set, and before and after each collection. */
#include "vm/jdk/management/memory.h"
#include "vm/jdk/threads.h"
#include "vm/loader/arrays.h"
#include "vm/loader/boxes.h"
#include "vm/thread/blocking.h"

typedef VECTOR(Collection) Collections;

typedef struct Sensor {
    Handle _Atomic object;
    _Atomic size_t threshold; /* 0 for none */
    bool is_on;               /* the notifier's own */
} Sensor;

static Sensor usage_sensors[MOST_BEAN_POOLS], collection_sensors[MOST_BEAN_POOLS];
static atomic_bool has_listeners[COLLECTION_KIND_COUNT];

static atomic_bool is_started, has_news;
static Thread *_Atomic notifier;
static Mutex lock;
static Collections unreported;

/* ---- The notifier ---- */

/* A usage sensor fires once for each crossing; a collection's fires whenever it is over. */
static void test_sensor(Thread *thread, Sensor *sensor, const PoolUsages *pools, size_t pool, bool repeats) {
    HANDLE_SCOPE(thread);
    size_t threshold = sensor->threshold;
    bool is_over = threshold && pools->items[pool].usage.used_bytes >= threshold;
    if (is_over && (repeats || !sensor->is_on)) {
        Handle usage = handle_new(thread, pool_usage_new(thread, pool, pools->items[pool].usage));
        if (*usage)
            CALL_VIRTUAL(thread, Sensor, "trigger", "(ILjava/lang/management/MemoryUsage;)V",
                         object_value(*sensor->object), int_value(1), object_value(*usage));
    } else if (!is_over && sensor->is_on) {
        CALL_VIRTUAL(thread, Sensor, "clear", "()V", object_value(*sensor->object));
    }
    sensor->is_on = is_over;
    thread->exception = NULL; /* a listener's failure, or a full heap, loses only this one notification */
}

/* A collection may be reported after a later usage has been tested. It must not turn a sensor back. */
static void test_usage_sensors(Thread *thread, const PoolUsages *pools, uint64_t time_ns) {
    static uint64_t tested_ns;
    if (time_ns < tested_ns)
        return;
    tested_ns = time_ns;
    for (size_t i = 0; i < pools->count; i++)
        test_sensor(thread, &usage_sensors[i], pools, i, false);
}

static Object *attributes_new(Thread *thread, const Collection *collection) {
    HANDLE_SCOPE(thread);
    Handle first = thread->handle_top;
    for (size_t i = 0; i < COLLECTION_ATTRIBUTE_COUNT && !thread->exception; i++)
        handle_new(thread, box(thread, TYPE_LONG, long_value(collection_attribute(collection, i))));
    return array_of_handles(thread, KNOWN_Object, first);
}

static Object *info_new(Thread *thread, const Collection *collection) {
    HANDLE_SCOPE(thread);
    Handle builder = handle_new(thread, CALL(thread, GarbageCollectorExtImpl, "getGcInfoBuilder",
                                             "()Lcom/sun/management/internal/GcInfoBuilder;",
                                             object_value(*collector_bean(collection->kind)))
                                            .object);
    Handle before = handle_new(thread, pool_usages_new(thread, &collection->before));
    Handle after = handle_new(thread, pool_usages_new(thread, &collection->after));
    Handle attributes = handle_new(thread, attributes_new(thread, collection));
    return *CONSTRUCT(thread, GcInfo,
                      "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
                      "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V",
                      object_value(*builder), LONG_ARGUMENT(collection->number),
                      LONG_ARGUMENT(collection->start_ns / NS_PER_MS), LONG_ARGUMENT(collection->end_ns / NS_PER_MS),
                      object_value(*before), object_value(*after), object_value(*attributes));
}

static void tell_listeners(Thread *thread, const Collection *collection) {
    HANDLE_SCOPE(thread);
    const char *const texts[] = {heap_collection_name(collection->kind), collection->action, collection->cause};
    Handle info = handle_new(thread, info_new(thread, collection));
    Handle strings = handle_new(thread, *info ? string_array_new(thread, texts, COUNT_OF(texts)) : NULL);
    if (!thread->exception)
        CALL(thread, GarbageCollectorExtImpl, "createGCNotification",
             "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
             object_value(*collector_bean(collection->kind)),
             LONG_ARGUMENT((history_now().start_calendar_ns + collection->end_ns) / NS_PER_MS),
             object_value(element_load(*strings, 0)), object_value(element_load(*strings, 1)),
             object_value(element_load(*strings, 2)), object_value(*info));
    thread->exception = NULL;
}

static void test_sensors(Thread *thread, const Collection *collection) {
    test_usage_sensors(thread, &collection->before, collection->start_ns);
    test_usage_sensors(thread, &collection->after, collection->end_ns);
    for (size_t i = 0; i < collection->after.count; i++)
        if (kind_collects_pool(collection->kind, &collection->after, i))
            test_sensor(thread, &collection_sensors[i], &collection->after, i, true);
}

static void report(Thread *thread, const Collection *collection) {
    if (collection->has_usage)
        test_sensors(thread, collection);
    if (has_listeners[collection->kind])
        tell_listeners(thread, collection);
}

static void notify_for_ever(Thread *thread) {
    notifier = thread;
    for (;;) {
        while (!atomic_exchange(&has_news, false))
            thread_block(thread, NO_DEADLINE);
        mutex_lock(&lock);
        Collections taken = unreported;
        unreported = (Collections){0};
        mutex_unlock(&lock);
        FOR_EACH(collection, &taken)
            report(thread, collection);
        VECTOR_FREE(&taken);
        PoolUsages now = pool_usages_now();
        test_usage_sensors(thread, &now, uptime_ns());
    }
}

/* ---- What wakes it ---- */

static void wake_notifier(void) {
    has_news = true;
    if (notifier)
        thread_wake(notifier);
}

static void queue_collection(const Collection *collection) {
    mutex_lock(&lock);
    VECTOR_PUSH(&unreported, *collection);
    mutex_unlock(&lock);
    wake_notifier();
}

static void start_notifier(Thread *thread) {
    if (atomic_exchange(&is_started, true))
        return;
    history_observe(queue_collection);
    if (!thread_start_service(thread, "Notification Thread", notify_for_ever)) {
        history_observe(NULL);
        is_started = false;
    }
}

static Sensor *sensor_of(jobject pool, ThresholdKind kind) {
    return &(kind == USAGE_HIGH || kind == USAGE_LOW ? usage_sensors : collection_sensors)[pool_of_bean(pool)];
}

/* Java sets a pool's sensor once, before its threshold. */
static void set_sensor(JNIEnv *env, jobject pool, ThresholdKind kind, jobject sensor) {
    ENTER(env);
    sensor_of(pool, kind)->object = lasting_handle_new(jni_object(sensor));
    start_notifier(thread);
}

/* Java gives the high and the low threshold the same value. */
static jlong set_threshold(JNIEnv *env, jobject pool, ThresholdKind kind, jlong bytes) {
    ENTER(env);
    size_t previous = atomic_exchange(&sensor_of(pool, kind)->threshold, bytes);
    wake_notifier();
    return (jlong)previous;
}

static void enable_notifications(JNIEnv *env, jobject manager, jboolean on) {
    ENTER(env);
    has_listeners[kind_of_bean(manager)] = on;
    start_notifier(thread);
}

void management_add_notification_functions(ManagementTable *table) {
    table->set_sensor = set_sensor;
    table->set_threshold = set_threshold;
    table->enable_notifications = enable_notifications;
}
