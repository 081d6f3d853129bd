/* shenandoah.c: Shenandoah (Flood, Kennke, Dinn, Haley and Westrelin, 2016), with the load-reference barrier of its
 * second version. cycle.c has what it does while it keeps up. This is what it does when it falls behind: it paces the
 * mutators, then finishes the cycle in a pause, then compacts the heap. */
#include "shenandoah.h"

/* HotSpot's sizes, except that a heap too small for enough of its least regions gets smaller ones. */
#define USUAL_REGION_COUNT 2048
#define LEAST_USUAL_REGION_BYTES (256 * KIB)
#define MOST_REGION_BYTES (32 * MIB)
#define REGIONS_IN_SMALL_HEAP 128

/* A cycle starts in time for this much of the expected allocation. Pacing covers the rest of a spike. */
#define HEADROOM_PERCENT 150

/* Of what is free when a cycle begins: the share that mutators may take before it has got anywhere, and the share that
 * they must leave until it is over, in case it has more work than the last one had. */
#define PACING_ADVANCE 0.4
#define PACING_MARGIN 0.05
/* While a cycle has yet to begin, they must leave this share of the heap. */
#define STARTING_MARGIN 0.02

static Option option_shenandoah_region_size = {
    "ShenandoahRegionSize", "a region's size, rounded up to a power of two (default: by the heap)",
    .kind = OPTION_NUMBER, .least = SPACE_ALIGNMENT, .most = MOST_REGION_BYTES};
Option option_shenandoah_garbage_threshold = {"ShenandoahGarbageThreshold",
                                              "percentage of garbage above which a region may be evacuated",
                                              .kind = OPTION_NUMBER, .most = 100, .number = 25};
Option option_shenandoah_immediate_threshold = {
    "ShenandoahImmediateThreshold",
    "percentage of the garbage in wholly dead regions above which a cycle evacuates nothing", .kind = OPTION_NUMBER,
    .most = 100, .number = 90};
static Option option_shenandoah_evac_reserve = {"ShenandoahEvacReserve",
                                                "percentage of the heap that is kept free for copies",
                                                .kind = OPTION_NUMBER,
                                                .least = 1,
                                                .most = 50,
                                                .number = 5};
static Option option_shenandoah_min_free_threshold = {"ShenandoahMinFreeThreshold",
                                                      "percentage free below which a cycle always starts",
                                                      .kind = OPTION_NUMBER, .most = 100, .number = 10};
static Option option_shenandoah_init_free_threshold = {"ShenandoahInitFreeThreshold",
                                                       "percentage free below which the first cycle starts",
                                                       .kind = OPTION_NUMBER, .most = 100, .number = 70};
static Option option_shenandoah_pacing = {"ShenandoahPacing",
                                          "delay mutators that allocate faster than the cycle advances",
                                          .kind = OPTION_FLAG, .flag = true};
Option option_shenandoah_pacing_max_delay = {"ShenandoahPacingMaxDelay", "the longest such delay, in milliseconds",
                                             .kind = OPTION_NUMBER, .most = 60000, .number = 10};
static Option option_shenandoah_degenerated_gc = {
    "ShenandoahDegeneratedGC", "when the heap is full, try a degenerated collection before a full one",
    .kind = OPTION_FLAG, .flag = true};

static const char size_cause[] = "Soft Capacity", rate_cause[] = "Allocation Rate", first_cause[] = "Learning";

extern const CollectorType shenandoah_type;

/* ---- Falling behind ---- */

/* The mutators may use up what was free when the cycle began as fast as the cycle does the work that the last
 * one did. */
