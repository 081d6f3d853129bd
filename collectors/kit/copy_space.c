/* copy_space.c: see copy_space.h. */
#include "kit/copy_space.h"

#include "kit/forecast.h"
#include "kit/moving.h"
#include "kit/space.h"
#include "kit/tracer.h"

typedef struct CopySpace {
    MatureSpace base;
    Space active, reserve;
    Tracer tracer;
    size_t least_capacity;
    Forecast survivors;
} CopySpace;

static CopySpace *copy_space(const MatureSpace *space) { return CONTAINER_OF(space, CopySpace, base); }

/* ---- Collection ---- */

ALWAYS_INLINE bool is_condemned(void *tracer, Object *object) {
    return range_contains(CONTAINER_OF(tracer, CopySpace, tracer)->active.extent, object);
}

/* Points the slot at the one copy of its target. Returns the copy if this visit made it, for the tracer to scan. */
ALWAYS_INLINE Object *evacuate(Tracer *tracer, Slot slot, Object *object) {
    CopySpace *self = CONTAINER_OF(tracer, CopySpace, tracer);
    Object *copy = object_forwardee(object);
    if (copy) {
        slot_store(slot, copy);
        return NULL;
    }
    size_t bytes = object_bytes(object);
    copy = object_evacuate(object, space_bump(&self->reserve, bytes), bytes);
    slot_store(slot, copy);
    return copy;
}

static void trace(Tracer *tracer, Object **const roots[], size_t count) {
    tracer_loop(tracer, roots, count, (TraceLoop){is_condemned, evacuate, FOLLOW_ANCHORS, EXCLUSIVE});
}

static Object *survivor(Tracer *tracer, Object *object) {
    return is_condemned(tracer, object) ? object_forwardee(object) : object;
}

static const TracePolicy copying = {.wants = is_condemned, .trace = trace, .survivor = survivor};

static void resize(CopySpace *self, size_t waiting_bytes) {
    space_fit(&self->active, waiting_bytes, self->least_capacity);
    space_resize(&self->reserve, space_capacity(&self->active));
    self->base.capacity_bytes = space_capacity(&self->active);
}

static size_t collect(MatureSpace *space, const CollectionRequest *request) {
    CopySpace *self = copy_space(space);
    host_weaken_classes();
    tracer_begin(&self->tracer, &copying, space->owner->encoding);
    host_phase_begin("Copy");
    tracer_trace_roots(&self->tracer);
    host_phase_end();
    tracer_process_weak(&self->tracer);
    host_free_dead_classes();
    space_reset(&self->active);
    space_swap(&self->active, &self->reserve);

    space->survivors = space_used(&self->active);
    space->used_bytes = range_bytes(space->survivors);
    forecast_observe(&self->survivors, space->used_bytes);
    resize(self, request->failed_bytes);
    return space->used_bytes;
}

/* ---- Allocation ---- */

static Range take(MatureSpace *space, unsigned worker, size_t least, size_t wanted) {
    return space_take(&copy_space(space)->active, least, wanted);
}

static void give_back(MatureSpace *space, unsigned worker, Range unused) {
    space_take_back(&copy_space(space)->active, unused);
}

Range copy_space_allocate(MatureSpace *space, size_t least, size_t wanted) {
    CopySpace *self = copy_space(space);
    space_prepare_to_receive(&self->reserve, size_min(self->survivors.bytes, space->capacity_bytes), &self->active);
    return mature_space_grant(space, take(space, 0, least, wanted));
}

/* ---- Loans ---- */

static void prepare(MatureSpace *space, size_t bytes) { space_prepare(&copy_space(space)->active, bytes); }

static Room room(const MatureSpace *space) {
    size_t free_bytes = space_free_bytes(&copy_space(space)->active);
    return (Room){free_bytes, free_bytes};
}

static Range lend(MatureSpace *space, size_t least, size_t wanted) {
    CopySpace *self = copy_space(space);
    size_t most = align_down(space_free_bytes(&self->active) - space_used_bytes(&self->reserve), PAGE_BYTES);
    return space_take(&self->reserve, least, size_min(wanted, most));
}

static void take_back(MatureSpace *space, Range loan) { space_reset(&copy_space(space)->reserve); }

/* ---- The rest of the interface ---- */

static void destroy(MatureSpace *space) { tracer_destroy(&copy_space(space)->tracer); }

static bool holds(const MatureSpace *space, const Object *object) {
    return space_holds(&copy_space(space)->active, object);
}

MatureSpace *copy_space_create(const HeapConfig *config, const char **error) {
    static const MatureSpaceType type = {destroy, take, give_back, collect, holds, prepare, room, lend, take_back};
    MatureSpace *space = mature_space_create(&type, sizeof(CopySpace), 1, config, error);
    if (!space)
        return NULL;
    CopySpace *self = copy_space(space);
    self->active = space_create(&space->reservation, config->max_bytes / 2);
    self->reserve = space_create(&space->reservation, config->max_bytes / 2);
    self->least_capacity = config->initial_bytes / 2;
    self->survivors.bytes = self->least_capacity / 8;
    resize(self, 0);
    space->limit_bytes = space_max_capacity(&self->active);
    space->buffer_limit_bytes = space_buffer_limit(&self->active);
    return space;
}
