/* immix.c: mark-region collection with opportunistic defragmentation (Blackburn and McKinley, 2008).
 * It is the kit's Immix space, with an allocator for each mutator. */
#include "kit/immix_space.h"
#include "kit/space_heap.h"

extern const CollectorType immix_type;

static ImmixAllocator *allocator_of(const Mutator *mutator) { return (ImmixAllocator *)mutator->state; }

static Collector *create(const HeapConfig *config, const char **error) {
    return space_heap_create(&immix_type, sizeof(SpaceHeap), immix_space_create(config, error));
}

/* A buffer is a hole. One with a line or more left is not given up for a medium object, which overflows instead. */
static Range take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    if (range_bytes(mutator->buffer) >= IMMIX_LINE_BYTES)
        return (Range){0};
    return immix_space_take_buffer(space_heap_space(collector), allocator_of(mutator), least, wanted);
}

static char *allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape) {
    return immix_space_allocate(space_heap_space(collector), allocator_of(mutator), bytes);
}

static Outcome collect(Collector *collector, const CollectionRequest *request) {
    Outcome outcome = space_heap_collect(collector, request);
    if (request->effort == EFFORT_USUAL)
        immix_space_widen_headroom(space_heap_space(collector), request);
    return outcome;
}

static void attach(Collector *collector, Mutator *mutator) {
    mutator->state = native_allocate(MEMORY_COLLECTOR, sizeof(ImmixAllocator));
}

static void detach(Collector *collector, Mutator *mutator) {
    native_free(mutator->state);
    mutator->state = NULL;
}

const CollectorType immix_type = {
    .name = "immix",
    .log_name = "Immix",
    .summary = "marks blocks and lines on many threads, and moves objects only to defragment",
    .options = (Option *const[]){IMMIX_OPTIONS, NULL},
    .create = create,
    .destroy = space_heap_destroy,
    .allocate = allocate,
    .take_buffer = take_buffer,
    .collect = collect,
    .usage = space_heap_usage,
    .holds = space_heap_holds,
    .attach = attach,
    .detach = detach,
};
