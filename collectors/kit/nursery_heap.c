/* nursery_heap.c: see nursery_heap.h. */
#include "kit/nursery_heap.h"

#include "kit/forecast.h"
#include "kit/large_space.h"
#include "kit/nursery.h"

/* The copy reserve, as a percentage of the survivors that are expected, and its least share of the room. Running out
 * costs a full collection and leaves the heap fragmented, whereas a nursery that is a little smaller costs little. */
#define RESERVE_PERCENT 175
#define LEAST_RESERVE_SHARE 16

/* The share of the heap that is expected to survive the first collection. */
#define FIRST_SURVIVOR_SHARE 6

/* A nursery of less than this share of the room elsewhere would stop the mutators too often to be worth having. */
#define LEAST_USEFUL_SHARE 32

typedef struct NurseryHeap {
    SpaceHeap heap;
    Nursery nursery;
    const char *mature_name;
    Forecast survivors;
    size_t room_bytes, room_after_full_bytes; /* how large the nursery could be, but for MaxNewSize */
} NurseryHeap;

static NurseryHeap *nursery_heap(const Collector *collector) { return CONTAINER_OF(collector, NurseryHeap, heap.base); }

/* ---- Collection ---- */

static size_t most_nursery_bytes(void) {
    return option_max_new_size.given ? size_max(option_max_new_size.number, SPACE_ALIGNMENT) : SIZE_MAX;
}

/* No more can survive than the nursery holds, so half the room is always reserve enough. */
static void size_nursery(NurseryHeap *self, CollectionKind after) {
    Room room = self->heap.space->type->room(self->heap.space);
    size_t all_bytes = room.lendable_bytes + room.other_bytes;
    size_t reserve_bytes = size_max(self->survivors.bytes * RESERVE_PERCENT / 100, all_bytes / LEAST_RESERVE_SHARE);
    self->room_bytes = size_min(room.lendable_bytes, all_bytes - size_min(reserve_bytes, all_bytes / 2));
    self->nursery.is_bypassed = room.lendable_bytes < room.other_bytes / LEAST_USEFUL_SHARE;
    if (after == COLLECTION_FULL)
        self->room_after_full_bytes = self->room_bytes;
    self->nursery.budget_bytes = size_min(self->room_bytes, most_nursery_bytes());
}

/* Returns whether the survivors found room. */
static bool collect_once(NurseryHeap *self, CollectionKind kind, const CollectionRequest *request) {
    static Metric nursery_bytes = {"nursery_bytes", "bytes", METRIC_GAUGE};
    MatureSpace *mature = self->heap.space;
    CollectionWork work = {0};
    host_collection_begin(kind);
    if (kind == COLLECTION_YOUNG || self->nursery.borrowed_bytes > 0 || self->nursery.fields.has_logged) {
        work = nursery_evacuate(&self->nursery);
        forecast_observe(&self->survivors, work.copied_bytes);
    }
    if (kind == COLLECTION_FULL) {
        work.copied_bytes += mature->type->collect(mature, request);
        nursery_watch_survivors(&self->nursery);
    }
    size_nursery(self, kind);
    host_measure(&nursery_bytes, self->nursery.budget_bytes);
    host_collection_end(&work);
    return !work.promotion_failed;
}

static bool young_collection_will_do(const NurseryHeap *self, const CollectionRequest *request) {
    const MatureSpace *mature = self->heap.space;
    if (request->effort != EFFORT_USUAL || mature->used_bytes + request->failed_bytes > mature->capacity_bytes)
        return false;
    bool has_something_to_free =
        (self->nursery.borrowed_bytes > 0 && !self->nursery.is_bypassed) || !request->failed_bytes;
    return has_something_to_free && !full_collection_is_due(self->room_bytes, self->room_after_full_bytes);
}

Outcome nursery_heap_collect(Collector *collector, const CollectionRequest *request) {
    NurseryHeap *self = nursery_heap(collector);
    if (!young_collection_will_do(self, request) || !collect_once(self, COLLECTION_YOUNG, request))
        collect_once(self, COLLECTION_FULL, request);
    return OUTCOME_COLLECTED;
}

/* ---- The rest of the interface ---- */

Collector *nursery_heap_create(const CollectorType *type, MatureSpace *mature, const char *mature_name) {
    Collector *collector = space_heap_create(type, sizeof(NurseryHeap), mature);
    if (!collector)
        return NULL;
    NurseryHeap *self = nursery_heap(collector);
    self->nursery = nursery_create(mature);
    self->mature_name = mature_name;
    self->survivors.bytes = mature->capacity_bytes / FIRST_SURVIVOR_SHARE;
    size_nursery(self, COLLECTION_FULL);
    collector->barriers = field_log_barriers(&self->nursery.fields);
    collector->buffer_limit_bytes = LARGE_OBJECT_BYTES - OBJECT_ALIGNMENT;
    return collector;
}

void nursery_heap_destroy(Collector *collector) {
    nursery_destroy(&nursery_heap(collector)->nursery);
    space_heap_destroy(collector);
}

Range nursery_heap_take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    NurseryHeap *self = nursery_heap(collector);
    size_t budget_bytes = self->nursery.budget_bytes;
    size_t expected_bytes = size_min(self->survivors.bytes * RESERVE_PERCENT / 100, budget_bytes);
    size_t due_bytes = pages_due(expected_bytes, self->nursery.used_bytes, budget_bytes);
    if (due_bytes > 0)
        self->heap.space->type->prepare(self->heap.space, due_bytes);
    return nursery_take(&self->nursery, mutator, least, wanted);
}

Range nursery_heap_take_cells(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    return nursery_take_cells(&nursery_heap(collector)->nursery, mutator, least, wanted);
}

HeapUsage nursery_heap_usage(const Collector *collector) {
    return mature_space_usage(space_heap_space(collector), nursery_heap(collector)->nursery.used_bytes);
}

/* The two pools divide the capacity, and either may grow into all of the heap. */
size_t nursery_heap_pools(const Collector *collector, HeapPool pools[MOST_HEAP_POOLS]) {
    const NurseryHeap *self = nursery_heap(collector);
    size_t young_bytes = self->nursery.used_bytes;
    HeapUsage whole = mature_space_usage(self->heap.space, young_bytes);
    size_t old_bytes = whole.used_bytes - young_bytes;
    size_t young_capacity = size_clamp(self->nursery.budget_bytes, young_bytes, whole.capacity_bytes - old_bytes);
    pools[0] = (HeapPool){"Nursery", true, {young_bytes, young_capacity, whole.limit_bytes}};
    pools[1] =
        (HeapPool){self->mature_name, false, {old_bytes, whole.capacity_bytes - young_capacity, whole.limit_bytes}};
    return 2;
}

size_t nursery_heap_pool_of(const Collector *collector, const Object *object) {
    return young_map_contains(&nursery_heap(collector)->nursery.young, object) ? 0 : 1;
}

bool nursery_heap_holds(const Collector *collector, const Object *object) {
    return young_map_contains(&nursery_heap(collector)->nursery.young, object) || space_heap_holds(collector, object);
}

const char *nursery_heap_check_slot(const Collector *collector, Object *holder, Slot slot) {
    return nursery_check_slot(&nursery_heap(collector)->nursery, holder, slot);
}

void nursery_heap_attach(Collector *collector, Mutator *mutator) {
    field_log_attach(&nursery_heap(collector)->nursery.fields, mutator);
}
