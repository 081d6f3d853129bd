/* cms.c: a generational, mostly concurrent collector (Printezis and Detlefs, 2000), with the design of HotSpot's
 * Concurrent Mark Sweep. It is the kit's generational heap, with an old generation that cycle.h marks and sweeps beside
 * the mutators. Only when that fails to keep up, or leaves no hole that fits, is the heap compacted in a pause. */
#include "cycle.h"

typedef struct Cms {
    GenerationalHeap heap;
    Cycle cycle;
    PromotionObserver observer;
} Cms;

extern const CollectorType cms_type;

static Cms *cms(const Collector *collector) { return CONTAINER_OF(collector, Cms, heap.base); }

/* ---- What enters the old generation ---- */

/* An object that is born old during marking starts unmarked, and is found like any other if it lives. */
static char *allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape) {
    Cms *self = cms(collector);
    char *memory = generational_allocate(collector, mutator, bytes, shape);
    if (range_contains(self->heap.spaces.old.extent, memory))
        cycle_start_if_due(&self->cycle);
    return memory;
}

static void observe_promotion(PromotionObserver *observer, unsigned worker, Range objects) {
    marking_note_promotion(&CONTAINER_OF(observer, Cms, observer)->cycle.marking, worker, objects);
}

/* ---- Collection ---- */

/* True if that was enough. While it can, the old generation grows rather than be compacted. */
static bool collect_young(Cms *self, size_t waiting_bytes) {
    if (!generational_should_scavenge(&self->heap, &(CollectionRequest){EFFORT_USUAL}))
        return false;
    host_collection_begin(COLLECTION_YOUNG);
    CollectionWork work = generational_scavenge(&self->heap).result.work;
    if (!work.promotion_failed)
        generational_resize_young_by_ratio(&self->heap);
    bool is_enough = !work.promotion_failed && generational_grow_for(&self->heap, waiting_bytes);
    host_collection_end(&work);
    if (is_enough)
        cycle_start_if_due(&self->cycle);
    return is_enough;
}

static void collect_full(Cms *self, const CollectionRequest *request) {
    host_collection_begin(COLLECTION_FULL);
    cycle_abandon(&self->cycle, request->effort == EFFORT_USUAL);
    CollectionWork work = generational_compact(&self->heap, request->failed_bytes);
    generational_resize_young_by_ratio(&self->heap);
    host_collection_end(&work);
}

static Outcome collect(Collector *collector, const CollectionRequest *request) {
    Cms *self = cms(collector);
    background_suspend(&self->cycle.background);
    if (request->effort != EFFORT_USUAL || !collect_young(self, request->failed_bytes))
        collect_full(self, request);
    background_resume(&self->cycle.background);
    return OUTCOME_COLLECTED;
}

static void run_whole_cycle(Collector *collector) { background_await_cycle(&cms(collector)->cycle.background); }

/* ---- The rest of the interface ---- */

static const char *check_slot(const Collector *collector, Object *holder, Slot slot) {
    const Cycle *cycle = &cms(collector)->cycle;
    if (cycle->stage == STAGE_REMARKING && marking_would_miss(&cycle->marking, holder, slot))
        return "missing card for a store into a marked object";
    if (unswept_is_dead(free_list_space_unswept(&cycle->holes), slot_load(slot)))
        return "live object unmarked";
    return generational_check_slot(collector, holder, slot);
}

static Collector *create(const HeapConfig *config, const char **error) {
    static const char *const pool_names[] = {"Par Eden Space", "Par Survivor Space", "CMS Old Gen"};
    Collector *collector =
        generational_create(&cms_type, sizeof(Cms), parallel_worker_count(), pool_names, config, error);
    if (!collector)
        return NULL;
    Cms *self = cms(collector);
    cycle_init(&self->cycle, &self->heap);
    self->observer.observe = observe_promotion;
    self->heap.scavenger.observer = &self->observer;
    if (background_start(&self->cycle.background, error))
        return collector;
    cms_type.destroy(collector);
    return NULL;
}

static void destroy(Collector *collector) {
    cycle_destroy(&cms(collector)->cycle);
    generational_destroy(collector);
}

static Option *const options[] = {
    GENERATION_OPTIONS, &option_parallel_gc_threads, &option_conc_gc_threads, PACER_OPTIONS, NULL,
};

const CollectorType cms_type = {
    .name = "cms",
    .log_name = "Concurrent Mark Sweep",
    .flag = "UseConcMarkSweepGC",
    .summary = "generational: copies the young generation on many threads, marks and sweeps the old concurrently",
    .young_bean_name = "ParNew",
    .full_bean_name = "ConcurrentMarkSweep",
    .step_bean_name = "CMS Pauses",
    .young_log_name = "ParNew",
    .old_log_name = "CMS",
    .options = options,
    .create = create,
    .destroy = destroy,
    .allocate = allocate,
    .take_buffer = generational_take_buffer,
    .collect = collect,
    .run_whole_cycle = run_whole_cycle,
    .usage = generational_usage,
    .pools = generational_pools,
    .pool_of = generational_pool_of,
    .holds = generational_holds,
    .check_slot = check_slot,
};
