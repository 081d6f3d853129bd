/* g1.c: see g1.h. This file joins the parts to the host: allocation, barriers, pauses and verification. */
#include "g1.h"

#include "kit/metrics.h"

Option option_g1_region_size = {"G1HeapRegionSize",
                                "size of a region, rounded up to a power of two; 0 follows the heap's",
                                .kind = OPTION_NUMBER, .most = 512 * MIB};

extern const CollectorType g1_type;

/* ---- Mutators ---- */

typedef struct MutatorState {
    G1 *g1;
    Log kept, dirtied;
} MutatorState;

static void keep(Object *object) {
    MutatorState *state = host_current_mutator()->state;
    if (g1_marking_has_missed(&state->g1->regions, object))
        snapshot_keep(&state->g1->cycle.marking.snapshot, &state->kept, object);
}

static void remember(Card *card) {
    MutatorState *state = host_current_mutator()->state;
    refinement_remember(&state->g1->refinement, &state->dirtied, card);
}

static void attach(Collector *collector, Mutator *mutator) {
    mutator->state = native_allocate(MEMORY_COLLECTOR, sizeof(MutatorState));
    mutator->state->g1 = g1_of(collector);
}

static void flush(Collector *collector, Mutator *mutator) {
    G1 *self = g1_of(collector);
    log_queue_add(&self->cycle.marking.snapshot.kept, &mutator->state->kept);
    log_queue_add(&self->refinement.dirty, &mutator->state->dirtied);
}

static void detach(Collector *collector, Mutator *mutator) {
    flush(collector, mutator);
    native_free(mutator->state);
    mutator->state = NULL;
}

/* ---- Allocation ---- */

/* Each new eden region does a little for the next pause. The first is left out, as it is taken inside the last one,
 * where a thread that was woken might take the pause's processor. */
static void prepare_for_pause(G1 *self) {
    size_t taken = self->eden.taken.count, planned = self->policy.eden_regions;
    if (taken > 1)
        refinement_consider(&self->refinement);
    if (2 * taken <= planned)
        return;
    size_t progress = 2 * taken - planned, survivors = self->policy.expected_survivor_regions;
    regions_prepare_to_receive(&self->regions, REGION_OLD, self->policy.expected_old_regions * progress / planned);
    /* The rest of eden comes first. */
    regions_prepare_to_receive(&self->regions, REGION_SURVIVOR,
                               (planned - planned / 2 - 1 + survivors) * progress / planned);
}

static Range take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    G1 *self = g1_of(collector);
    Range buffer = region_cursor_take(&self->eden, least, wanted);
    if (buffer.start && buffer.start == region_start(region_at(&self->regions, buffer.start)))
        prepare_for_pause(self);
    return buffer;
}

/* Humongous regions come out of eden's share. So they too bring on pauses, which may reclaim them or start a cycle. */
static bool spend_eden(G1 *self, size_t count) {
    for (size_t limit = self->eden.limit; self->eden.taken.count + count <= limit;)
        if (atomic_compare_exchange_weak(&self->eden.limit, &limit, limit - count))
            return true;
    return false;
}

static char *allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape) {
    G1 *self = g1_of(collector);
    if (!regions_is_humongous_size(&self->regions, bytes))
        return take_buffer(collector, mutator, bytes, bytes).start;
    if (atomic_exchange(&self->promised_bytes, 0) != bytes && !spend_eden(self, regions_to_hold(&self->regions, bytes)))
        return NULL;
    return regions_allocate_humongous(&self->regions, bytes, shape->kind == SHAPE_PRIMITIVE_ARRAY ? ROLE_TRACKED : 0);
}

static bool is_born_young(const Collector *collector, const Object *fresh) {
    return *card_for(collector->barriers.card_base, (const char *)fresh) == CARD_YOUNG;
}

/* ---- Pauses ---- */

static Metric young_regions = {"young_regions", "regions", METRIC_COUNTER};
static Metric old_regions = {"old_regions", "regions", METRIC_COUNTER};
static Metric reclaimed_humongous = {"reclaimed_humongous", "objects", METRIC_COUNTER};

