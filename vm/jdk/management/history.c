/* history.c: see history.h. It is a sink of the event stream, which management_start adds. */
#include "vm/jdk/management/history.h"

#include "vm/base/options.h"
#include "vm/jdk/management/management.h"

static Mutex lock;
static History history;
static void (*_Atomic observe)(const Collection *collection);

static PoolUsages with_metaspace(const Pools *heap, size_t metadata_bytes) {
    PoolUsages usages = {.count = heap->count + 1};
    memcpy(usages.items, heap->items, heap->count * sizeof *heap->items);
    usages.items[heap->count] =
        (HeapPool){.name = "Metaspace", .usage = {metadata_bytes, metadata_bytes, options.MaxMetaspaceSize.number}};
    return usages;
}

PoolUsages pool_usages_now(void) {
    Pools heap = heap_pools();
    return with_metaspace(&heap, metaspace_totals.bytes);
}

bool kind_collects_pool(CollectionKind kind, const PoolUsages *pools, size_t pool) {
    return pool + 1 < pools->count &&
           (kind == COLLECTION_FULL || pools->items[pool].is_young == (kind == COLLECTION_YOUNG));
}

static void raise_peaks(const PoolUsages *pools) {
    for (size_t i = 0; i < pools->count; i++) {
        HeapUsage *peak = &history.pools[i].peak, usage = pools->items[i].usage;
        *peak = (HeapUsage){size_max(peak->used_bytes, usage.used_bytes),
                            size_max(peak->capacity_bytes, usage.capacity_bytes), usage.limit_bytes};
    }
}

History history_now(void) {
    PoolUsages pools = pool_usages_now();
    mutex_lock(&lock);
    raise_peaks(&pools);
    History copy = history;
    mutex_unlock(&lock);
    return copy;
}

void history_reset_peak(size_t pool) {
    HeapUsage usage = pool_usages_now().items[pool].usage;
    mutex_lock(&lock);
    history.pools[pool].peak = usage;
    mutex_unlock(&lock);
}

void history_observe(void (*observer)(const Collection *collection)) { observe = observer; }

/* ---- The sink ---- */

static void record_start(const StartEvent *event) {
    history.start_calendar_ns = clock_calendar_ns() - uptime_ns();
    PoolUsages pools = pool_usages_now();
    for (size_t i = 0; i < pools.count; i++) {
        history.pools[i].initial_bytes = pools.items[i].usage.capacity_bytes;
        history.pools[i].after_collection.limit_bytes = pools.items[i].usage.limit_bytes;
    }
}

static void record_collection(const CollectionEvent *event) {
    struct KindHistory *kind = &history.kinds[event->kind];
    Collection *last = &kind->last;
    mutex_lock(&lock);
    kind->total_ns += event->end_ns - event->start_ns;
    *last = (Collection){
        .kind = event->kind,
        .number = last->number + 1,
        .cause = event->cause ? event->cause : event->name,
        .start_ns = event->start_ns,
        .end_ns = event->end_ns,
        .before = with_metaspace(&event->pools_before, event->metadata_bytes_before),
        .after = with_metaspace(&event->pools_after, event->metadata_bytes_after),
        .work = event->work,
    };
    raise_peaks(&last->before);
    raise_peaks(&last->after);
    for (size_t i = 0; i < last->after.count; i++)
        if (kind_collects_pool(event->kind, &last->after, i))
            history.pools[i].after_collection = last->after.items[i].usage;
    mutex_unlock(&lock);
    if (observe && heap_collection_name(event->kind))
        observe(last);
}

static void record_pause(const PauseEvent *pause) {
    mutex_lock(&lock);
    history.pause_count++;
    history.stopping_ns += pause->stopped_ns - pause->requested_ns;
    history.paused_ns += pause->released_ns - pause->requested_ns;
    mutex_unlock(&lock);
    FOR_EACH(event, &pause->collections)
        record_collection(event);
}

static void record_cycle(const PhaseEvent *cycle) {
    if (cycle->cause && cycle->end_ns)
        record_collection(&(CollectionEvent){.kind = COLLECTION_FULL,
                                             .cause = cycle->cause,
                                             .start_ns = cycle->start_ns,
                                             .end_ns = cycle->end_ns,
                                             .pools_before = cycle->pools_before,
                                             .pools_after = cycle->pools_after,
                                             .metadata_bytes_before = metaspace_totals.bytes,
                                             .metadata_bytes_after = metaspace_totals.bytes});
}

void management_start(void) {
    static const Sink sink = {.start = record_start, .pause = record_pause, .phase = record_cycle};
    events_add_sink(&sink);
}
