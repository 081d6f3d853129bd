/* heap.h: the running collector, and the mutators that are attached to it. collect.h asks it to collect. */
#pragma once

#include "vm/observe/events.h"
#include "vm/thread/handle.h"

extern INTERNAL Collector *collector;

typedef enum Moment { BEFORE_COLLECTION, AFTER_COLLECTION } Moment;

/* What instruments want to hear of. Each is NULL unless one does. The first two miss objects that the interpreter makes
 * inline, so it must be told to make none. */
typedef struct HeapObservers {
    void (*allocating)(Thread *thread); /* may reach a safepoint */
    void (*allocated)(Thread *thread, Object *object);
    void (*granted)(Range memory);
    void (*collecting)(uint64_t id, Moment moment); /* this and the next find the mutators stopped */
    void (*ending)(void);
} HeapObservers;

extern INTERNAL HeapObservers heap_observers;

/* Returns NULL, or why the heap cannot be made. */
const char *heap_create(const CollectorType *type, HeapConfig config);

/* Stops the other mutators for good, and publishes the last event. */
void heap_shut_down(Thread *self);

/* Publishes the totals so far. */
void heap_mark_trace(Thread *self, const char *text);

/* A thread joins or leaves the list of mutators. `self` is the running caller, or NULL. */
void heap_attach(Thread *self, Thread *thread);
void heap_detach(Thread *self, Thread *thread);

static inline HeapUsage heap_usage(void) { return collector->type->usage(collector); }

Pools heap_pools(void);

static inline size_t heap_pool_of(const Object *object) {
    return collector->type->pool_of ? collector->type->pool_of(collector, object) : 0;
}

/* What the management beans call this kind of collection; NULL if the collector makes none. */
const char *heap_collection_name(CollectionKind kind);
