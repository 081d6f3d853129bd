/* genimmix.c: a copying nursery over an Immix space (Blackburn and McKinley, 2008). */
#include "kit/immix_space.h"
#include "kit/nursery_heap.h"

extern const CollectorType genimmix_type;

static Collector *create(const HeapConfig *config, const char **error) {
    return nursery_heap_create(&genimmix_type, immix_space_create(config, error), "Immix Space");
}

const CollectorType genimmix_type = {
    .name = "genimmix",
    .log_name = "Generational Immix",
    .summary = "generational, on many threads: a copying nursery over Immix",
    .options = (Option *const[]){NURSERY_OPTIONS, IMMIX_OPTIONS, NULL},
    .create = create,
    NURSERY_HEAP_FUNCTIONS,
};
