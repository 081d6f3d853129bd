/* allocate.c: refills threads' buffers, and climbs the out-of-memory ladder. */
#include "vm/heap/allocate.h"

#include "vm/base/options.h"
#include "vm/base/upcalls.h"
#include "vm/base/watch.h"
#include "vm/heap/collect.h"
#include "vm/heap/consumers.h"
#include "vm/heap/ledger.h"
#include "vm/heap/pause.h"
#include "vm/thread/handle.h"
#include "vm/thread/safepoint.h"

/* A buffer is an eighth of what its thread has allocated since the last collection, so that many threads waste little.
 * The largest still fits the processor's cache while it is zeroed and then filled. */
#define LEAST_BUFFER_BYTES (2 * KIB)
#define MOST_BUFFER_BYTES (32 * KIB)
#define BUFFER_SHARE 8
/* A larger object than this share of a buffer bypasses it, which bounds what a refill throws away. */
#define BUFFERED_OBJECT_SHARE 4
/* A thread uses many size classes at once, so the buffer for each is this share of the usual one. */
#define CELL_BUFFER_SHARE 8

static _Atomic uint64_t allocated_at_last_stress;

typedef enum GrantKind { GRANT_OBJECT, GRANT_BUFFER, GRANT_CELLS } GrantKind;

/* Memory for one object, or a new buffer that starts with it. Not yet zeroed. */
typedef struct Grant {
    Range range;
    GrantKind kind;
    Exhaustion refusal; /* why the range is empty */
} Grant;

static size_t wanted_buffer_bytes(const Thread *thread) {
    size_t bytes = size_clamp(thread->bytes_since_collection / BUFFER_SHARE, LEAST_BUFFER_BYTES, MOST_BUFFER_BYTES);
    if (options.GCStressBytes.number)
        bytes = size_min(bytes, options.GCStressBytes.number / BUFFER_SHARE);
    return options.UseTLAB.flag ? bytes : 0;
}

static Grant grant_of(char *memory, size_t bytes) {
    return memory ? (Grant){{memory, memory + bytes}, GRANT_OBJECT} : (Grant){.refusal = EXHAUSTED_HEAP};
}

static Range ask_for_buffer(Thread *thread, size_t bytes) {
    size_t wanted = align_down(size_min(wanted_buffer_bytes(thread), collector->buffer_limit_bytes), OBJECT_ALIGNMENT);
    if (!collector->type->take_buffer || bytes > wanted / BUFFERED_OBJECT_SHARE)
        return (Range){0};
    return collector->type->take_buffer(collector, &thread->mutator, bytes, wanted);
}

static Range ask_for_cells(Thread *thread, size_t bytes) {
    const SizeClasses *classes = &collector->size_classes;
    size_t wanted = wanted_buffer_bytes(thread) / CELL_BUFFER_SHARE;
    if (bytes > classes->most_bytes || wanted <= classes->cell_bytes[size_class_for(classes, bytes)])
        return (Range){0};
    return collector->type->take_cells(collector, &thread->mutator, bytes, wanted);
}

static Grant ask_collector(Thread *thread, size_t bytes, const Shape *shape) {
    Range range = ask_for_buffer(thread, bytes);
    if (range_bytes(range))
        return (Grant){range, GRANT_BUFFER};
    range = ask_for_cells(thread, bytes);
    if (range_bytes(range))
        return (Grant){range, range_bytes(range) == bytes ? GRANT_OBJECT : GRANT_CELLS};
    return grant_of(collector->type->allocate(collector, &thread->mutator, bytes, shape), bytes);
}

/* Each retry is inside the pause, so that no other thread takes the room first. */
static Grant collect_and_ask(Thread *thread, size_t bytes, const Shape *shape) {
    threads_lock(thread);
    Grant grant = ask_collector(thread, bytes, shape); /* another thread may have collected meanwhile */
    if (!grant.range.start) {
        pause_begin(thread, "Allocation Failure");
        for (Effort effort = EFFORT_USUAL; effort <= EFFORT_LAST_RESORT && !grant.range.start; effort++) {
            bool is_futile = pause_collect((CollectionRequest){effort, bytes}) == OUTCOME_OVERHEAD_LIMIT;
            grant = is_futile ? (Grant){.refusal = EXHAUSTED_GC_OVERHEAD} : ask_collector(thread, bytes, shape);
        }
        pause_end();
    }
    threads_unlock();
    return grant;
}

static Grant reclaim_and_ask(Thread *thread, size_t bytes, const Shape *shape) {
    const CollectorType *type = collector->type;
    Grant grant = grant_of(type->stall ? type->stall(collector, &thread->mutator, bytes) : NULL, bytes);
    return !grant.range.start && type->collect ? collect_and_ask(thread, bytes, shape) : grant;
}

