#include "vm/heap/heap.h"

#include "kit/added_barrier.h"
#include "vm/base/embedder.h"
#include "vm/base/machine.h"
#include "vm/base/options.h"
#include "vm/base/placement.h"
#include "vm/heap/ledger.h"
#include "vm/heap/pause.h"
#include "vm/heap/references.h"
#include "vm/heap/sizing.h"
#include "vm/observe/events.h"
#include "vm/thread/blocking.h"
#include "vm/thread/safepoint.h"

#include <midden/cycle.h>

Collector *collector;
HeapObservers heap_observers;

PauseEvent current_pause;
_Thread_local bool leads_pause;
static _Atomic size_t used_after_collection;

static struct {
    Mutex lock;
    Condition filled;
    bool is_filled; /* stands in for `references_pending`, which a safe thread may not read */
} pending;

const char *heap_create(const CollectorType *type, HeapConfig config) {
    const char *error = sizing_configure();
    collector = error ? NULL : type->create(&config, &error);
    if (!collector || (error = added_barrier_install(collector)) || (error = placement_place_heap(collector->heap)))
        return error;
    access_configure(collector);
    options.UseCompressedOops.flag = collector->encoding == ENCODING_NARROW;
    if (type->request_cycle && !options.ExplicitGCInvokesConcurrent.given)
        options.ExplicitGCInvokesConcurrent.flag = true;
    publish_start(&(StartEvent){collector, config});
    return NULL;
}

FOR_PLUG_INS unsigned host_processor_count(void) {
    return options.ActiveProcessorCount.number ? options.ActiveProcessorCount.number : machine_processor_count();
}

void heap_shut_down(Thread *self) {
    threads_lock(self);
    safepoint_begin(self);
    if (heap_observers.ending)
        heap_observers.ending();
    FOR_EACH_THREAD(thread)
        thread->account.allocated_bytes = thread_allocated_bytes(thread);
    accounts_close_all();
    static Measurements last;
    ledger_take_measurements(&last);
    publish_end(ledger_totals(), &last);
}

void heap_mark_trace(Thread *self, const char *text) {
    threads_lock(self);
    publish_mark(text, ledger_totals());
    threads_unlock();
}

void heap_attach(Thread *self, Thread *thread) {
    static size_t mutator_count;
    threads_lock(self);
    thread->mutator.number = mutator_count++;
    if (collector->type->attach)
        collector->type->attach(collector, &thread->mutator);
    threads_add(thread);
    threads_unlock();
}

void heap_detach(Thread *self, Thread *thread) {
    threads_lock(self);
    thread_catch_up(thread);
    if (collector->type->detach)
        collector->type->detach(collector, &thread->mutator);
    threads_remove(thread);
    thread->account.allocated_bytes = thread_allocated_bytes(thread);
    account_close(&thread->account);
    threads_unlock();
}

Pools heap_pools(void) {
    Pools pools = {1, {{"Heap", false, heap_usage()}}};
    if (collector->type->pools)
        pools.count = collector->type->pools(collector, pools.items);
    return pools;
}

const char *heap_collection_name(CollectionKind kind) {
    const CollectorType *type = collector->type;
    if (kind == COLLECTION_STEP)
        return type->step_bean_name;
    if (kind == COLLECTION_FULL)
        return type->full_bean_name ? type->full_bean_name : type->log_name;
    return type->young_bean_name ? type->young_bean_name : heap_pools().items[0].is_young ? "Young" : NULL;
}

/* ---- Pauses ---- */

void pause_begin(Thread *self, const char *cause) {
    current_pause.cause = cause;
    current_pause.collections.count = 0;
    current_pause.thread = account_own_id();
    leads_pause = true;
    placement_begin_pause();
    events_hold_for_pause();
    costs_begin_pause();
    current_pause.requested_ns = uptime_ns();
    safepoint_begin(self);
    current_pause.stopped_ns = uptime_ns();
}

static void wake_reference_handler(void) {
    mutex_lock(&pending.lock);
    pending.is_filled = true;
    condition_signal(&pending.filled);
    mutex_unlock(&pending.lock);
}

