/* semispace.c: two-space copying (Fenichel and Yochelson, 1969).
 * Invariant: between collections `reserve` is empty, and has the same capacity as `active`. */
#include "kit/forecast.h"
#include "kit/moving.h"
#include "kit/space.h"
#include "kit/tracer.h"

typedef struct Semispace {
    Collector base;
    Reservation reservation;
    Space active, reserve;
    Tracer tracer;
    size_t least_capacity;
    Forecast survivors;
} Semispace;

extern const CollectorType semispace_type;

static Semispace *semispace(const Collector *collector) { return CONTAINER_OF(collector, Semispace, base); }

/* ---- Collection ---- */

ALWAYS_INLINE bool is_condemned(void *tracer, Object *object) {
    return range_contains(CONTAINER_OF(tracer, Semispace, tracer)->active.extent, object);
}

/* Points the slot at the one copy of its target. Returns the copy if this visit made it, for the tracer to scan. */
ALWAYS_INLINE Object *evacuate(Tracer *tracer, Slot slot, Object *object) {
    Semispace *self = CONTAINER_OF(tracer, Semispace, tracer);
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

static void resize(Semispace *self, size_t waiting_bytes) {
    space_fit(&self->active, waiting_bytes, self->least_capacity);
    space_resize(&self->reserve, space_capacity(&self->active));
}

static Outcome collect(Collector *collector, const CollectionRequest *request) {
    Semispace *self = semispace(collector);
    host_collection_begin(COLLECTION_FULL);
    host_weaken_classes();
    tracer_begin(&self->tracer, &copying, collector->encoding);
    host_phase_begin("Copy");
    tracer_trace_roots(&self->tracer);
    host_phase_end();
    tracer_process_weak(&self->tracer);
    host_free_dead_classes();
    space_reset(&self->active);
    space_swap(&self->active, &self->reserve);

    size_t live_bytes = space_used_bytes(&self->active);
    forecast_observe(&self->survivors, live_bytes);
    resize(self, request->failed_bytes);
    host_collection_end(&(CollectionWork){.copied_bytes = live_bytes});
    return OUTCOME_COLLECTED;
}

/* ---- Allocation ---- */

static Range take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    Semispace *self = semispace(collector);
    space_prepare_to_receive(&self->reserve, size_min(self->survivors.bytes, space_capacity(&self->reserve)),
                             &self->active);
    return space_take(&self->active, least, wanted);
}

static char *allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape) {
    return take_buffer(collector, mutator, bytes, bytes).start;
}

/* ---- The rest of the interface ---- */

static Collector *create(const HeapConfig *config, const char **error) {
    Reservation reservation;
    if (!reservation_create(&reservation, config, error))
        return NULL;
    Semispace *self = native_allocate(MEMORY_COLLECTOR, sizeof *self);
    self->reservation = reservation;
    self->active = space_create(&self->reservation, config->max_bytes / 2);
    self->reserve = space_create(&self->reservation, config->max_bytes / 2);
    self->least_capacity = config->initial_bytes / 2;
    self->survivors.bytes = self->least_capacity / 8;
    resize(self, 0);
    self->base = collector_over(&reservation, &semispace_type, space_buffer_limit(&self->active));
    return &self->base;
}

static void destroy(Collector *collector) {
    Semispace *self = semispace(collector);
    tracer_destroy(&self->tracer);
    reservation_destroy(&self->reservation);
    native_free(self);
}

static HeapUsage usage(const Collector *collector) { return space_usage(&semispace(collector)->active); }

static bool holds(const Collector *collector, const Object *object) {
    return space_holds(&semispace(collector)->active, object);
}

const CollectorType semispace_type = {
    .name = "semispace",
    .log_name = "Semispace",
    .summary = "copies all that is live from one half of the heap to the other",
    .create = create,
    .destroy = destroy,
    .allocate = allocate,
    .take_buffer = take_buffer,
    .collect = collect,
    .usage = usage,
    .holds = holds,
};
