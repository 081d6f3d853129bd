/* history.c: see history.h. It is a sink of the event stream, which management_start adds. */
#include "vm/jdk/management/history.h"

#include "vm/base/options.h"
#include "vm/heap/heap.h"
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

static const char *_Atomic cycle_cause = "No GC"; /* of the latest cycle to begin */

static void record(Collection collection) {
    struct KindHistory *kind = &history.kinds[collection.kind];
    mutex_lock(&lock);
    kind->total_ns += collection.end_ns - collection.start_ns;
    collection.number = kind->last.number + 1;
    raise_peaks(&collection.before);
    raise_peaks(&collection.after);
    for (size_t i = 0; i < collection.after.count; i++) {
        if (!collection.has_usage)
            collection.before.items[i].usage = collection.after.items[i].usage = (HeapUsage){0};
        else if (kind_collects_pool(collection.kind, &collection.after, i))
            history.pools[i].after_collection = collection.after.items[i].usage;
    }
    kind->last = collection;
    mutex_unlock(&lock);
    if (observe && heap_collection_name(collection.kind))
        observe(&collection);
}

static Collection collection_of(const CollectionEvent *event, const char *action, const char *cause) {
    return (Collection){
        .kind = event->kind,
        .action = action,
        .cause = cause,
        .has_usage = true,
        .start_ns = event->start_ns,
        .end_ns = event->end_ns,
        .before = with_metaspace(&event->pools_before, event->metadata_bytes_before),
        .after = with_metaspace(&event->pools_after, event->metadata_bytes_after),
        .work = event->work,
    };
}

static const char *action_for(CollectionKind kind) {
    static const char *const actions[] = {[COLLECTION_YOUNG] = "end of minor GC",
                                          [COLLECTION_FULL] = "end of major GC",
                                          [COLLECTION_STEP] = "end of concurrent GC pause"};
    if (collector->type->bean_style == BEAN_STYLE_GENERATIONS)
        return actions[kind];
    return kind == COLLECTION_STEP ? "end of GC pause" : "end of GC cycle";
}

/* Where the beans count cycles and pauses, a collection that is all in one pause is both. */
static void record_collection(const CollectionEvent *event, const char *pause_cause) {
    BeanStyle style = collector->type->bean_style;
    if (style == BEAN_STYLE_GENERATIONS) {
        record(collection_of(event, action_for(event->kind), event->cause ? event->cause : "No GC"));
        return;
    }
    const char *name = strcmp(event->name, "Full") == 0 ? "Full GC" : event->name;
    Collection pause = collection_of(event, style == BEAN_STYLE_NAMED_PAUSES ? name : action_for(COLLECTION_STEP),
                                     event->kind == COLLECTION_STEP ? cycle_cause : pause_cause);
    pause.kind = COLLECTION_STEP;
    pause.has_usage = false;
    record(pause);
    if (event->kind != COLLECTION_STEP)
        record(collection_of(event, action_for(event->kind), pause_cause));
}

static void record_pause(const PauseEvent *pause) {
    mutex_lock(&lock);
    history.pause_count++;
    history.stopping_ns += pause->stopped_ns - pause->requested_ns;
    history.paused_ns += pause->released_ns - pause->requested_ns;
    mutex_unlock(&lock);
    FOR_EACH(event, &pause->collections)
        record_collection(event, pause->cause);
}

static const char *reported_cause(const PhaseEvent *cycle) {
    for (const char *const *cause = collector->type->unreported_causes; cause && *cause; cause++)
        if (strcmp(*cause, cycle->cause) == 0)
            return cycle->name;
    return cycle->cause;
}

static void record_cycle(const PhaseEvent *cycle) {
    if (!cycle->cause)
        return;
    cycle_cause = reported_cause(cycle);
    if (cycle->end_ns)
        record(collection_of(&(CollectionEvent){.kind = COLLECTION_FULL,
                                                .start_ns = cycle->start_ns,
                                                .end_ns = cycle->end_ns,
                                                .pools_before = cycle->pools_before,
                                                .pools_after = cycle->pools_after,
                                                .metadata_bytes_before = metaspace_totals.bytes,
                                                .metadata_bytes_after = metaspace_totals.bytes},
                             action_for(COLLECTION_FULL), cycle_cause));
}

void management_start(void) {
    static const Sink sink = {.start = record_start, .pause = record_pause, .phase = record_cycle};
    events_add_sink(&sink);
}