void pause_end(void) {
    if (current_thread)
        thread_catch_up(current_thread);
    root_set_strengthen_classes();
    bool has_pending = heap_has_pending_references();
    costs_resume_concurrent_work();
    current_pause.released_ns = uptime_ns();
    safepoint_end();
    current_pause.cost = costs_end_pause();
    leads_pause = false;
    placement_end_pause();
    if (has_pending)
        wake_reference_handler();
    publish_pause(&current_pause);
}

void pause_and_print(Thread *self, const char *cause, void (*print)(FILE *out)) {
    OWNED char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return;
    threads_lock(self);
    pause_begin(self, cause);
    print(out);
    pause_end();
    threads_unlock();
    fclose(out);

    thread_enter_safe(self);
    fwrite(text, 1, length, embedder_stream(stdout));
    fflush(stdout);
    thread_leave_safe(self);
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
    size_t limit = heap_usage().limit_bytes, free_bytes = limit - size_min(used_after_collection, limit);
    return *soft_reference_clock() - (int64_t)(free_bytes / MIB * options.SoftRefLRUPolicyMSPerMB.number);
}

static void begin_collecting(Effort effort) {
    FOR_EACH_THREAD(thread) {
        if (collector->type->flush)
            collector->type->flush(collector, &thread->mutator);
        thread_set_buffer(thread, (Range){0});
        thread->bytes_since_collection = 0;
    }
    references_expire_soft_before(soft_reference_expiry(effort));
}

void heap_note_usage(void) { used_after_collection = heap_usage().used_bytes; }

static void end_collecting(void) {
    heap_note_usage();
    *soft_reference_clock() = (int64_t)(uptime_ns() / NS_PER_MS);
}

Outcome pause_collect(CollectionRequest request) {
    begin_collecting(request.effort);
    Outcome outcome = collector->type->collect(collector, &request);
    end_collecting();
    return outcome;
}

FOR_PLUG_INS void host_pause(Task *task, const char *cause) {
    threads_lock(NULL);
    pause_begin(NULL, cause);
    begin_collecting(EFFORT_USUAL);
    task->run(task);
    end_collecting();
    pause_end();
    threads_unlock();
}

static void collect_in_pause(Thread *thread, Effort effort, const char *cause) {
    threads_lock(thread);
    pause_begin(thread, cause);
    pause_collect((CollectionRequest){.effort = effort});
    pause_end();
    threads_unlock();
}

void heap_collect(Thread *thread, Effort effort, const char *cause) {
    if (!collector_reclaims(collector->type) || thread->critical_depth)
        return;
    if (!collector->type->request_cycle) {
        collect_in_pause(thread, effort, cause);
        return;
    }
    uint64_t start_ns = clock_now_ns();
    collector->type->request_cycle(collector, &(CycleRequest){effort, cause, .is_awaited = true});
    host_report_stall(cause, start_ns);
}

/* A cycle is only started, since it is the mutators' running beside it that finds faults. */
void heap_stress(Thread *thread) {
    if (collector->type->request_cycle)
        collector->type->request_cycle(collector, &(CycleRequest){EFFORT_FULL, "Stress"});
    else
        heap_collect(thread, EFFORT_USUAL, "Stress");
}

/* A suspended thread runs on to its next poll, so that it does not stop with something of the collector's in hand. */
FOR_PLUG_INS void host_block_begin(void) { thread_enter_safe(current_thread); }
FOR_PLUG_INS void host_block_end(void) {
    current_thread->state = THREAD_RUNNING;
    thread_stop_while(current_thread, POLL_PAUSE);
}

void heap_collect_explicitly(Thread *thread) {
    if (!options.ExplicitGCInvokesConcurrent.flag && collector->type->collect && !thread->critical_depth) {
        collect_in_pause(thread, EFFORT_FULL, "System.gc()");
        return;
    }
    if (!collector->type->run_whole_cycle || thread->critical_depth) {
        heap_collect(thread, EFFORT_FULL, "System.gc()");
        return;
    }
    uint64_t start_ns = clock_now_ns();
    thread_enter_safe(thread);
    collector->type->run_whole_cycle(collector);
    thread_leave_safe(thread);
    host_report_stall("System.gc()", start_ns);
}

/* ---- References that await Java's handler ---- */

FOR_PLUG_INS void host_queue_references(ReferenceList *list) {
    if (references_queue(list))
        wake_reference_handler();
}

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
