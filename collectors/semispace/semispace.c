/* semispace.c: two-space copying (Fenichel and Yochelson, 1969). It is the kit's copy space, by itself. */
#include "kit/copy_space.h"
#include "kit/space_heap.h"

extern const CollectorType semispace_type;

static Collector *create(const HeapConfig *config, const char **error) {
    return space_heap_create(&semispace_type, sizeof(SpaceHeap), copy_space_create(config, error));
}

static Range take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    return copy_space_allocate(space_heap_space(collector), least, wanted);
}

const CollectorType semispace_type = {
    .name = "semispace",
    .log_name = "Semispace",
    .summary = "copies all that is live from one half of the heap to the other",
    .create = create,
    .take_buffer = take_buffer,
    SPACE_HEAP_FUNCTIONS,
};
