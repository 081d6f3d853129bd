/* cycle.c: see cycle.h. */
#include "cycle.h"

/* How much of a region is rebuilt between yield points. */
#define SLICE_BYTES (16 * KIB)

static Metric freed_regions = {"freed_regions", "regions", METRIC_COUNTER};

static Cycle *cycle_of(Background *background) { return CONTAINER_OF(background, Cycle, background); }

/* ---- Remark ---- */

static void begin_step(Cycle *self, const char *name) {
    background_suspend(&self->refinement->background);
    host_cycle_step_begin(name);
}

static void end_step(Cycle *self) {
    host_collection_end(&(CollectionWork){0});
    background_resume(&self->refinement->background);
}

static void free_dead_regions(Cycle *self) {
    Regions *regions = self->regions;
    size_t free_before = regions_free_count(regions);
    FOR_EACH_REGION(region, regions) {
        RegionKind kind = region_kind(regions, region);
        if ((kind == REGION_OLD || kind == REGION_HUMONGOUS) && region->live_bytes == 0)
            region_free(regions, region);
    }
    refinement_forget_freed(self->refinement);
    host_measure(&freed_regions, regions_free_count(regions) - free_before);
}

static void track(Cycle *self, const Region *region) {
    region_set_roles(self->regions, region, ROLE_TRACKED | ROLE_REBUILDING);
    self->rebuilds_sets = true;
}

/* A full collection leaves humongous arrays untracked. This is their chance to be tracked again. */
static void plan_rebuilding(Cycle *self, const RegionList *candidates) {
    Regions *regions = self->regions;
    self->rebuilds_sets = false;
    self->tenured.count = 0;
    for (size_t i = 0; i < candidates->count; i++)
        track(self, candidates->items[i]);
    FOR_EACH_REGION(region, regions) {
        if (!region_is_tenured(regions, region))
            continue;
        if (region_kind(regions, region) == REGION_HUMONGOUS && !region_roles(regions, region) &&
            object_shape((Object *)region_start(region))->kind == SHAPE_PRIMITIVE_ARRAY)
            track(self, region);
        if (region_kind(regions, region) != REGION_OLD)
            region->snapshot_top = region_start(region); /* it is live, and has nothing to scrub */
        region->unrebuilt = space_used(&region->space);
        region_list_add(&self->tenured, region);
    }
}

static void remark(Background *background) {
    Cycle *self = cycle_of(background);
    begin_step(self, "Remark");
    g1_marking_finish(&self->marking);
    self->regions->marks_are_final = true;
    host_free_dead_classes();
    host_phase_begin("Reclaim Empty Regions");
    evacuation_leave_old_region(self->evacuation);
    free_dead_regions(self);
    plan_rebuilding(self, policy_choose_candidates(self->policy));
    host_phase_end();
    end_step(self);
}

/* ---- Rebuilding ---- */

/* Makes a gap of each run of dead objects that starts in the slice. Refinement may be at work in the region meanwhile,
 * but steps over them by the marks. */
static void scrub(Regions *regions, const Region *region, Range slice) {
    const MarkBitmap *marks = &regions->marks;
    slice.end = address_min(slice.end, region->snapshot_top);
    if (slice.start > region_start(region) && !mark_bitmap_test(marks, slice.start - OBJECT_ALIGNMENT))
        slice.start = mark_bitmap_next(marks, slice);
    while ((slice.start = mark_bitmap_find(marks, slice, false)) < slice.end) {
        Range hole = {slice.start, mark_bitmap_next(marks, (Range){slice.start, region->snapshot_top})};
        region_bury(regions, hole);
        slice.start = hole.end;
    }
}

static void rebuild_region(void *context, Region *region) {
    Cycle *self = context;
    Range *rest = &region->unrebuilt;
    while (rest->start < rest->end && !background_should_yield(&self->background)) {
        Range slice = {rest->start, address_min(rest->start + SLICE_BYTES, rest->end)};
        scrub(self->regions, region, slice);
        if (self->rebuilds_sets)
            refinement_scan(self->refinement, slice, ROLE_REBUILDING);
        rest->start = slice.end;
    }
}

