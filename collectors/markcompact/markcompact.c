/* markcompact.c: one space, marked and then slid towards its start, on one thread.
 * Invariant: objects lie in the order in which their memory was handed out, and a collection leaves no gap. */
#include "kit/compactor.h"

typedef struct MarkCompact {
    Collector base;
    Reservation reservation;
    Space space;
    Marker marker;
    Compactor compactor;
    size_t least_capacity;
} MarkCompact;

extern const CollectorType markcompact_type;

static MarkCompact *markcompact(const Collector *collector) { return CONTAINER_OF(collector, MarkCompact, base); }

static Outcome collect(Collector *collector, const CollectionRequest *request) {
    MarkCompact *self = markcompact(collector);
    host_collection_begin(COLLECTION_FULL);
    marker_mark_heap(&self->marker, collector->encoding);
    CompactedSpace compacted = compacted_space(&self->space, NULL);
    size_t moved_bytes = compactor_compact(&self->compactor, &self->marker, collector->encoding, &compacted, 1);
    space_set_top(&self->space, compacted.new_top);
    host_free_dead_classes();
    space_fit(&self->space, request->failed_bytes, self->least_capacity);
    host_collection_end(&(CollectionWork){.copied_bytes = moved_bytes});
    return OUTCOME_COLLECTED;
}

static Range take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    return space_take(&markcompact(collector)->space, least, wanted);
}

static char *allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape) {
    return space_allocate(&markcompact(collector)->space, bytes);
}

static Collector *create(const HeapConfig *config, const char **error) {
    Reservation reservation;
    if (!reservation_create_uncommitted(&reservation, config, error))
        return NULL;
    MarkCompact *self = native_allocate(MEMORY_COLLECTOR, sizeof *self);
    self->reservation = reservation;
    self->space = space_create(&self->reservation, config->max_bytes);
    self->marker = marker_create(reservation.range, NO_GANG);
    self->compactor = compactor_create(reservation.range);
    self->least_capacity = config->initial_bytes;
    space_fit(&self->space, 0, self->least_capacity);
    self->base = collector_over(&reservation, &markcompact_type, space_buffer_limit(&self->space));
    return &self->base;
}

static void destroy(Collector *collector) {
    MarkCompact *self = markcompact(collector);
    compactor_destroy(&self->compactor);
    marker_destroy(&self->marker);
    reservation_destroy(&self->reservation);
    native_free(self);
}

static HeapUsage usage(const Collector *collector) { return space_usage(&markcompact(collector)->space); }

static bool holds(const Collector *collector, const Object *object) {
    return space_holds(&markcompact(collector)->space, object);
}

const CollectorType markcompact_type = {
    .name = "markcompact",
    .log_name = "Mark Compact",
    .summary = "marks the whole heap, and slides what is live to its start",
    .create = create,
    .destroy = destroy,
    .allocate = allocate,
    .take_buffer = take_buffer,
    .collect = collect,
    .usage = usage,
    .holds = holds,
};