static const char *const stage_labels[] = {
    [STAGE_YOUNG_ONLY] = "Normal", [STAGE_PREPARE_MIXED] = "Prepare Mixed", [STAGE_MIXED] = "Mixed"};

static const char *young_cause(const G1 *self, size_t waiting_bytes) {
    if (waiting_bytes == 0)
        return NULL;
    return regions_is_humongous_size(&self->regions, waiting_bytes) ? "G1 Humongous Allocation" : "G1 Evacuation Pause";
}

static EvacuationReport evacuate(G1 *self) {
    Policy *policy = &self->policy;
    host_phase_begin("Pre Evacuate Collection Set");
    g1_cycle_prepare_for_evacuation(&self->cycle);
    for (size_t i = 0; i < self->eden.taken.count; i++)
        evacuation_condemn(&self->evacuation, self->eden.taken.items[i]);
    host_measure(&young_regions, regions_young_count(&self->regions));
    host_measure(&old_regions, policy_condemn_old(policy, &self->evacuation));
    remembered_sets_report_size();
    refinement_begin_afresh(&self->refinement);
    host_phase_end();

    EvacuationReport report = evacuation_run(&self->evacuation, policy->survivor_regions, policy->tenuring.threshold);
    host_measure(&metric_scanned_cards, report.scanned_cards);
    host_measure(&reclaimed_humongous, report.reclaimed_humongous);
    if (report.result.work.promotion_failed)
        host_note("To-space exhausted");
    return report;
}

static void collect_young(G1 *self, size_t waiting_bytes, bool starts_cycle) {
    host_collection_begin(COLLECTION_YOUNG);
    uint64_t start_ns = clock_now_ns();
    const char *label = stage_labels[self->policy.stage];
    EvacuationReport report = evacuate(self);
    starts_cycle |= !g1_cycle_is_running(&self->cycle) && policy_wants_cycle(&self->policy, waiting_bytes);
    policy_observe_evacuation(&self->policy, &report, clock_now_ns() - start_ns, waiting_bytes);
    if (starts_cycle)
        g1_cycle_start(&self->cycle);
    host_report_tenuring(&self->policy.tenuring);
    regions_report_fragmentation(&self->regions);
    host_describe_collection(starts_cycle ? "Concurrent Start" : label, young_cause(self, waiting_bytes));
    host_collection_end(&report.result.work);
}

static void collect_full(G1 *self, const CollectionRequest *request) {
    host_collection_begin(COLLECTION_FULL);
    host_describe_collection(NULL, request->failed_bytes ? "G1 Compaction Pause" : NULL);
    g1_cycle_abandon(&self->cycle);
    log_queue_clear(&self->refinement.dirty);
    evacuation_forget_regions(&self->evacuation);
    bool is_thorough =
        request->effort == EFFORT_LAST_RESORT || regions_is_humongous_size(&self->regions, request->failed_bytes);
    CollectionWork work = full_collect(&self->full, self->base.encoding, is_thorough);
    if (regions_lack_only_a_run(&self->regions, request->failed_bytes))
        work.copied_bytes += full_close_up(&self->full, self->base.encoding);
    policy_observe_full(&self->policy, request->failed_bytes);
    regions_report_fragmentation(&self->regions);
    host_collection_end(&work);
}

/* If a young pause leaves no room, the host comes back with more effort. */
static void run_pause(G1 *self, const CollectionRequest *request, bool starts_cycle) {
    background_suspend(&self->refinement.background);
    if (request->effort == EFFORT_USUAL)
        collect_young(self, request->failed_bytes, starts_cycle);
    else
        collect_full(self, request);
    region_cursor_reset(&self->eden, self->policy.eden_regions);
    self->promised_bytes = request->failed_bytes;
    regions_review_roles(&self->regions);
    background_resume(&self->refinement.background);
}