/* ---- Cleanup ---- */

static void drop_snapshot(Regions *regions) {
    regions->marks_are_final = false;
    FOR_EACH_REGION(region, regions) {
        region->snapshot_top = region_start(region);
        region_set_roles(regions, region, region_roles(regions, region) & ~ROLE_REBUILDING);
    }
}

static void clean_up(Background *background) {
    Cycle *self = cycle_of(background);
    begin_step(self, "Cleanup");
    drop_snapshot(self->regions);
    policy_end_cycle(self->policy);
    end_step(self);
}

/* ---- The concurrent phases. Each step is true if its phase is over, and false if it has to yield first. ---- */

static bool scan_root_regions(Cycle *self) { return g1_marking_scan_root_regions(&self->marking, &self->background); }
static bool mark(Cycle *self) { return g1_marking_trace(&self->marking, &self->background); }

static bool rebuild(Cycle *self) {
    region_list_for_each(&self->tenured, self->gang, rebuild_region, self);
    return !background_should_yield(&self->background);
}

/* False if the cycle has been abandoned. */
static bool run_phase(Cycle *self, const char *name, bool (*step)(Cycle *self)) {
    host_phase_begin(name);
    while (background_yield(&self->background) && !step(self))
        continue;
    host_phase_end();
    return !self->background.is_abandoned;
}

/* An abandoned cycle has this to do as well. */
static void clear_marks(Cycle *self) {
    host_phase_begin("Concurrent Cleanup for Next Mark");
    FOR_EACH_REGION(region, self->regions) {
        if (region->marked_top == region_start(region))
            continue;
        mark_bitmap_clear(&self->regions->marks, (Range){region_start(region), region->marked_top});
        region->marked_top = region_start(region);
        background_yield(&self->background);
    }
    host_phase_end();
}

static void run_cycle(Background *background) {
    Cycle *self = cycle_of(background);
    if (!self->marking.snapshot.is_active)
        background_pause(background, self->start_pause, "System.gc()");
    host_cycle_begin("Concurrent Mark Cycle");
    if (run_phase(self, "Concurrent Scan Root Regions", scan_root_regions) &&
        run_phase(self, "Concurrent Mark", mark) && background_pause(background, remark, "G1 Remark") &&
        run_phase(self, "Concurrent Rebuild Remembered Sets", rebuild))
        background_pause(background, clean_up, "G1 Cleanup");
    clear_marks(self);
    host_cycle_end();
}

/* ---- The interface ---- */

void g1_cycle_start(Cycle *self) {
    policy_begin_cycle(self->policy);
    host_phase_begin("Take Snapshot");
    g1_marking_begin(&self->marking, evacuation_survivors(self->evacuation));
    host_phase_end();
    background_request(&self->background);
}

void g1_cycle_abandon(Cycle *self) {
    if (!g1_cycle_is_running(self))
        return;
    background_abandon(&self->background);
    g1_marking_abandon(&self->marking);
    drop_snapshot(self->regions);
}

void g1_cycle_create(Cycle *self, Evacuation *evacuation, Policy *policy, void (*start_pause)(Background *background)) {
    self->start_pause = start_pause;
    self->background.run_cycle = run_cycle;
    self->background.name = "G1 Main Marker";
    self->regions = evacuation->regions;
    self->refinement = evacuation->refinement;
    self->evacuation = evacuation;
    self->policy = policy;
    self->gang = gang_create(concurrent_worker_count(), ACTIVITY_CONCURRENT);
    self->tenured = region_list_create(self->regions);
    g1_marking_create(&self->marking, self->refinement, self->gang);
}

void g1_cycle_destroy(Cycle *self) {
    background_close(&self->background);
    gang_destroy(self->gang);
    g1_marking_destroy(&self->marking);
    region_list_destroy(&self->tenured);
}
