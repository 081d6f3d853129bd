/* space_heap.h: a collector that is one MatureSpace, and collects all of it each time. */
#pragma once

#include "kit/mature_space.h"

/* The first member of a collector's own state. */
typedef struct SpaceHeap {
    Collector base;
    MatureSpace *space;
} SpaceHeap;

static inline MatureSpace *space_heap_space(const Collector *collector) {
    return CONTAINER_OF(collector, SpaceHeap, base)->space;
}

/* For `create`. It takes over the space, and returns NULL if that is NULL. The rest of `state_bytes` is zeroed. */
Collector *space_heap_create(const CollectorType *type, size_t state_bytes, MatureSpace *space);

/* These fit a CollectorType as they are. `allocate` asks the collector's own `take_buffer` for just the object, or
 * its `take_cells` if it has no other. */
void space_heap_destroy(Collector *collector);
char *space_heap_allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape);
Outcome space_heap_collect(Collector *collector, const CollectionRequest *request);
HeapUsage space_heap_usage(const Collector *collector);
bool space_heap_holds(const Collector *collector, const Object *object);

/* All of them, for a CollectorType's initializer. */
#define SPACE_HEAP_FUNCTIONS                                                                       \
    .destroy = space_heap_destroy, .allocate = space_heap_allocate, .collect = space_heap_collect, \
    .usage = space_heap_usage, .holds = space_heap_holds