static Outcome collect(Collector *collector, const CollectionRequest *request) {
    G1 *self = g1_of(collector);
    background_suspend(&self->cycle.background);
    run_pause(self, request, false);
    background_resume(&self->cycle.background);
    return OUTCOME_COLLECTED;
}

static void start_cycle_on_request(Background *background) {
    run_pause(CONTAINER_OF(background, G1, cycle.background), &(CollectionRequest){.effort = EFFORT_USUAL}, true);
}

static void run_whole_cycle(Collector *collector) { background_await_cycle(&g1_of(collector)->cycle.background); }

/* ---- Usage ---- */

static HeapUsage usage(const Collector *collector) {
    const Regions *regions = &g1_of(collector)->regions;
    size_t used_bytes = 0;
    for (unsigned kind = REGION_EDEN; kind < REGION_KIND_COUNT; kind++)
        used_bytes += regions->used_bytes[kind];
    size_t capacity_bytes = regions_bytes(regions, regions->capacity);
    return (HeapUsage){size_min(used_bytes, capacity_bytes), capacity_bytes, range_bytes(collector->heap)};
}

/* Any pool may come to fill the heap. The old one is credited with the capacity that the others have no claim to. */
static size_t pools(const Collector *collector, HeapPool pools[MOST_HEAP_POOLS]) {
    const G1 *self = g1_of(collector);
    const Regions *regions = &self->regions;
    HeapUsage all = usage(collector);
    size_t eden = size_min(regions->used_bytes[REGION_EDEN], all.used_bytes);
    size_t survivors = size_min(regions->used_bytes[REGION_SURVIVOR], all.used_bytes - eden);
    size_t old = all.used_bytes - eden - survivors, unclaimed = all.capacity_bytes - survivors;
    size_t eden_capacity = size_clamp(regions_bytes(regions, self->eden.limit), eden, unclaimed - old);
    pools[0] = (HeapPool){"G1 Eden Space", true, {eden, eden_capacity, all.limit_bytes}};
    pools[1] = (HeapPool){"G1 Survivor Space", true, {survivors, survivors, all.limit_bytes}};
    pools[2] = (HeapPool){"G1 Old Gen", false, {old, unclaimed - eden_capacity, all.limit_bytes}};
    return 3;
}

static size_t pool_of(const Collector *collector, const Object *object) {
    const Regions *regions = &g1_of(collector)->regions;
    RegionKind kind = region_kind(regions, region_at(regions, object));
    return kind == REGION_EDEN ? 0 : kind == REGION_SURVIVOR ? 1 : 2;
}

/* ---- Verification ---- */

static bool is_known_dead(const Regions *regions, const Object *object) {
    return regions->marks_are_final && g1_marking_has_missed(regions, object);
}

static bool holds(const Collector *collector, const Object *object) {
    const Regions *regions = &g1_of(collector)->regions;
    return space_holds(&region_at(regions, object)->space, object) && !is_known_dead(regions, object);
}

static const char *check_slot(const Collector *collector, Object *holder, Slot slot) {
    const Regions *regions = &g1_of(collector)->regions;
    const Object *target = slot_load(slot);
    if (is_known_dead(regions, target))
        return "live object unmarked after remark";
    Roles roles = roles_at(&regions->map, target);
    if (!(roles & ROLE_TRACKED) || (roles & ROLE_REBUILDING) || (roles_at(&regions->map, holder) & ROLE_YOUNG) ||
        !crosses_regions(slot, target, regions->map.shift) || refinement_is_under_way(&g1_of(collector)->refinement))
        return NULL;
    bool is_remembered =
        *card_table_card(&regions->cards, slot.address) == CARD_DIRTY ||
        remembered_set_contains(&region_at(regions, target)->remembered, regions_card_number(regions, slot.address));
    return is_remembered ? NULL : "missing card or remembered-set entry for a reference between regions";
}

/* ---- Setting up ---- */

#define USUAL_REGION_COUNT 2048
#define FEWEST_USUAL_REGIONS 32

