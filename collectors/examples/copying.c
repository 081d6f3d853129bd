/* copying.c: a whole collector, as a plug-in. It copies what is live from one half of the heap to the other. */
#include "kit/moving.h"
#include "kit/space.h"
#include "kit/tracer.h"

static const CollectorType type;
static Collector collector;
static Reservation reservation;
static Space active, reserve;
static Tracer copier;

ALWAYS_INLINE bool is_condemned(void *tracer, Object *object) { return range_contains(active.extent, object); }

/* Points the slot at the one copy of its target. Returns the copy if this visit made it, for the tracer to scan. */
ALWAYS_INLINE Object *evacuate(Tracer *tracer, Slot slot, Object *object) {
    Object *copy = object_forwardee(object), *grey = NULL;
    if (!copy) {
        size_t bytes = object_bytes(object);
        copy = grey = object_evacuate(object, space_bump(&reserve, bytes), bytes);
    }
    slot_store(slot, copy);
    return grey;
}

static void trace(Tracer *tracer, Object **const roots[], size_t count) {
    tracer_loop(tracer, roots, count, (TraceLoop){is_condemned, evacuate, IGNORE_ANCHORS, EXCLUSIVE});
}

static Object *survivor(Tracer *tracer, Object *object) {
    return is_condemned(tracer, object) ? object_forwardee(object) : object;
}

static const TracePolicy copying = {.wants = is_condemned, .trace = trace, .survivor = survivor};

static Outcome collect(Collector *self, const CollectionRequest *request) {
    host_collection_begin(COLLECTION_FULL);
    tracer_begin(&copier, &copying, self->encoding);
    tracer_trace_roots(&copier);
    tracer_process_weak(&copier);
    space_reset(&active);
    space_swap(&active, &reserve);
    host_collection_end(&(CollectionWork){.copied_bytes = space_used_bytes(&active)});
    return OUTCOME_COLLECTED;
}

static char *allocate(Collector *self, Mutator *mutator, size_t bytes, const Shape *shape) {
    return space_allocate(&active, bytes);
}

static Range take_buffer(Collector *self, Mutator *mutator, size_t least, size_t wanted) {
    return space_take(&active, least, wanted);
}

static Collector *create(const HeapConfig *config, const char **error) {
    if (!reservation_create_uncommitted(&reservation, config, error))
        return NULL;
    active = space_create(&reservation, config->max_bytes / 2);
    reserve = space_create(&reservation, config->max_bytes / 2);
    space_resize(&active, SIZE_MAX);
    space_resize(&reserve, SIZE_MAX);
    copier = (Tracer){0};
    collector = collector_over(&reservation, &type, space_buffer_limit(&active));
    return &collector;
}

static void destroy(Collector *self) {
    tracer_destroy(&copier);
    reservation_destroy(&reservation);
}

static HeapUsage usage(const Collector *self) { return space_usage(&active); }
static bool holds(const Collector *self, const Object *object) { return space_holds(&active, object); }

static const CollectorType type = {
    .name = "copying",
    .log_name = "Copying",
    .summary = "copies all that is live from one half of the heap to the other",
    .create = create,
    .destroy = destroy,
    .allocate = allocate,
    .take_buffer = take_buffer,
    .collect = collect,
    .usage = usage,
    .holds = holds,
};

MIDDEN_PLUG_IN(type);
