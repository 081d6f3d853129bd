/* serial.c: a generational collector on one thread, with the design of HotSpot's Serial: the young generation is
 * scavenged, and the whole heap is marked and compacted. This file is the policy: where an object is born, which
 * collection runs, and how large the generations are. scavenger.h has the layout and its invariants. */
#include "serial/scavenger.h"

#include "kit/compactor.h"
#include "kit/forecast.h"
#include "kit/marker.h"

typedef struct Serial {
    Collector base;
    Reservation reservation;
    GenerationSizes sizes;
    Scavenger scavenger;
    Marker marker;
    Compactor compactor;
    Forecast survivors, promotions;
    bool crowded; /* the last collection could not make room in the usual place, so objects go wherever they fit */
} Serial;

extern const CollectorType serial_type;

static Serial *serial(const Collector *collector) { return CONTAINER_OF(collector, Serial, base); }
static Generations *heap_of(const Collector *collector) { return &serial(collector)->scavenger.heap; }

static size_t young_used_bytes(const Generations *heap) {
    return space_used_bytes(&heap->eden) + space_used_bytes(&heap->from) + space_used_bytes(&heap->to);
}

/* ---- Allocation ---- */

static bool is_born_old(const Generations *heap, size_t bytes) {
    return bytes >= generation_pretenure_bytes() || bytes > space_capacity(&heap->eden);
}

static Range take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    Serial *self = serial(collector);
    Generations *heap = heap_of(collector);
    space_prepare_to_receive(&heap->to, size_min(self->survivors.bytes, space_capacity(&heap->to)), &heap->eden);
    space_prepare_to_receive(&heap->old, self->promotions.bytes, &heap->eden);
    return space_take(&heap->eden, least, wanted);
}

static char *allocate_old(Generations *heap, size_t bytes) {
    char *memory = space_allocate(&heap->old, bytes);
    if (memory)
        object_starts_record(&heap->cards.starts, memory, bytes);
    return memory;
}

static char *allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape) {
    Generations *heap = heap_of(collector);
    bool old = is_born_old(heap, bytes);
    char *memory = old ? allocate_old(heap, bytes) : take_buffer(collector, mutator, bytes, bytes).start;
    if (memory || !serial(collector)->crowded)
        return memory;
    return old ? space_allocate(&heap->eden, bytes) : allocate_old(heap, bytes);
}

/* ---- Sizing ---- */

static void set_capacities(Generations *heap, size_t old_bytes, size_t young_bytes) {
    space_resize(&heap->old, old_bytes);
    space_resize(&heap->eden, generation_eden_bytes(young_bytes));
    space_resize(&heap->from, generation_survivor_bytes(young_bytes));
    space_resize(&heap->to, generation_survivor_bytes(young_bytes));
}

static void grow_or_shrink(Serial *self, size_t needed_bytes) {
    Generations *heap = heap_of(&self->base);
    size_t old_bytes = host_target_capacity(needed_bytes, space_capacity(&heap->old));
    old_bytes = size_clamp(old_bytes, self->sizes.initial_old, self->sizes.max_old);
    set_capacities(heap, old_bytes, generation_young_bytes(&self->sizes, old_bytes));
}

static void resize_after_compaction(Serial *self, size_t waiting_bytes) {
    Generations *heap = heap_of(&self->base);
    if (waiting_bytes > size_max(space_max_free_bytes(&heap->old), space_max_free_bytes(&heap->eden)))
        waiting_bytes = 0; /* growing would not help */
    bool waits_for_old = is_born_old(heap, waiting_bytes);
    self->crowded = young_used_bytes(heap) > 0 || (waits_for_old && waiting_bytes > space_max_free_bytes(&heap->old));
    if (!self->crowded) {
        grow_or_shrink(self, space_used_bytes(&heap->old) + waiting_bytes);
        return;
    }
    set_capacities(heap, self->sizes.max_old, self->sizes.max_young);
}

/* ---- Collection ---- */

/* True if that was enough: false if promotion failed, or took the old generation past its capacity. */
static bool collect_young(Serial *self) {
    Generations *heap = heap_of(&self->base);
    size_t old_capacity = space_capacity(&heap->old);
    host_collection_begin(COLLECTION_YOUNG);
    CollectionWork work = scavenger_collect(&self->scavenger, self->base.encoding);
    forecast_observe(&self->survivors, work.copied_bytes - work.promoted_bytes);
    forecast_observe(&self->promotions, work.promoted_bytes);
    self->crowded = false;
    host_collection_end(&work);
    return !work.promotion_failed && space_used_bytes(&heap->old) <= old_capacity;
}

