/* memory.c: see memory.h. The table's functions for memory are here too. */
#include "vm/jdk/management/memory.h"

#include "vm/base/options.h"
#include "vm/loader/arrays.h"

/* The managers are the collectors, by kind, and then Metaspace's. */
#define METASPACE_MANAGER COLLECTION_KIND_COUNT
#define MANAGER_COUNT (COLLECTION_KIND_COUNT + 1)

static Handle _Atomic pool_beans[MOST_BEAN_POOLS], manager_beans[MANAGER_COUNT];

/* ---- The beans ---- */

/* Where threads race to make a bean, the first one's stands. */
static void keep_bean(Handle _Atomic *slot, Object *bean) {
    Handle root = bean ? lasting_handle_new(bean) : NULL, none = NULL;
    if (root && !atomic_compare_exchange_strong(slot, &none, root))
        lasting_handle_free(root);
}

static size_t index_of_bean(Handle _Atomic *beans, jobject bean) {
    size_t index = 0;
    while (!beans[index] || *beans[index] != jni_object(bean))
        index++;
    return index;
}

size_t pool_of_bean(jobject bean) { return index_of_bean(pool_beans, bean); }
CollectionKind kind_of_bean(jobject bean) { return (CollectionKind)index_of_bean(manager_beans, bean); }
Handle collector_bean(CollectionKind kind) { return manager_beans[kind]; }

static bool is_heap_pool(const PoolUsages *pools, size_t pool) { return pool + 1 < pools->count; }

static bool manages(size_t manager, const PoolUsages *pools, size_t pool) {
    return manager == METASPACE_MANAGER ? !is_heap_pool(pools, pool) : kind_collects_pool(manager, pools, pool);
}

/* A threshold starts as 0, or as -1 if the pool can have none. A young pool is meant to fill up. */
static Object *pool_bean_new(Thread *thread, const PoolUsages *pools, size_t pool) {
    HANDLE_SCOPE(thread);
    bool is_heap = is_heap_pool(pools, pool);
    Handle name = handle_new(thread, string_new(thread, pools->items[pool].name));
    if (!*name)
        return NULL;
    return CALL(thread, ManagementFactoryHelper, "createMemoryPool",
                "(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;", object_value(*name),
                int_value(is_heap), LONG_ARGUMENT(pools->items[pool].is_young ? -1 : 0),
                LONG_ARGUMENT(is_heap ? 0 : -1))
        .object;
}

static const char *manager_name(size_t manager) {
    return manager == METASPACE_MANAGER ? "Metaspace Manager" : heap_collection_name(manager);
}

/* The jdk.management module has the collector's bean with notifications, but may have been left out. */
static Object *manager_bean_new(Thread *thread, size_t manager) {
    HANDLE_SCOPE(thread);
    Handle name = handle_new(thread, string_new(thread, manager_name(manager)));
    if (!*name)
        return NULL;
    if (manager == METASPACE_MANAGER)
        return CALL(thread, ManagementFactoryHelper, "createMemoryManager",
                    "(Ljava/lang/String;)Ljava/lang/management/MemoryManagerMXBean;", object_value(*name))
            .object;
    bool is_extended = class_lookup(thread, &boot_loader, known_class_name(KNOWN_GarbageCollectorExtImpl));
    if (thread->exception)
        return NULL;
    Method *create =
        known_method(thread, is_extended ? KNOWN_GarbageCollectorExtImpl : KNOWN_ManagementFactoryHelper,
                     SYMBOL("createGarbageCollector"),
                     SYMBOL("(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;"));
    return create ? call_java(thread, create, (Value[]){object_value(*name), NO_VALUE}).object : NULL;
}

/* All of them, if `manager` is null. */
static jobjectArray pools_of(JNIEnv *env, jobject manager) {
    ENTER(env);
    PoolUsages pools = pool_usages_now();
    Handle first = thread->handle_top;
    for (size_t i = 0; i < pools.count && !thread->exception; i++) {
        if (!pool_beans[i])
            keep_bean(&pool_beans[i], pool_bean_new(thread, &pools, i));
        if (pool_beans[i] && (!manager || manages(index_of_bean(manager_beans, manager), &pools, i)))
            handle_new(thread, *pool_beans[i]);
    }
    return LOCAL(array_of_handles(thread, KNOWN_MemoryPoolMXBean, first));
}

static jobjectArray managers_of(JNIEnv *env, jobject pool) {
    ENTER(env);
    PoolUsages pools = pool_usages_now();
    Handle first = thread->handle_top;
    for (size_t i = 0; i < MANAGER_COUNT && !thread->exception; i++) {
        if (!manager_beans[i] && manager_name(i))
            keep_bean(&manager_beans[i], manager_bean_new(thread, i));
        if (manager_beans[i] && (!pool || manages(i, &pools, pool_of_bean(pool))))
            handle_new(thread, *manager_beans[i]);
    }
    return LOCAL(array_of_handles(thread, KNOWN_MemoryManagerMXBean, first));
}