static bool is_ahead_of_cycle(const Shenandoah *self) {
    const Pacing *pacing = &self->pacing;
    const Segments *segments = &self->heap.segments;
    /* The usual reserve must be there again when the cycle ends, and has freed its collection set. */
    size_t lacking_reserve = self->usual_reserve - size_min(pacing->condemned_count, self->usual_reserve);
    double free = (double)segments_free_count(segments) - (double)size_max(segments->reserved_count, lacking_reserve);
    size_t free_at_start = pacing->free_at_start;
    if (free_at_start == 0)
        return self->heap.is_busy && free > 0 && free < STARTING_MARGIN * (double)segments->most_used;
    double done = (double)(self->heap.marker.marked_bytes + pacing->work_after_marking) / (double)pacing->expected_work;
    double owed = (1 - PACING_ADVANCE - PACING_MARGIN) * (done < 1 ? 1 - done : 0) + PACING_MARGIN;
    return free < owed * (double)free_at_start;
}

static void pace(Collector *collector) {
    ConcurrentHeap *heap = concurrent_heap_of(collector);
    concurrent_heap_pace(collector);
    if (!option_shenandoah_pacing.flag || !is_ahead_of_cycle(shenandoah_of(heap)))
        return;
    uint64_t start_ns = clock_now_ns();
    for (uint64_t ms = 0; ms < option_shenandoah_pacing_max_delay.number && is_ahead_of_cycle(shenandoah_of(heap));
         ms++)
        concurrent_heap_await_news(heap, start_ns + (ms + 1) * NS_PER_MS);
    host_report_stall("Pacing", start_ns);
}

static void begin_collection(Shenandoah *self) {
    host_collection_begin(COLLECTION_FULL);
    self->heap.segments.is_in_collection = true;
}

static void end_collection(Shenandoah *self, CollectionWork work) {
    self->heap.segments.is_in_collection = false;
    host_collection_end(&work);
}

static void degenerate(Shenandoah *self) {
    begin_collection(self);
    host_name_collection("Degenerated GC");
    host_describe_collection(NULL, shenandoah_degeneration_point(self));
    end_collection(self, concurrent_heap_degenerate(&self->heap));
}

/* Only a cycle that has run to its end leaves no object with two addresses, so a full collection finishes one first. */
static Outcome collect(Collector *collector, const CollectionRequest *request) {
    Shenandoah *self = shenandoah_of(concurrent_heap_of(collector));
    bool is_full = request->effort > EFFORT_USUAL || !option_shenandoah_degenerated_gc.flag;
    background_suspend(&self->heap.background);
    if (!is_full || self->heap.stage)
        degenerate(self);
    if (is_full) {
        begin_collection(self);
        end_collection(self, (CollectionWork){.copied_bytes = shenandoah_compact(self, request->failed_bytes)});
    }
    background_resume(&self->heap.background);
    return OUTCOME_COLLECTED;
}

/* ---- Verification ---- */

static Object *peek(const Collector *collector, Object *holder, Slot slot) {
    const Shenandoah *self = shenandoah_of(concurrent_heap_of(collector));
    Object *object = concurrent_marker_peek(&self->heap.marker, holder, slot, slot_load(slot));
    if (!self->is_forwarding || !range_contains(collector->heap, object) ||
        !is_in_condemned_region(&collector->barriers, object))
        return object;
    return mark_is_forwarded(object_mark(object)) ? mark_forwardee(object_mark(object)) : object;
}

static const char *check_slot(const Collector *collector, Object *holder, Slot slot) {
    const Shenandoah *self = shenandoah_of(concurrent_heap_of(collector));
    const Object *target = slot_load(slot);
    if (!self->is_forwarding && range_contains(collector->heap, target) &&
        is_in_condemned_region(&collector->barriers, target) && !(object_mark(target) & MARK_STAYS))
        return "reference into the collection set after all have been updated";
    return concurrent_marker_check(&self->heap.marker, target);
}

/* ---- Setting up ---- */

