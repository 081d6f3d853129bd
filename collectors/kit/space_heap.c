/* space_heap.c: see space_heap.h. */
#include "kit/space_heap.h"

Collector *space_heap_create(const CollectorType *type, size_t state_bytes, MatureSpace *space) {
    if (!space)
        return NULL;
    SpaceHeap *self = native_allocate(MEMORY_COLLECTOR, state_bytes);
    *self = (SpaceHeap){collector_over(&space->reservation, type, space->buffer_limit_bytes), space};
    self->base.size_classes = space->size_classes;
    space->owner = &self->base;
    return &self->base;
}

void space_heap_destroy(Collector *collector) {
    mature_space_destroy(space_heap_space(collector));
    native_free(collector);
}

char *space_heap_allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape) {
    const CollectorType *type = collector->type;
    return (type->take_buffer ? type->take_buffer : type->take_cells)(collector, mutator, bytes, bytes).start;
}

Outcome space_heap_collect(Collector *collector, const CollectionRequest *request) {
    MatureSpace *space = space_heap_space(collector);
    host_collection_begin(COLLECTION_FULL);
    size_t moved_bytes = space->type->collect(space, request);
    host_collection_end(&(CollectionWork){.copied_bytes = moved_bytes});
    return OUTCOME_COLLECTED;
}

HeapUsage space_heap_usage(const Collector *collector) { return mature_space_usage(space_heap_space(collector), 0); }

bool space_heap_holds(const Collector *collector, const Object *object) {
    const MatureSpace *space = space_heap_space(collector);
    return space->type->holds(space, object);
}