/* ---- Usage ---- */

/* Java insists on used <= committed <= max, which figures that are read as mutators run need not obey. */
static Object *usage_new(Thread *thread, size_t initial_bytes, HeapUsage usage) {
    HANDLE_SCOPE(thread);
    size_t committed = size_max(usage.used_bytes, usage.capacity_bytes);
    return *CONSTRUCT(
        thread, MemoryUsage, "(JJJJ)V", LONG_ARGUMENT(initial_bytes), LONG_ARGUMENT(usage.used_bytes),
        LONG_ARGUMENT(committed),
        LONG_ARGUMENT(usage.limit_bytes > INT64_MAX ? UINT64_MAX : size_max(committed, usage.limit_bytes)));
}

Object *pool_usage_new(Thread *thread, size_t pool, HeapUsage usage) {
    return usage_new(thread, history_now().pools[pool].initial_bytes, usage);
}

Object *pool_usages_new(Thread *thread, const PoolUsages *pools) {
    HANDLE_SCOPE(thread);
    Handle first = thread->handle_top;
    for (size_t i = 0; i < pools->count; i++)
        handle_new(thread, pool_usage_new(thread, i, pools->items[i].usage));
    return array_of_handles(thread, KNOWN_MemoryUsage, first);
}

static jobject memory_usage(JNIEnv *env, jboolean of_heap) {
    ENTER(env);
    PoolUsages pools = pool_usages_now();
    return LOCAL(of_heap ? usage_new(thread, options.InitialHeapSize.number, heap_usage())
                         : pool_usage_new(thread, pools.count - 1, pools.items[pools.count - 1].usage));
}

static jobject pool_usage(JNIEnv *env, jobject bean) {
    ENTER(env);
    size_t pool = pool_of_bean(bean);
    return LOCAL(pool_usage_new(thread, pool, pool_usages_now().items[pool].usage));
}

static jobject pool_peak_usage(JNIEnv *env, jobject bean) {
    ENTER(env);
    size_t pool = pool_of_bean(bean);
    return LOCAL(pool_usage_new(thread, pool, history_now().pools[pool].peak));
}

static jobject pool_collection_usage(JNIEnv *env, jobject bean) {
    ENTER(env);
    PoolUsages pools = pool_usages_now();
    size_t pool = pool_of_bean(bean);
    return is_heap_pool(&pools, pool) ? LOCAL(pool_usage_new(thread, pool, history_now().pools[pool].after_collection))
                                      : NULL;
}

/* ---- The last collection ---- */

typedef struct AttributeInfo {
    const char *name;
    char type;
    const char *description;
} AttributeInfo;

static jint collection_attributes(JNIEnv *env, jobject manager, AttributeInfo *attributes, jint count) {
    static const AttributeInfo infos[COLLECTION_ATTRIBUTE_COUNT] = {
        {"CopiedBytes", TYPE_LONG, "Bytes of objects that were moved, promotions included"},
        {"PromotedBytes", TYPE_LONG, "Bytes of objects that were moved from the young generation to the old"},
    };
    memcpy(attributes, infos, sizeof infos);
    return COLLECTION_ATTRIBUTE_COUNT;
}

jlong collection_attribute(const Collection *collection, size_t index) {
    return (jlong)(index == 0 ? collection->work.copied_bytes : collection->work.promoted_bytes);
}

/* The JDK supplies the three arrays. */
typedef struct LastCollection {
    jlong number, start_ms, end_ms;
    jobjectArray usages_before, usages_after;
    jint attribute_capacity;
    jvalue *attributes;
    jint attribute_count;
} LastCollection;

static void fill_usages(Thread *thread, jobjectArray array, const PoolUsages *pools) {
    Object *usages = pool_usages_new(thread, pools);
    if (usages)
        elements_copy(jni_object(array), 0, usages, 0, pools->count);
}

static void last_collection(JNIEnv *env, jobject manager, LastCollection *last) {
    ENTER(env);
    Collection collection = history_now().kinds[kind_of_bean(manager)].last;
    last->number = (jlong)collection.number;
    last->start_ms = (jlong)(collection.start_ns / NS_PER_MS);
    last->end_ms = (jlong)(collection.end_ns / NS_PER_MS);
    fill_usages(thread, last->usages_before, &collection.before);
    fill_usages(thread, last->usages_after, &collection.after);
    last->attribute_count = COLLECTION_ATTRIBUTE_COUNT;
    for (size_t i = 0; i < COLLECTION_ATTRIBUTE_COUNT; i++)
        last->attributes[i].j = collection_attribute(&collection, i);
}

void management_add_memory_functions(ManagementTable *table) {
    table->pools = pools_of;
    table->managers = managers_of;
    table->memory_usage = memory_usage;
    table->pool_usage = pool_usage;
    table->pool_peak_usage = pool_peak_usage;
    table->pool_collection_usage = pool_collection_usage;
    table->collection_attributes = collection_attributes;
    table->last_collection = last_collection;
}
