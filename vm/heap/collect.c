/* collect.c: see collect.h. A collector's own requests for pauses come here too. */
#include "vm/heap/collect.h"

#include "vm/base/options.h"
#include "vm/heap/heap.h"
#include "vm/heap/pause.h"
#include "vm/heap/references.h"
#include "vm/thread/safepoint.h"
#include "vm/thread/usage.h"

#include <midden/cycle.h>

static _Atomic size_t used_after_collection;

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
        for (unsigned i = 0; i < collector->size_classes.count; i++)
            thread->mutator.cell_buffers[i] = (Range){0};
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
    stop_the_world(NULL, cause);
    begin_collecting(EFFORT_USUAL);
    task->run(task);
    end_collecting();
    resume_the_world();
}

static void collect_in_pause(Thread *thread, Effort effort, const char *cause) {
    stop_the_world(thread, cause);
    pause_collect((CollectionRequest){.effort = effort});
    resume_the_world();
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
