/* marking.c: see marking.h. Work waits as edges, never as grey objects, and the step tests each target again: a young
 * pause may have freed a humongous one in the meantime. */
#include "marking.h"

#include <string.h>

typedef struct Worker {
    Tracer tracer;
    Marking *marking;
    Regions *regions;
    size_t *marked_bytes; /* by region */
} Worker;

ALWAYS_INLINE Worker *worker_of(Tracer *tracer) { return CONTAINER_OF(tracer, Worker, tracer); }

/* ---- Tracing ---- */

ALWAYS_INLINE bool is_missed(void *tracer, Object *target) {
    return g1_marking_has_missed(worker_of(tracer)->regions, target);
}

ALWAYS_INLINE Object *mark(Tracer *tracer, Slot slot, Object *target) {
    Worker *self = worker_of(tracer);
    if (!is_missed(tracer, target))
        return NULL;
    Range extent = object_extent(target);
    if (!tracer->gang)
        mark_bitmap_set_range(&self->regions->marks, extent, EXCLUSIVE);
    else if (!mark_bitmap_set_range(&self->regions->marks, extent, SHARED))
        return NULL;
    self->marked_bytes[region_map_index(&self->regions->map, target)] += range_bytes(extent);
    return target;
}

static void trace(Tracer *tracer, Object **const roots[], size_t count) {
    tracer_loop(tracer, roots, count, (TraceLoop){is_missed, mark, FOLLOW_ANCHORS, SHARED});
}

static Object *survivor(Tracer *tracer, Object *object) { return is_missed(tracer, object) ? NULL : object; }

static void stored(Tracer *tracer, Slot slot) {
    Marking *self = worker_of(tracer)->marking;
    refinement_note_store(self->refinement, &self->regions->map, &self->dirtied, slot, slot_load(slot));
}

static bool is_interrupted(Tracer *tracer) {
    const Background *background = worker_of(tracer)->marking->yields_to;
    return background && background_should_yield(background);
}

static const TracePolicy policy = {is_missed, trace, survivor, stored, is_interrupted};

/* The step never looks at the slot. */
ALWAYS_INLINE void mark_later(Tracer *tracer, Object *object) {
    if (is_missed(tracer, object))
        tracer_add_edge(tracer, (Slot){0}, object);
}

/* ---- Roots ---- */

typedef struct RootCollector {
    RootVisitor visitor;
    Tracer *tracer;
} RootCollector;

static void collect_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    for (size_t i = 0; i < count; i++)
        mark_later(CONTAINER_OF(visitor, RootCollector, visitor)->tracer, *roots[i]);
}

static void scan_root_part(TraceSource *source, Tracer *tracer, size_t part) {
    host_visit_root_part(part, &(RootCollector){{collect_roots}, tracer}.visitor);
}

void g1_marking_begin(Marking *self, const RegionList *survivors) {
    Regions *regions = self->regions;
    FOR_EACH_REGION(region, regions) {
        if (region_is_tenured(regions, region))
            region->snapshot_top = region->marked_top = region->space.top;
    }
    self->root_region_count = survivors->count;
    for (size_t i = 0; i < survivors->count; i++)
        self->unscanned_roots[i] = space_used(&survivors->items[i]->space);
    self->snapshot.is_active = true;

    host_weaken_classes();
    trace_team_begin(&self->team, &policy, self->refinement->collector->encoding);
    trace_team_gather(&self->team, &(TraceSource){host_root_part_count(), scan_root_part});
}

/* A young Reference will have moved by Remark, so it cannot be discovered, and its referent counts as strong. */
ALWAYS_INLINE void scan_survivors(Encoding encoding, Tracer *tracer, Range *unscanned) {
    char *address = unscanned->start;
    while (address < unscanned->end && !is_interrupted(tracer)) {
        Object *object = (Object *)address;
        if (mark_is_gap(object_mark(object))) {
            address += mark_gap_bytes(object_mark(object));
            continue;
        }
        if (object_shape(object)->anchor)
            mark_later(tracer, *object_shape(object)->anchor);
        scan_object((Scanner){encoding, is_missed, tracer_add_edge, tracer, NULL}, object, WHOLE_OBJECT);
        address += object_bytes(object);
    }
    unscanned->start = address;
}