/* What finalizers and other consumers of references let go is free only after one more collection. That may queue more
 * references in turn, so this goes on for as long as each round leaves less in use. */
static Grant make_room(Thread *thread, size_t bytes, const Shape *shape) {
    for (size_t least_used_bytes = SIZE_MAX;;) {
        uint64_t progress = consumers_progress();
        Grant grant = reclaim_and_ask(thread, bytes, shape);
        if (grant.range.start)
            return grant;
        HeapUsage usage = heap_usage();
        if (bytes > usage.limit_bytes || usage.used_bytes >= least_used_bytes)
            return grant;
        consumers_await(thread);
        if (consumers_progress() == progress)
            return grant;
        least_used_bytes = usage.used_bytes;
    }
}

static void collect_if_stress_is_due(Thread *thread) {
    uint64_t last = allocated_at_last_stress, now = ledger_granted_bytes;
    if (now - last >= options.GCStressBytes.number &&
        atomic_compare_exchange_strong(&allocated_at_last_stress, &last, now))
        heap_stress(thread);
}

static NEVER_INLINE char *allocate_slowly(Thread *thread, size_t bytes, const Shape *shape) {
    if (options.GCStressBytes.number)
        collect_if_stress_is_due(thread);
    const CollectorType *type = collector->type;
    bool may_wait = !thread->critical_depth; /* or a pause would wait for it in turn */
    if (type->pace && may_wait)
        type->pace(collector);
    Grant grant = ask_collector(thread, bytes, shape);
    if (!grant.range.start && collector_reclaims(type) && may_wait)
        grant = make_room(thread, bytes, shape);
    if (!grant.range.start) {
        upcalls.throw_out_of_memory(thread, grant.refusal);
        return NULL;
    }
    size_t granted_bytes = range_bytes(grant.range);
    ledger_granted_bytes += granted_bytes;
    if (heap_observers.granted)
        heap_observers.granted(grant.range);
    heap_memset(grant.range.start, 0, granted_bytes);
    if (grant.kind == GRANT_BUFFER)
        thread_set_buffer(thread, (Range){grant.range.start + bytes, grant.range.end});
    if (grant.kind == GRANT_CELLS) {
        thread->mutator.cell_buffers[size_class_for(&collector->size_classes, bytes)] = grant.range;
        cell_allocate(&collector->size_classes, thread->mutator.cell_buffers, bytes);
    }
    staged_count_allocation(NULL, WORD_OF(thread), WORD_OF(bytes));
    thread->bytes_since_collection += granted_bytes;

    return grant.range.start;
}

static char *allocate(Thread *thread, size_t bytes, const Shape *shape) {
    if (UNLIKELY(heap_observers.allocating))
        heap_observers.allocating(thread);
    Word memory;
    return staged_try_allocate(NULL, WORD_OF(thread), WORD_OF(bytes), &memory) ? (char *)memory.bits
                                                                               : allocate_slowly(thread, bytes, shape);
}

static Object *announce(Thread *thread, Object *object) {
    thread->account.tallies.counts[TALLY_ALLOCATIONS]++;
    watch_for_caches(&object->shape, sizeof object->shape);
    if (UNLIKELY(heap_observers.allocated))
        heap_observers.allocated(thread, object);
    return object;
}

/* A thread that was suspended while it waited for memory could not stop then, with raw memory in hand. It must not run
 * another bytecode. */
static Object *honour_suspension(Thread *thread, Object *object) {
    if (LIKELY(!thread_is_suspended(thread)) || thread->critical_depth)
        return object;
    HANDLE_SCOPE(thread);
    Handle kept = handle_new(thread, object);
    thread_stop_at_poll(thread);
    return *kept;
}

Object *instance_new(Thread *thread, const Class *cls) {
    char *memory = allocate(thread, cls->shape.base_bytes, &cls->shape);
    return memory ? honour_suspension(thread, announce(thread, object_format(memory, &cls->shape))) : NULL;
}

Object *array_new(Thread *thread, const Class *cls, int32_t length) {
    char *memory = allocate(thread, shape_array_bytes(&cls->shape, length), &cls->shape);
    return memory ? honour_suspension(thread, announce(thread, array_format(memory, &cls->shape, length))) : NULL;
}

Object *extensible_new(Thread *thread, const Class *cls, Extension extension) {
    char *memory = allocate(thread, extension.object_bytes, &cls->shape);
    if (!memory)
        return NULL;
    Object *object = object_format(memory, &cls->shape);
    *object_extension(object) = extension;
    return announce(thread, object);
}

Object *byte_array_new(Thread *thread, Bytes bytes) {
    Object *array = bytes.data ? primitive_array_new(thread, TYPE_BYTE, (int32_t)bytes.length) : NULL;
    if (array)
        memcpy(array_elements(array), bytes.data, bytes.length);
    return array;
}