static void collect_full(Serial *self, size_t waiting_bytes) {
    Generations *heap = heap_of(&self->base);
    host_collection_begin(COLLECTION_FULL);
    marker_mark_heap(&self->marker, self->base.encoding);
    card_table_fill(&heap->cards, space_used(&heap->old), CARD_CLEAN);

    /* What the old generation cannot take fills the lower survivor space, then eden, and only then the upper one. */
    if (heap->to.extent.start < heap->from.extent.start)
        space_swap(&heap->from, &heap->to);
    CompactedSpace spaces[] = {
        {.space = &heap->old, .starts = &heap->cards.starts},
        {.space = &heap->from},
        {.space = &heap->eden},
        {.space = &heap->to},
    };
    CollectionWork work = {0};
    work.copied_bytes =
        compactor_compact(&self->compactor, &self->marker.bitmap, self->base.encoding, spaces, COUNT_OF(spaces));
    host_free_dead_classes();
    work.promoted_bytes = space_used_bytes(&heap->old) - spaces[0].live_bytes;
    if (young_used_bytes(heap) > 0)
        card_table_fill(&heap->cards, space_used(&heap->old), CARD_DIRTY);

    /* Without this, one burst of promotion could put an end to scavenging for good. */
    forecast_observe(&self->promotions, work.promoted_bytes + young_used_bytes(heap));
    resize_after_compaction(self, waiting_bytes);
    host_collection_end(&work);
}

static bool scavenge_should_succeed(const Serial *self) {
    const Generations *heap = heap_of(&self->base);
    return space_used_bytes(&heap->to) == 0 &&
           size_min(self->promotions.bytes, young_used_bytes(heap)) <= space_max_free_bytes(&heap->old);
}

static void collect(Collector *collector, const CollectionRequest *request) {
    Serial *self = serial(collector);
    bool young_may_do = request->effort == EFFORT_USUAL && !is_born_old(heap_of(collector), request->failed_bytes);
    if (young_may_do && scavenge_should_succeed(self) && collect_young(self))
        return;
    collect_full(self, request->failed_bytes);
}

/* ---- The rest of the interface ---- */

static void lay_out(Generations *heap, Reservation *reservation, const GenerationSizes *sizes) {
    heap->old = space_create(reservation, sizes->max_old);
    heap->from = space_create(reservation, generation_survivor_bytes(sizes->max_young));
    heap->eden = space_create(reservation, generation_eden_bytes(sizes->max_young));
    heap->to = space_create(reservation, generation_survivor_bytes(sizes->max_young));
    heap->cards = card_table_create(reservation->range, heap->old.extent);
    set_capacities(heap, sizes->initial_old, sizes->initial_young);
}

static Collector *create(const HeapConfig *config, const char **error) {
    GenerationSizes sizes;
    Reservation reservation;
    if (!generation_sizes_choose(&sizes, config, error) || !reservation_create(&reservation, config, error))
        return NULL;
    Serial *self = native_allocate(MEMORY_COLLECTOR, sizeof *self);
    Generations *heap = heap_of(&self->base);
    lay_out(heap, &reservation, &sizes);
    self->reservation = reservation;
    self->sizes = sizes;
    self->scavenger.tenuring_threshold = (unsigned)option_max_tenuring_threshold.number;
    self->marker = marker_create(reservation.range);
    self->compactor = compactor_create(reservation.range);
    self->survivors.bytes = space_capacity(&heap->to) / 2;

    size_t largest_young_object = align_down(generation_pretenure_bytes() - 1, OBJECT_ALIGNMENT);
    self->base = (Collector){&serial_type, reservation.encoding, card_table_barriers(&heap->cards),
                             size_min(space_buffer_limit(&heap->eden), largest_young_object)};
    return &self->base;
}

static void destroy(Collector *collector) {
    Serial *self = serial(collector);
    compactor_destroy(&self->compactor);
    marker_destroy(&self->marker);
    scavenger_destroy(&self->scavenger);
    card_table_destroy(&heap_of(collector)->cards);
    reservation_destroy(&self->reservation);
    native_free(self);
}

/* One survivor space is a copy reserve, and counts only as far as it has been used for something else. */
static HeapUsage usage(const Collector *collector) {
    const Generations *heap = heap_of(collector);
    const Space *offered[] = {&heap->old, &heap->eden, &heap->from};
    size_t overflow = space_used_bytes(&heap->to);
    HeapUsage total = {overflow, overflow, overflow};
    for (size_t i = 0; i < COUNT_OF(offered); i++) {
        total.used_bytes += space_used_bytes(offered[i]);
        total.capacity_bytes += space_capacity(offered[i]);
        total.limit_bytes += space_max_capacity(offered[i]);
    }
    return total;
}

static bool holds(const Collector *collector, const Object *object) {
    const Generations *heap = heap_of(collector);
    return space_holds(&heap->old, object) || space_holds(&heap->eden, object) || space_holds(&heap->from, object) ||
           space_holds(&heap->to, object);
}

static const char *check_slot(const Collector *collector, Object *holder, Slot slot) {
    const Generations *heap = heap_of(collector);
    bool is_old_to_young = !generations_is_young(heap, holder) && generations_is_young(heap, slot_load(slot));
    if (is_old_to_young && *card_table_card(&heap->cards, slot.address) != CARD_DIRTY)
        return "missing card for an old-to-young reference";
    return NULL;
}

const CollectorType serial_type = {
    .name = "serial",
    .log_name = "Serial",
    .flag = "UseSerialGC",
    .summary = "generational, on one thread: copies the young generation, and compacts the whole heap",
    .options = generation_options,
    .create = create,
    .destroy = destroy,
    .allocate = allocate,
    .take_buffer = take_buffer,
    .collect = collect,
    .usage = usage,
    .holds = holds,
    .check_slot = check_slot,
};
