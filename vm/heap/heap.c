/* heap.c: see heap.h. */
#include "vm/heap/heap.h"

#include "kit/added_barrier.h"
#include "vm/base/machine.h"
#include "vm/base/options.h"
#include "vm/base/placement.h"
#include "vm/base/preparer.h"
#include "vm/heap/ledger.h"
#include "vm/heap/sizing.h"
#include "vm/observe/events.h"
#include "vm/thread/safepoint.h"
#include "vm/thread/usage.h"

#include <midden/cycle.h>

Collector *collector;
HeapObservers heap_observers;

const char *heap_create(const CollectorType *type, HeapConfig config) {
    const char *error = sizing_configure();
    collector = error ? NULL : type->create(&config, &error);
    if (!collector || (error = added_barrier_install(collector, config.max_bytes)) ||
        (error = placement_place_heap(collector->heap)))
        return error;
    access_configure(collector);
    if (options.PreparePages.flag && !options.AlwaysPreTouch.flag && !options.Deterministic.flag)
        preparer_serve(collector->heap);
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
    if (collector->size_classes.count > 0)
        thread->mutator.cell_buffers = native_allocate(MEMORY_RUNTIME, collector->size_classes.count * sizeof(Range));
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
    native_free(thread->mutator.cell_buffers);
    thread->mutator.cell_buffers = NULL;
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
