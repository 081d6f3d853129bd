/* epsilon.c: allocates and never collects. The baseline that shows what a program costs without a collector. */
#include "kit/space.h"

#include <midden/host.h>

typedef struct Epsilon {
    Collector base;
    Reservation reservation;
    Space space;
    size_t initial_bytes;
} Epsilon;

extern const CollectorType epsilon_type;

static Epsilon *epsilon(const Collector *collector) { return CONTAINER_OF(collector, Epsilon, base); }

static Collector *create(const HeapConfig *config, const char **error) {
    Reservation reservation;
    if (!reservation_create_uncommitted(&reservation, config, error))
        return NULL;
    reservation_pretouch_start(&reservation, config->initial_bytes);
    Epsilon *self = native_allocate(MEMORY_COLLECTOR, sizeof *self);
    self->reservation = reservation;
    self->space = space_create(&self->reservation, config->max_bytes);
    space_resize(&self->space, config->max_bytes);
    self->initial_bytes = config->initial_bytes;
    self->base = collector_over(&reservation, &epsilon_type, space_buffer_limit(&self->space));
    return &self->base;
}

static void destroy(Collector *collector) {
    reservation_destroy(&epsilon(collector)->reservation);
    native_free(epsilon(collector));
}

static Range take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    return space_take(&epsilon(collector)->space, least, wanted);
}

static char *allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape) {
    return space_allocate(&epsilon(collector)->space, bytes);
}

/* The heap grows as its pages are touched. */
static HeapUsage usage(const Collector *collector) {
    const Epsilon *self = epsilon(collector);
    size_t used = space_used_bytes(&self->space), limit = space_capacity(&self->space);
    return (HeapUsage){used, size_min(size_max(align_up(used, HUGE_PAGE_BYTES), self->initial_bytes), limit), limit};
}

static bool holds(const Collector *collector, const Object *object) {
    return space_holds(&epsilon(collector)->space, object);
}

const CollectorType epsilon_type = {
    .name = "epsilon",
    .log_name = "Epsilon",
    .flag = "UseEpsilonGC",
    .summary = "allocates and never collects",
    .create = create,
    .destroy = destroy,
    .allocate = allocate,
    .take_buffer = take_buffer,
    .usage = usage,
    .holds = holds,
};
