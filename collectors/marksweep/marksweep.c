/* marksweep.c: marks on the side and sweeps lazily into size classes, on one thread. Nothing ever moves.
 * It is the kit's mark-sweep space, by itself. */
#include "kit/mark_sweep_space.h"
#include "kit/space_heap.h"

extern const CollectorType marksweep_type;

static Collector *create(const HeapConfig *config, const char **error) {
    return space_heap_create(&marksweep_type, sizeof(SpaceHeap), mark_sweep_space_create(config, error));
}

const CollectorType marksweep_type = {
    .name = "marksweep",
    .log_name = "Mark Sweep",
    .summary = "never moves: marks the whole heap, and sweeps lazily into size classes",
    .create = create,
    .take_cells = mark_sweep_heap_take_cells,
    SPACE_HEAP_FUNCTIONS,
};