/* HotSpot's sizes, except that a heap too small for enough of its least regions gets smaller ones. */
static size_t choose_region_bytes(size_t heap_bytes) {
    size_t wanted = option_g1_region_size.given ? option_g1_region_size.number : 0, bytes = SPACE_ALIGNMENT;
    size_t usual = size_clamp(heap_bytes / USUAL_REGION_COUNT, MIB, 32 * MIB);
    while (wanted ? bytes < wanted : bytes < usual && 2 * bytes * FEWEST_USUAL_REGIONS <= heap_bytes)
        bytes *= 2;
    return option_g1_region_size.number = bytes;
}

static Collector *create(const HeapConfig *config, const char **error) {
    G1 *self = native_allocate(MEMORY_COLLECTOR, sizeof *self);
    Regions *regions = &self->regions;
    if (!regions_create(regions, config, choose_region_bytes(config->max_bytes), error)) {
        native_free(self);
        return NULL;
    }
    self->gang = gang_create(parallel_worker_count(), ACTIVITY_PAUSE);
    self->full = full_collector_create(regions, self->gang);
    policy_create(&self->policy, regions);
    refinement_start(&self->refinement, &self->base, regions, policy_most_waiting_cards());
    evacuation_create(&self->evacuation, &self->refinement, &self->full.marker.bitmap, self->gang);
    g1_cycle_create(&self->cycle, &self->evacuation, &self->policy, start_cycle_on_request);
    self->eden = region_cursor_create(regions, REGION_EDEN);
    region_cursor_reset(&self->eden, self->policy.eden_regions);

    self->base = collector_over(&regions->reservation, &g1_type, regions_bytes(regions, 1) / 8);
    self->base.heap = regions_range(regions);
    self->base.region_bytes = regions_bytes(regions, 1);
    snapshot_install(&self->cycle.marking.snapshot, &self->base.barriers, keep);
    region_barrier_install(&self->base.barriers, regions->cards.cards.base, regions->map.shift, remember);
    self->base.barriers.may_skip.fresh_post_store = true;
    self->base.barriers.may_skip.allows = is_born_young;
    if (background_start(&self->cycle.background, error) && background_start(&self->refinement.background, error))
        return &self->base;
    g1_type.destroy(&self->base);
    return NULL;
}

static void destroy(Collector *collector) {
    G1 *self = g1_of(collector);
    g1_cycle_destroy(&self->cycle);
    refinement_stop(&self->refinement);
    gang_destroy(self->gang);
    evacuation_destroy(&self->evacuation);
    policy_destroy(&self->policy);
    full_collector_destroy(&self->full);
    region_list_destroy(&self->eden.taken);
    regions_destroy(&self->regions);
    native_free(self);
}

static Option *const options[] = {
    &option_g1_pause_goal_millis,
    &option_g1_region_size,
    &option_g1_initiating_occupancy,
    &option_g1_reserve_percent,
    &option_g1_heap_waste_percent,
    &option_g1_live_threshold_percent,
    &option_g1_mixed_count_target,
    &option_g1_refinement_threshold,
    &option_new_size,
    &option_max_new_size,
    &option_survivor_ratio,
    &option_max_tenuring_threshold,
    &option_target_survivor_ratio,
    &option_parallel_gc_threads,
    &option_conc_gc_threads,
    NULL,
};

const CollectorType g1_type = {
    .name = "g1",
    .log_name = "G1",
    .flag = "UseG1GC",
    .summary = "regions: marks concurrently, and evacuates the young and the emptiest old ones within a pause goal",
    .young_bean_name = "G1 Young Generation",
    .full_bean_name = "G1 Old Generation",
    .step_bean_name = "G1 Concurrent GC",
    .options = options,
    .create = create,
    .destroy = destroy,
    .allocate = allocate,
    .take_buffer = take_buffer,
    .collect = collect,
    .run_whole_cycle = run_whole_cycle,
    .usage = usage,
    .pools = pools,
    .pool_of = pool_of,
    .holds = holds,
    .check_slot = check_slot,
    .attach = attach,
    .flush = flush,
    .detach = detach,
};
