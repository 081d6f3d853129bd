/* generational_heap.h: all that the classic generational collectors have in common: the layout of scavenger.h, where
 * objects are born, a young collection, and a full one that compacts. What is left to a collector is how many workers
 * it has, which collection runs when, and how large the young generation is. */
#pragma once

#include "kit/compactor.h"
#include "kit/forecast.h"
#include "kit/scavenger.h"

/* The first member of a collector's own state. */
typedef struct GenerationalHeap {
    Collector base;
    Reservation reservation;
    GenerationSizes sizes;
    Generations spaces;
    Gang *gang;
    Scavenger scavenger;
    Marker marker;
    Compactor compactor;
    const char *const *pool_names; /* of eden, the survivors and the old generation */
    Tenuring tenuring;             /* for the next young collection. Each sets it by TargetSurvivorRatio */
    Forecast survivors, promotions;
    Forecast old_intake; /* more cautious than `promotions`: it decides only which pages are made ready */
    uint64_t scavenges;
    bool crowded; /* the last collection could not make room in the usual place, so objects go wherever they fit */
} GenerationalHeap;

static inline GenerationalHeap *generational_heap(const Collector *collector) {
    return CONTAINER_OF(collector, GenerationalHeap, base);
}

/* For `create`. The heap starts a collector's state of `state_bytes`, the rest of which is zeroed. */
Collector *generational_create(const CollectorType *type, size_t state_bytes, unsigned workers,
                               const char *const pool_names[3], const HeapConfig *config, const char **error);

/* These fit a CollectorType as they are. */
void generational_destroy(Collector *collector);
char *generational_allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape);
Range generational_take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted);
HeapUsage generational_usage(const Collector *collector);
size_t generational_pools(const Collector *collector, HeapPool pools[MOST_HEAP_POOLS]);
size_t generational_pool_of(const Collector *collector, const Object *object);
bool generational_holds(const Collector *collector, const Object *object);
const char *generational_check_slot(const Collector *collector, Object *holder, Slot slot);

/* All of them, for a CollectorType's initializer. */
#define GENERATIONAL_FUNCTIONS                                                                                   \
    .destroy = generational_destroy, .allocate = generational_allocate, .take_buffer = generational_take_buffer, \
    .usage = generational_usage, .pools = generational_pools, .pool_of = generational_pool_of,                   \
    .holds = generational_holds, .check_slot = generational_check_slot

/* A whole policy, for `collect`: scavenge if that will do, otherwise compact, and size the young generation by
 * NewRatio. */
Outcome generational_collect(Collector *collector, const CollectionRequest *request);

/* ---- The parts of a policy. The caller brackets each collection with host_collection_begin and _end. ---- */

/* Whether a young collection would serve the request, and is expected to find room for what it promotes. */
bool generational_should_scavenge(const GenerationalHeap *self, const CollectionRequest *request);

typedef struct Scavenge {
    EvacuationResult result;
    bool was_enough; /* false if promotion failed, or took the old generation past its capacity */
} Scavenge;

Scavenge generational_scavenge(GenerationalHeap *self);

/* Also sizes the old generation. If the heap is then `crowded` it is at its maximum, and should be left so. */
CollectionWork generational_compact(GenerationalHeap *self, size_t waiting_bytes);

/* Holes count as free. Callable at any time. */
HeapUsage generational_old_usage(const GenerationalHeap *self);

/* These size an old generation that has not been compacted: to suit what a marking has found live in it; and so that
 * an allocation fits, if it is of an object that is born old. The second is false if it cannot grow that far. */
void generational_fit_old(GenerationalHeap *self, size_t live_bytes);
bool generational_grow_for(GenerationalHeap *self, size_t waiting_bytes);

/* As nearly as the contents allow. A survivor space may be up to a third of the young generation's maximum. */
void generational_resize_young(GenerationalHeap *self, size_t young_bytes, size_t survivor_bytes);

/* The same, by NewRatio and SurvivorRatio, to suit the old generation's present capacity. */
void generational_resize_young_by_ratio(GenerationalHeap *self);
