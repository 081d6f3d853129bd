/* sites.h: each place that allocates, with each class that it allocates, and what became of the objects.
 * A site is known by its names, so it outlasts the unloading of its method. Nothing here is thread-safe. */
#pragma once

#include "vm/interpreter/code.h"

typedef struct Amount {
    uint64_t objects, bytes;
} Amount;

/* In order of their keys, which have four significant bits. */
typedef VECTOR(struct Bin {
    uint64_t key;
    Amount amount;
}) Histogram;

void histogram_add(Histogram *histogram, uint64_t key, Amount amount);

typedef struct AllocationSite {
    Symbol *name; /* of all that tells it from the others */
    char *class_name, *method_name;
    int32_t line; /* negative if unknown */
    uint16_t bytecode_index;

    Histogram sizes, deaths; /* by bytes, and by age */
    Amount surviving;
    uint32_t cohort; /* the lifetime profiler's: where its new objects go, or 0 */
} AllocationSite;

/* That of the thread's innermost method with bytecode. Does not reach a safepoint. */
AllocationSite *allocation_site(Thread *thread, const Class *cls);

/* To the trace, in the order of their first objects. */
void allocation_sites_write(void);
