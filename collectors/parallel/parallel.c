/* parallel.c: a generational collector for throughput, with the design of HotSpot's Parallel: a gang scavenges the
 * young generation, and marks and compacts the whole heap. It is the kit's generational heap, with workers, and with
 * the young generation's sizes and the tenuring threshold set by ergonomics.h. */
#include "ergonomics.h"
#include "kit/generational_heap.h"

typedef struct Parallel {
    GenerationalHeap heap;
    Ergonomics ergonomics;
} Parallel;

extern const CollectorType parallel_type;

static Parallel *parallel(const Collector *collector) { return CONTAINER_OF(collector, Parallel, heap.base); }

static void adapt(Parallel *self) {
    if (!option_use_adaptive_size_policy.flag || self->heap.crowded)
        return;
    generational_resize_young(&self->heap, self->ergonomics.young_bytes, self->ergonomics.survivor_bytes);
    self->heap.tenuring.threshold = self->ergonomics.tenuring_threshold;
}

/* True if that was enough. */
static bool collect_young(Parallel *self) {
    host_collection_begin(COLLECTION_YOUNG);
    uint64_t start_ns = clock_now_ns();
    Scavenge scavenge = generational_scavenge(&self->heap);
    ergonomics_observe_young(&self->ergonomics, (Interval){start_ns, clock_now_ns()}, &scavenge.result);
    if (scavenge.was_enough)
        adapt(self);
    host_report_tenuring(&self->heap.tenuring);
    host_collection_end(&scavenge.result.work);
    return scavenge.was_enough;
}

static Outcome collect_full(Parallel *self, const CollectionRequest *request) {
    host_collection_begin(COLLECTION_FULL);
    if (request->effort == EFFORT_USUAL && request->failed_bytes > 0)
        host_describe_collection(NULL, "Ergonomics"); /* the policy has chosen it, as HotSpot's does */
    uint64_t start_ns = clock_now_ns();
    CollectionWork work = generational_compact(&self->heap, request->failed_bytes);
    ergonomics_observe_full(&self->ergonomics, (Interval){start_ns, clock_now_ns()});
    if (!option_use_adaptive_size_policy.flag)
        generational_resize_young_by_ratio(&self->heap);
    adapt(self);
    host_collection_end(&work);
    return ergonomics_judge_overhead(&self->ergonomics, request, generational_usage(&self->heap.base));
}

static Outcome collect(Collector *collector, const CollectionRequest *request) {
    Parallel *self = parallel(collector);
    if (generational_should_scavenge(&self->heap, request) && collect_young(self))
        return OUTCOME_COLLECTED;
    return collect_full(self, request);
}

static Collector *create(const HeapConfig *config, const char **error) {
    static const char *const pool_names[] = {"PS Eden Space", "PS Survivor Space", "PS Old Gen"};
    Collector *collector =
        generational_create(&parallel_type, sizeof(Parallel), parallel_worker_count(), pool_names, config, error);
    if (!collector)
        return NULL;
    Parallel *self = parallel(collector);
    self->ergonomics = ergonomics_create(self->heap.sizes, clock_now_ns());
    adapt(self);
    return collector;
}

static Option *const options[] = {
    GENERATION_OPTIONS,
    &option_parallel_gc_threads,
    &option_use_adaptive_size_policy,
    &option_pause_goal_millis,
    &option_gc_time_ratio,
    &option_initial_tenuring_threshold,
    &option_use_gc_overhead_limit,
    &option_gc_time_limit,
    &option_gc_heap_free_limit,
    NULL,
};

const CollectorType parallel_type = {
    .name = "parallel",
    .log_name = "Parallel",
    .flag = "UseParallelGC",
    .young_bean_name = "PS Scavenge",
    .full_bean_name = "PS MarkSweep",
    .young_log_name = "PSYoungGen",
    .old_log_name = "ParOldGen",
    .summary = "generational, on many threads: copies the young generation, compacts the whole heap, adapts its sizes",
    .options = options,
    .create = create,
    .collect = collect,
    GENERATIONAL_FUNCTIONS,
};