static void scan_root_region(TraceSource *source, Tracer *tracer, size_t task) {
    WITH_CONSTANT_ENCODING(tracer->encoding, scan_survivors, tracer,
                           &worker_of(tracer)->marking->unscanned_roots[task]);
    log_queue_relieve(&worker_of(tracer)->marking->snapshot.kept, &tracer->edges.own, WORK_OBJECTS);
}

bool g1_marking_scan_root_regions(Marking *self, const Background *background) {
    if (self->root_region_count == 0)
        return true;
    self->yields_to = background;
    trace_team_gather(&self->team, &(TraceSource){self->root_region_count, scan_root_region});
    while (self->root_region_count > 0 && range_bytes(self->unscanned_roots[self->root_region_count - 1]) == 0)
        self->root_region_count--;
    return self->root_region_count == 0;
}

/* ---- The rest of the snapshot ---- */

static void trace_from_logs(TraceSource *source, Tracer *tracer, size_t task) {
    LogQueue *kept = &worker_of(tracer)->marking->snapshot.kept;
    for (Log *log; !is_interrupted(tracer) && (log = log_queue_take(kept)) != NULL; native_free(log)) {
        for (size_t i = 0; i < log->count; i++)
            mark_later(tracer, log->entries[i]);
        tracer_drain(tracer);
    }
}

bool g1_marking_trace(Marking *self, const Background *background) {
    self->yields_to = background;
    bool has_logs = self->snapshot.kept.entry_count > 0;
    TraceSource logs = {has_logs ? self->team.size : 0, trace_from_logs};
    return trace_team_trace(&self->team, &logs) && self->snapshot.kept.entry_count == 0;
}

static void stop(Marking *self) {
    self->snapshot.is_active = false;
    self->root_region_count = 0;
    for (unsigned i = 0; i < self->team.size; i++)
        memset(worker_of(self->team.tracers[i])->marked_bytes, 0, self->regions->map.count * sizeof(size_t));
}

void g1_marking_finish(Marking *self) {
    Regions *regions = self->regions;
    host_phase_begin("Finalize Marking");
    g1_marking_trace(self, NULL);
    host_phase_end();
    host_weaken_classes();
    trace_team_process_weak(&self->team);
    log_queue_add(&self->refinement->dirty, &self->dirtied);

    FOR_EACH_REGION(region, regions) {
        region->live_bytes = (size_t)(region->space.top - region->snapshot_top);
        for (unsigned i = 0; region->snapshot_top > region_start(region) && i < self->team.size; i++)
            region->live_bytes += worker_of(self->team.tracers[i])->marked_bytes[region - regions->all];
    }
    stop(self);
}

void g1_marking_abandon(Marking *self) {
    trace_team_abandon(&self->team);
    log_queue_clear(&self->snapshot.kept);
    stop(self);
}

/* ---- Setting up ---- */

void g1_marking_create(Marking *self, Refinement *refinement, Gang *gang) {
    Regions *regions = self->regions = refinement->regions;
    self->refinement = refinement;
    log_queue_bound(&self->snapshot.kept, regions_range(regions), range_bytes(regions_range(regions)));
    self->team = trace_team_create(gang, sizeof(Worker));
    self->unscanned_roots = native_resize(MEMORY_COLLECTOR, NULL, regions->map.count * sizeof(Range));
    for (unsigned i = 0; i < self->team.size; i++) {
        Worker *worker = worker_of(self->team.tracers[i]);
        worker->marking = self;
        worker->regions = regions;
        worker->marked_bytes = native_allocate(MEMORY_COLLECTOR, regions->map.count * sizeof(size_t));
    }
}

void g1_marking_destroy(Marking *self) {
    for (unsigned i = 0; i < self->team.size; i++)
        native_free(worker_of(self->team.tracers[i])->marked_bytes);
    log_queue_clear(&self->snapshot.kept);
    native_free(self->unscanned_roots);
    trace_team_destroy(&self->team);
}