static SegmentSizes region_sizes(size_t heap_bytes) {
    size_t least = granule_bytes_for(heap_bytes, REGIONS_IN_SMALL_HEAP, SPACE_ALIGNMENT, LEAST_USUAL_REGION_BYTES);
    size_t bytes = granule_bytes_for(heap_bytes, USUAL_REGION_COUNT, least, MOST_REGION_BYTES);
    if (option_shenandoah_region_size.given)
        bytes = (size_t)2 << (63 - __builtin_clzll(option_shenandoah_region_size.number - 1));
    option_shenandoah_region_size.number = bytes;
    return (SegmentSizes){bytes, 0, {bytes, 0}};
}

static Collector *create(const HeapConfig *config, const char **error) {
    Shenandoah *self = native_allocate(MEMORY_COLLECTOR, sizeof *self);
    Segments *segments = &self->heap.segments;
    if (!segments_create(segments, config, region_sizes(config->max_bytes), error)) {
        native_free(self);
        return NULL;
    }
    segments->reserved_count = self->usual_reserve =
        size_max(segments->most_used * option_shenandoah_evac_reserve.number / 100, 1);
    concurrent_heap_create(&self->heap, &shenandoah_type, config, segments->reservation.encoding,
                           (CyclePlan){
                               .thread_name = "Shenandoah Control Thread",
                               .cycle_name = "Concurrent GC",
                               .pool_name = "Shenandoah",
                               .stages = shenandoah_stages,
                               .loops = {shenandoah_trace},
                               .headroom_percent = HEADROOM_PERCENT,
                               .least_free_percent = (unsigned)option_shenandoah_min_free_threshold.number,
                               .first_free_percent = (unsigned)option_shenandoah_init_free_threshold.number,
                               .size_cause = size_cause,
                               .rate_cause = rate_cause,
                               .first_cause = first_cause,
                           });
    self->condemned = native_allocate(MEMORY_COLLECTOR, segments->granule_count * sizeof *self->condemned);
    self->regions = native_allocate(MEMORY_COLLECTOR, segments->granule_count * sizeof *self->regions);
    self->updating = segment_list_create(segments);
    self->gang = gang_create(parallel_worker_count(), ACTIVITY_PAUSE);
    self->marker = marker_create(segments->range, self->gang);
    self->compactor = compactor_create(segments->range);
    shenandoah_install_barriers(self);
    if (background_start(&self->heap.background, error))
        return &self->heap.base;
    shenandoah_type.destroy(&self->heap.base);
    return NULL;
}

static void destroy(Collector *collector) {
    Shenandoah *self = shenandoah_of(concurrent_heap_of(collector));
    concurrent_heap_destroy(&self->heap);
    gang_destroy(self->gang);
    compactor_destroy(&self->compactor);
    marker_destroy(&self->marker);
    segment_list_destroy(&self->updating);
    native_free(self->regions);
    native_free(self->condemned);
    native_free(self);
}

static Option *const options[] = {
    &option_shenandoah_region_size,
    &option_shenandoah_garbage_threshold,
    &option_shenandoah_immediate_threshold,
    &option_shenandoah_evac_reserve,
    &option_shenandoah_min_free_threshold,
    &option_shenandoah_init_free_threshold,
    &option_shenandoah_pacing,
    &option_shenandoah_pacing_max_delay,
    &option_shenandoah_degenerated_gc,
    &option_parallel_gc_threads,
    &option_conc_gc_threads,
    NULL,
};

const CollectorType shenandoah_type = {
    .name = "shenandoah",
    .log_name = "Shenandoah",
    .flag = "UseShenandoahGC",
    .summary = "regions: marks, evacuates and updates references concurrently, behind a load-reference barrier",
    .full_bean_name = "Shenandoah Cycles",
    .step_bean_name = "Shenandoah Pauses",
    .bean_style = BEAN_STYLE_NAMED_PAUSES,
    .unreported_causes = (const char *const[]){size_cause, rate_cause, first_cause, NULL},
    .log_style = LOG_STYLE_TRIGGER,
    .options = options,
    .create = create,
    .destroy = destroy,
    .collect = collect,
    .pace = pace,
    .check_slot = check_slot,
    .peek = peek,
    CONCURRENT_HEAP_FUNCTIONS,
};
