/* nursery_heap.h: a generational collector that is a Nursery over any MatureSpace.
 * The nursery's size varies (Appel, 1989): it is all that the mature space can lend, less a copy reserve for the
 * survivors that are expected. A full collection, which first empties the nursery, is due when that has
 * become small. */
#pragma once

#include "kit/field_log.h"
#include "kit/generations.h"
#include "kit/space_heap.h"

/* For a CollectorType's list. */
#define NURSERY_OPTIONS &option_max_new_size

/* For `create`. It takes over the space, and returns NULL if that is NULL. `mature_name` is its pool's. */
Collector *nursery_heap_create(const CollectorType *type, MatureSpace *mature, const char *mature_name);

void nursery_heap_destroy(Collector *collector);
Range nursery_heap_take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted);
Range nursery_heap_take_cells(Collector *collector, Mutator *mutator, size_t least, size_t wanted);
Outcome nursery_heap_collect(Collector *collector, const CollectionRequest *request);
HeapUsage nursery_heap_usage(const Collector *collector);
size_t nursery_heap_pools(const Collector *collector, HeapPool pools[MOST_HEAP_POOLS]);
size_t nursery_heap_pool_of(const Collector *collector, const Object *object);
bool nursery_heap_holds(const Collector *collector, const Object *object);
const char *nursery_heap_check_slot(const Collector *collector, Object *holder, Slot slot);
void nursery_heap_attach(Collector *collector, Mutator *mutator);

/* All but `create`, for a CollectorType's initializer. */
#define NURSERY_HEAP_FUNCTIONS                                                                                 \
    .destroy = nursery_heap_destroy, .allocate = space_heap_allocate, .take_buffer = nursery_heap_take_buffer, \
    .collect = nursery_heap_collect, .usage = nursery_heap_usage, .pools = nursery_heap_pools,                 \
    .pool_of = nursery_heap_pool_of, .holds = nursery_heap_holds, .check_slot = nursery_heap_check_slot,       \
    .take_cells = nursery_heap_take_cells, .attach = nursery_heap_attach, .flush = field_log_flush,            \
    .detach = field_log_detach
