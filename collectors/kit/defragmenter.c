/* defragmenter.c: see defragmenter.h. An object that has moved is never marked, so every slot that points to it passes
 * the filter. Workers race for a candidate by its header, and for any other object by its first mark bit. */
#include "kit/defragmenter.h"

#include "kit/metrics.h"

typedef struct DefragWorker {
    Evacuator evacuator;
    MarkBitmap marks;
    const ImmixBlock *table; /* with `heap_start`, finds a block without going through the pool */
    const char *heap_start;
    Defragmenter *owner;
    size_t marked_bytes, moved_large_bytes, pinned_count;
} DefragWorker;

ALWAYS_INLINE DefragWorker *worker_of(Tracer *tracer) { return CONTAINER_OF(tracer, DefragWorker, evacuator.tracer); }

ALWAYS_INLINE bool is_unmarked(void *tracer, Object *target) {
    return target && !mark_bitmap_test(&worker_of(tracer)->marks, target);
}

ALWAYS_INLINE bool is_candidate(const DefragWorker *self, const Object *object) {
    return self->table[(size_t)((const char *)object - self->heap_start) / IMMIX_BLOCK_BYTES].is_candidate;
}

/* The object if this call marked it, otherwise NULL. */
ALWAYS_INLINE Object *mark(DefragWorker *self, Object *object, Sharing sharing) {
    Range extent = object_extent(object);
    if (!mark_bitmap_set_range(&self->marks, extent, sharing))
        return NULL;
    self->marked_bytes += range_bytes(extent);
    return object;
}

/* For an object that is pinned or large. The pages that the loser of a race has taken are unmarked, and so
 * are freed. */
static NEVER_INLINE Evacuated evacuate_with_care(DefragWorker *self, Object *object, Mark header, size_t bytes) {
    Range run = self->owner->run;
    bool must_move = !(header & MARK_PINS) && (char *)object < run.end && (char *)object + bytes > run.start;
    char *memory = must_move ? paged_space_take_large(self->owner->space, bytes).start : NULL;
    if (!memory) {
        Evacuated kept = evacuator_strand(&self->evacuator, object, header);
        self->pinned_count += kept.grey && header & MARK_PINS;
        return kept;
    }
    if (!object_forward(object, header, mark_forwarding_to((Object *)memory), SHARED))
        return (Evacuated){object_forwardee(object), NULL};
    self->moved_large_bytes += bytes;
    Object *copy = object_move(object, header, memory, bytes);
    return (Evacuated){copy, copy};
}

ALWAYS_INLINE Evacuated evacuate(DefragWorker *self, Object *object, Sharing sharing) {
    Mark header = object_mark(object);
    Object *copy = object_forwardee_by(object, header);
    if (copy)
        return (Evacuated){copy, NULL};
    size_t bytes = object_bytes(object);
    if (UNLIKELY(header & MARK_PINS || bytes >= LARGE_OBJECT_BYTES))
        return evacuate_with_care(self, object, header, bytes);
    return promoter_copy(&self->evacuator, object, header, bytes, sharing);
}

ALWAYS_INLINE Object *mark_or_move(Tracer *tracer, Slot slot, Object *object, Sharing sharing) {
    DefragWorker *self = worker_of(tracer);
    if (is_candidate(self, object)) {
        Evacuated evacuated = evacuate(self, object, sharing);
        slot_store(slot, evacuated.copy);
        object = evacuated.grey;
    }
    return is_unmarked(tracer, object) ? mark(self, object, sharing) : NULL;
}

DEFINE_TEAM_TRACE(trace, is_unmarked, mark_or_move, FOLLOW_ANCHORS)

static Object *survivor(Tracer *tracer, Object *object) {
    if (!is_unmarked(tracer, object))
        return object;
    return is_candidate(worker_of(tracer), object) ? object_forwardee(object) : NULL;
}

static const TracePolicy defragmenting = {.wants = is_unmarked, .trace = trace, .survivor = survivor};

/* ---- The interface ---- */

Defragmenter defragmenter_create(PagedSpace *space, const ImmixBlocks *blocks) {
    return (Defragmenter){trace_team_create(space->base.gang, sizeof(DefragWorker)),
                          {{promoter_take, promoter_retire}, &space->base},
                          space,
                          blocks};
}

void defragmenter_destroy(Defragmenter *self) { trace_team_destroy(&self->team); }

static void begin(Defragmenter *self) {
    TraceTeam *team = &self->team;
    for (unsigned i = 0; i < team->size; i++) {
        DefragWorker *worker = worker_of(team->tracers[i]);
        worker->marks = self->space->marker.bitmap;
        worker->table = self->blocks->table;
        worker->heap_start = self->space->pool.extent.start;
        worker->owner = self;
        worker->marked_bytes = worker->moved_large_bytes = worker->pinned_count = 0;
    }
    evacuation_begin(team, (EvacuationPlan){.old = &self->promoter.destination});
    trace_team_begin(team, &defragmenting, self->space->base.owner->encoding);
}

/* Returns the bytes that moved. */
static size_t end(Defragmenter *self) {
    static Metric pinned_objects = {"pinned_objects", "objects", METRIC_COUNTER};
    size_t moved_bytes = evacuation_end(&self->team).work.copied_bytes, live_bytes = 0, pinned_count = 0;
    bool ran_out = false;
    for (unsigned i = 0; i < self->team.size; i++) {
        const DefragWorker *worker = worker_of(self->team.tracers[i]);
        moved_bytes += worker->moved_large_bytes;
        live_bytes += worker->marked_bytes;
        pinned_count += worker->pinned_count;
        ran_out |= worker->evacuator.old.refused_bytes != SIZE_MAX;
    }
    if (ran_out)
        host_note("Defragmentation ran out of room");
    host_measure(&pinned_objects, pinned_count);
    host_measure(&metric_marked_bytes, live_bytes);
    self->space->base.used_bytes = live_bytes;
    return moved_bytes;
}

size_t defragmenter_mark(Defragmenter *self, Range run) {
    self->run = run;
    host_phase_begin("Mark and Defragment");
    host_weaken_classes();
    begin(self);
    trace_team_trace_roots(&self->team, NULL);
    trace_team_process_weak(&self->team);
    size_t moved_bytes = end(self);
    host_phase_end();
    host_free_dead_classes();
    return moved_bytes;
}
