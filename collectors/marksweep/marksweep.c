/* marksweep.c: marks on the side and sweeps lazily into segregated free lists, on one thread. Nothing ever moves.
 * It is the kit's mark-sweep space, by itself. */
#include "kit/mark_sweep_space.h"
#include "kit/space_heap.h"

extern const CollectorType marksweep_type;

static Collector *create(const HeapConfig *config, const char **error) {
    return space_heap_create(&marksweep_type, sizeof(SpaceHeap), mark_sweep_space_create(config, error));
}

static Range take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    return mark_sweep_space_allocate(space_heap_space(collector), mutator, least, wanted);
}

const CollectorType marksweep_type = {
    .name = "marksweep",
    .log_name = "Mark Sweep",
    .summary = "never moves: marks the whole heap, and sweeps lazily into segregated free lists",
    .create = create,
    .take_buffer = take_buffer,
    SPACE_HEAP_FUNCTIONS,
};
