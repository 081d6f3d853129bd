/* host.h: what the VM, or the tests' mock of it, does for a collector.
 * Unless it says otherwise, a function here is called with the mutators stopped. */
#pragma once

#include <midden/collector.h>
#include <midden/platform.h>

/* The calling thread. For barriers, so callable at any time. */
Mutator *host_current_mutator(void);

/* How many processors the VM is to assume that it has. Callable at any time, from `create` on. */
unsigned host_processor_count(void);

/* ---- Roots ---- */

/* Roots come in batches, so that the indirect call is paid per batch. None is null, and none comes twice. */
typedef struct RootVisitor {
    void (*visit)(struct RootVisitor *self, Object **const roots[], size_t count);
} RootVisitor;

/* The strong roots fall into parts, which a collector's own threads may visit at once. */
size_t host_root_part_count(void);
void host_visit_root_part(size_t part, RootVisitor *visitor);

/* The roots that keep nothing alive: interned strings and JNI's weak references. After reference processing, the
 * collector stores NULL in those whose object has died, and the new address in those whose object has moved. */
void host_visit_weak_roots(RootVisitor *visitor);

/* ---- Class unloading. A collector that calls neither function keeps every class. ---- */

/* A collection whose tracer follows Shape.anchor calls this before it visits roots. Until the next host_collection_end
 * or the end of the pause, the classes' roots, anchors among them, are weak roots instead of strong ones. */
void host_weaken_classes(void);

/* Lets the host free the Shapes whose anchors have been cleared: no sweep or card scan can meet an instance now. */
void host_free_dead_classes(void);

/* ---- Soft, weak, final and phantom references ---- */

/* The collector's answers about one collection. */
typedef struct Liveness {
    /* Where the object is now, or NULL if it is not known to be live. What is not being collected is live. */
    Object *(*survivor)(struct Liveness *self, Object *object);
    /* Makes the slot's referent live, with all that it reaches, and updates the slot. May discover more references. */
    void (*retain)(struct Liveness *self, Object *holder, Slot slot);
    /* Optional: the host has stored a live object's present address in the slot, without barriers. */
    void (*stored)(struct Liveness *self, Object *holder, Slot slot);
} Liveness;

/* The references that one tracer has met. Zeroed memory is an empty list. */
typedef struct ReferenceList {
    Object **references;
    size_t count, capacity;
} ReferenceList;

static inline void reference_list_add(ReferenceList *list, Object *reference) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + KIB / sizeof(Object *);
        list->references = native_resize(MEMORY_COLLECTOR, list->references, list->capacity * sizeof(Object *));
    }
    list->references[list->count++] = reference;
}

/* Offers the host a SHAPE_REFERENCE object, at the address that it will have during host_process_references, whose
 * referent is not null. If the result is false, the collector treats the referent as an ordinary field.
 * Any thread may call it, with a list of its own. */
bool host_discover_reference(ReferenceList *list, Object *reference);

/* Once all that is strongly reachable is live: updates, clears or retains each referent, and queues references for
 * Java's handler. `retain` must discover into the same list, which ends up empty, with its memory freed.
 * The list may hold a reference twice, or one that has been cleared since it was discovered. */
void host_process_references(ReferenceList *list, Liveness *liveness);

/* ---- Heap size ---- */

/* The one sizing policy: how many bytes a space should offer, given what survived its collection (plus any allocation
 * that is waiting) and what it offers now. The collector clamps the answer to its own bounds. */
size_t host_target_capacity(size_t live_bytes, size_t capacity_bytes);

/* ---- Events ---- */

typedef enum CollectionKind {
    COLLECTION_YOUNG,
    COLLECTION_FULL,
    COLLECTION_STEP, /* of a concurrent cycle: see host_cycle_step_begin */
    COLLECTION_KIND_COUNT,
} CollectionKind;

/* What a cycle moves beside the mutators counts as the work of one of its steps. */
typedef struct CollectionWork {
    size_t copied_bytes;   /* all that was moved, promotions included */
    size_t promoted_bytes; /* moved from the young generation to the old */
    bool promotion_failed;
} CollectionWork;

/* Collections do not nest, but one pause may hold several. The host measures time and usage, and verifies. */
void host_collection_begin(CollectionKind kind);
void host_collection_end(const CollectionWork *work);
