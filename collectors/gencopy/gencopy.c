/* gencopy.c: a copying nursery over two semispaces (Appel, 1989). */
#include "kit/copy_space.h"
#include "kit/nursery_heap.h"

extern const CollectorType gencopy_type;

static Collector *create(const HeapConfig *config, const char **error) {
    return nursery_heap_create(&gencopy_type, copy_space_create(config, error), "Copy Space");
}

const CollectorType gencopy_type = {
    .name = "gencopy",
    .log_name = "Generational Copying",
    .summary = "generational, on one thread: a copying nursery over two semispaces",
    .options = (Option *const[]){NURSERY_OPTIONS, NULL},
    .create = create,
    NURSERY_HEAP_FUNCTIONS,
};
