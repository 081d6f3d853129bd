#include "vm/heap/heap.h"

#include "vm/base/machine.h"
#include "vm/base/options.h"
#include "vm/heap/references.h"
#include "vm/heap/verifier.h"
#include "vm/observe/events.h"
#include "vm/thread/blocking.h"
#include "vm/thread/safepoint.h"

#include <inttypes.h>

Collector *collector;

/* Guarded by threads_lock. */
static PauseEvent pause;
static uint64_t collection_count;
static size_t used_after_last_collection;
static _Atomic uint64_t last_full_collection_ns;

static struct {
    Mutex lock;
    Condition filled;
    bool is_filled; /* stands in for `references_pending`, which a safe thread may not read */
} pending;

const char *heap_create(const CollectorType *type, HeapConfig config) {
    const char *error = NULL;
    collector = type->create(&config, &error);
    if (!collector)
        return error;
    access_configure(collector);
    publish_start(&(StartEvent){collector, config});
    return NULL;
}

FOR_PLUG_INS unsigned host_processor_count(void) {
    return options.ActiveProcessorCount.number ? options.ActiveProcessorCount.number : machine_processor_count();
}

void heap_shut_down(Thread *self) {
    threads_lock(self);
    safepoint_begin(self);
    publish_end(heap_usage());
}

void heap_attach(Thread *self, Thread *thread) {
    threads_lock(self);
    if (collector->type->attach)
        collector->type->attach(collector, &thread->mutator);
    threads_add(thread);
    threads_unlock();
}

void heap_detach(Thread *self, Thread *thread) {
    threads_lock(self);
    if (collector->type->detach)
        collector->type->detach(collector, &thread->mutator);
    threads_remove(thread);
    threads_unlock();
}

Pools heap_pools(void) { return (Pools){1, {{"Heap", false, heap_usage()}}}; }

const char *heap_collection_name(CollectionKind kind) {
    return kind == COLLECTION_FULL ? collector->type->log_name : NULL;
}

/* ---- Pauses ---- */

void pause_begin(Thread *self, const char *cause) {
    pause.cause = cause;
    pause.collections.count = 0;
    pause.requested_ns = uptime_ns();
    safepoint_begin(self);
    pause.stopped_ns = uptime_ns();
}

void pause_end(void) {
    root_set_strengthen_classes();
    bool has_pending = references_pending != NULL;
    pause.released_ns = uptime_ns();
    safepoint_end();
    if (has_pending) {
        mutex_lock(&pending.lock);
        pending.is_filled = true;
        condition_signal(&pending.filled);
        mutex_unlock(&pending.lock);
    }
    publish_pause(&pause);
}

static int64_t *soft_reference_clock(void) {
    static int64_t before_the_class_is_loaded;
    Class *cls = KNOWN(SoftReference);
    return cls ? &FIELD(int64_t, class_mirror(cls), SoftReference, clock) : &before_the_class_is_loaded;
}

/* HotSpot's policy: the more of the heap is free, the longer a soft reference outlives its last use. */
static int64_t soft_reference_expiry(Effort effort) {
    if (effort == EFFORT_LAST_RESORT)
        return INT64_MAX;
    size_t limit = heap_usage().limit_bytes, free_bytes = limit - size_min(used_after_last_collection, limit);
    return *soft_reference_clock() - (int64_t)(free_bytes / MIB * options.SoftRefLRUPolicyMSPerMB.number);
}

void pause_collect(CollectionRequest request) {
    FOR_EACH_THREAD(thread) {
        thread->mutator.buffer = (Range){0};
        thread->bytes_since_collection = 0;
        if (collector->type->flush)
            collector->type->flush(collector, &thread->mutator);
    }
    references_expire_soft_before(soft_reference_expiry(request.effort));
    collector->type->collect(collector, &request);
    *soft_reference_clock() = (int64_t)(uptime_ns() / NS_PER_MS);
}

void heap_collect(Thread *thread, Effort effort, const char *cause) {
    if (!collector->type->collect || thread->critical_depth)
        return;
    threads_lock(thread);
    pause_begin(thread, cause);
    pause_collect((CollectionRequest){.effort = effort});
    pause_end();
    threads_unlock();
}

/* ---- The collector's reports ---- */

static void verify(const char *moment, uint64_t id) {
    Verdict verdict;
    if (!heap_verify(collector, class_space(), &verdict))
        fatal("heap verification failed %s GC(%" PRIu64 ") of %s: %s", moment, id, collector->type->name,
              verdict.fault);
}

FOR_PLUG_INS void host_collection_begin(CollectionKind kind) {
    if (options.VerifyBeforeGC.flag)
        verify("before", collection_count);
    VECTOR_PUSH(&pause.collections, (CollectionEvent){.id = collection_count++,
                                                      .kind = kind,
                                                      .before = heap_usage(),
                                                      .pools_before = heap_pools(),
                                                      .start_ns = uptime_ns()});
}

FOR_PLUG_INS void host_collection_end(const CollectionWork *work) {
    CollectionEvent *event = &pause.collections.items[pause.collections.count - 1];
    event->end_ns = uptime_ns();
    root_set_strengthen_classes();
    event->after = heap_usage();
    event->pools_after = heap_pools();
    event->work = *work;
    used_after_last_collection = event->after.used_bytes;
    if (event->kind == COLLECTION_FULL)
        last_full_collection_ns = event->end_ns;
    if (options.VerifyAfterGC.flag)
        verify("after", event->id);
}

uint64_t heap_last_full_collection_ns(void) { return last_full_collection_ns; }

/* ---- References that await Java's handler ---- */

void heap_await_pending_references(Thread *thread) {
    thread_enter_safe(thread);
    mutex_lock(&pending.lock);
    while (!pending.is_filled)
        condition_wait(&pending.filled, &pending.lock);
    pending.is_filled = false;
    mutex_unlock(&pending.lock);
    thread_leave_safe(thread);
}

Object *heap_take_pending_references(void) { return __atomic_exchange_n(&references_pending, NULL, __ATOMIC_SEQ_CST); }
bool heap_has_pending_references(void) { return __atomic_load_n(&references_pending, __ATOMIC_SEQ_CST) != NULL; }
