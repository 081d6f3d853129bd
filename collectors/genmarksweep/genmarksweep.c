/* genmarksweep.c: a copying nursery over a mark-sweep space. */
#include "kit/mark_sweep_space.h"
#include "kit/nursery_heap.h"

extern const CollectorType genmarksweep_type;

static Collector *create(const HeapConfig *config, const char **error) {
    return nursery_heap_create(&genmarksweep_type, mark_sweep_space_create(config, error), "Mark Sweep Space");
}

const CollectorType genmarksweep_type = {
    .name = "genmarksweep",
    .log_name = "Generational Mark Sweep",
    .summary = "generational, on one thread: a copying nursery over a space that never moves",
    .options = (Option *const[]){NURSERY_OPTIONS, NULL},
    .create = create,
    NURSERY_HEAP_FUNCTIONS,
};
