/* generational_heap.c: see generational_heap.h. */
#include "kit/generational_heap.h"

#include "kit/metrics.h"

static size_t young_used_bytes(const Generations *heap) {
    return space_used_bytes(&heap->eden) + space_used_bytes(&heap->from) + space_used_bytes(&heap->to);
}

/* A sweep may count a hole twice for a moment. */
HeapUsage generational_old_usage(const GenerationalHeap *self) {
    const FreeListSpace *holes = self->spaces.holes;
    HeapUsage usage = space_usage(&self->spaces.old);
    size_t free_bytes = holes ? holes->expected_bytes + free_list_space_usage(holes).listed_bytes : 0;
    usage.used_bytes -= size_min(free_bytes, usage.used_bytes);
    return usage;
}

/* ---- Allocation ---- */

static bool is_born_old(const Generations *heap, size_t bytes) {
    return bytes >= generation_pretenure_bytes() || bytes > space_capacity(&heap->eden);
}

Range generational_take_buffer(Collector *collector, Mutator *mutator, size_t least, size_t wanted) {
    GenerationalHeap *self = generational_heap(collector);
    Generations *heap = &self->spaces;
    space_prepare_to_receive(&heap->to, size_min(self->survivors.bytes, space_capacity(&heap->to)), &heap->eden);
    space_prepare_to_receive(&heap->old, self->old_intake.bytes, &heap->eden);
    return space_take(&heap->eden, least, wanted);
}

static char *allocate_old(Generations *heap, const Mutator *mutator, size_t bytes) {
    char *memory = generations_take_old(heap, mutator->number, bytes, bytes).start;
    if (memory)
        object_starts_record(&heap->cards.starts, memory, bytes);
    return memory;
}

char *generational_allocate(Collector *collector, Mutator *mutator, size_t bytes, const Shape *shape) {
    GenerationalHeap *self = generational_heap(collector);
    Generations *heap = &self->spaces;
    bool old = is_born_old(heap, bytes);
    char *memory =
        old ? allocate_old(heap, mutator, bytes) : generational_take_buffer(collector, mutator, bytes, bytes).start;
    if (memory || !self->crowded)
        return memory;
    return old ? space_allocate(&heap->eden, bytes) : allocate_old(heap, mutator, bytes);
}

static bool is_born_young(const Collector *collector, const Object *fresh) {
    return generations_is_young(&generational_heap(collector)->spaces, fresh);
}

/* ---- Sizing ---- */

void generational_resize_young(GenerationalHeap *self, size_t young_bytes, size_t survivor_bytes) {
    Generations *heap = &self->spaces;
    bool from_is_lower = heap->from.extent.start < heap->to.extent.start;
    Space *lower = from_is_lower ? &heap->from : &heap->to, *upper = from_is_lower ? &heap->to : &heap->from;
    size_t extent_bytes = size_max(survivor_bytes, generation_survivor_bytes(self->sizes.max_young));
    space_move_boundary(lower, &heap->eden, lower->extent.start + extent_bytes);
    space_move_boundary(&heap->eden, upper, upper->extent.end - extent_bytes);
    space_resize(lower, survivor_bytes);
    space_resize(upper, survivor_bytes);
    space_resize(&heap->eden, young_bytes - size_min(space_capacity(lower), survivor_bytes) -
                                  size_min(space_capacity(upper), survivor_bytes));
}

void generational_resize_young_by_ratio(GenerationalHeap *self) {
    size_t young_bytes = generation_young_bytes(&self->sizes, space_capacity(&self->spaces.old));
    generational_resize_young(self, young_bytes, generation_survivor_bytes(young_bytes));
}

void generational_fit_old(GenerationalHeap *self, size_t live_bytes) {
    Space *old = &self->spaces.old;
    if (!self->crowded)
        space_resize(old, size_max(host_target_capacity(live_bytes, space_capacity(old)), self->sizes.initial_old));
}

/* By no less than eden, so that objects which are born old cause no more pauses than young ones would. */
bool generational_grow_for(GenerationalHeap *self, size_t waiting_bytes) {
    Generations *heap = &self->spaces;
    if (!is_born_old(heap, waiting_bytes))
        return true;
    if (waiting_bytes > space_max_free_bytes(&heap->old))
        return false;
    if (waiting_bytes > space_free_bytes(&heap->old))
        space_resize(&heap->old, space_used_bytes(&heap->old) + size_max(waiting_bytes, space_capacity(&heap->eden)));
    return true;
}

static void resize_after_compaction(GenerationalHeap *self, size_t waiting_bytes) {
    Generations *heap = &self->spaces;
    if (waiting_bytes > size_max(space_max_free_bytes(&heap->old), generation_eden_bytes(self->sizes.max_young)))
        waiting_bytes = 0; /* growing would not help */
    bool waits_for_old = is_born_old(heap, waiting_bytes);
    self->crowded = young_used_bytes(heap) > 0 || (waits_for_old && waiting_bytes > space_max_free_bytes(&heap->old));
    space_fit(&heap->old, waiting_bytes, self->crowded ? self->sizes.max_old : self->sizes.initial_old);
    if (self->crowded)
        generational_resize_young_by_ratio(self);
}

/* ---- Collection ---- */

static void report_old_fragmentation(const GenerationalHeap *self) {
    HeapUsage old = generational_old_usage(self);
    report_fragmentation(space_used_bytes(&self->spaces.old) - old.used_bytes, old.capacity_bytes - old.used_bytes);
}

bool generational_should_scavenge(const GenerationalHeap *self, const CollectionRequest *request) {
    const Generations *heap = &self->spaces;
    if (request->effort != EFFORT_USUAL || is_born_old(heap, request->failed_bytes) || space_used_bytes(&heap->to) > 0)
        return false;
    HeapUsage old = generational_old_usage(self);
    return size_min(self->promotions.bytes, young_used_bytes(heap)) <= old.limit_bytes - old.used_bytes;
}

Scavenge generational_scavenge(GenerationalHeap *self) {
    Generations *heap = &self->spaces;
    size_t old_capacity = space_capacity(&heap->old);
    EvacuationResult result = scavenger_collect(&self->scavenger, self->base.encoding, self->tenuring.threshold);
    forecast_observe(&self->survivors, result.work.copied_bytes - result.work.promoted_bytes);
    forecast_observe(&self->promotions, result.work.promoted_bytes);
    forecast_observe(&self->old_intake, evacuation_likely_promotion(&result));
    self->tenuring = tenuring_choose(&result.ages, space_capacity(&heap->to));
    host_report_tenuring(&self->tenuring);
    report_old_fragmentation(self);
    self->crowded = false;
    self->scavenges++;
    return (Scavenge){result, !result.work.promotion_failed && space_used_bytes(&heap->old) <= old_capacity};
}

CollectionWork generational_compact(GenerationalHeap *self, size_t waiting_bytes) {
    Generations *heap = &self->spaces;
    if (heap->holes)
        free_list_space_begin_sweep(heap->holes, (Unswept){0});
    marker_mark_heap(&self->marker, self->base.encoding);
    card_table_fill(&heap->cards, space_used(&heap->old), CARD_CLEAN, self->gang);

    /* What the old generation cannot take fills the lower survivor space, then eden, and only then the upper one. */
    if (heap->to.extent.start < heap->from.extent.start)
        space_swap(&heap->from, &heap->to);
    Space *spaces[] = {&heap->old, &heap->from, &heap->eden, &heap->to};
    CompactedSpace compacted[COUNT_OF(spaces)];
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        compacted[i] = compacted_space(spaces[i], spaces[i] == &heap->old ? &heap->cards.starts : NULL);
    size_t moved_bytes =
        compactor_compact(&self->compactor, &self->marker, self->base.encoding, compacted, COUNT_OF(spaces));
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        space_set_top(spaces[i], compacted[i].new_top);
    host_free_dead_classes();
    if (young_used_bytes(heap) > 0)
        card_table_fill(&heap->cards, space_used(&heap->old), CARD_DIRTY, self->gang);

    /* Without this, one burst of promotion could put an end to scavenging for good. */
    size_t promoted_bytes = space_used_bytes(&heap->old) - compacted[0].live_bytes;
    forecast_observe(&self->promotions, promoted_bytes + young_used_bytes(heap));
    resize_after_compaction(self, waiting_bytes);
    report_old_fragmentation(self);
    return (CollectionWork){.copied_bytes = moved_bytes, .promoted_bytes = promoted_bytes};
}

Outcome generational_collect(Collector *collector, const CollectionRequest *request) {
    GenerationalHeap *self = generational_heap(collector);
    if (generational_should_scavenge(self, request)) {
        host_collection_begin(COLLECTION_YOUNG);
        Scavenge scavenge = generational_scavenge(self);
        host_collection_end(&scavenge.result.work);
        if (scavenge.was_enough)
            return OUTCOME_COLLECTED;
    }
    host_collection_begin(COLLECTION_FULL);
    CollectionWork work = generational_compact(self, request->failed_bytes);
    generational_resize_young_by_ratio(self);
    host_collection_end(&work);
    return OUTCOME_COLLECTED;
}

/* ---- The rest of the interface ---- */

static void lay_out(GenerationalHeap *self) {
    Generations *heap = &self->spaces;
    heap->old = space_create(&self->reservation, self->sizes.max_old);
    heap->from = space_create(&self->reservation, generation_survivor_bytes(self->sizes.max_young));
    heap->eden = space_create(&self->reservation, generation_eden_bytes(self->sizes.max_young));
    heap->to = space_create(&self->reservation, generation_survivor_bytes(self->sizes.max_young));
    heap->cards = card_table_create(self->reservation.range, heap->old.extent);
    space_resize(&heap->old, self->sizes.initial_old);
    generational_resize_young(self, self->sizes.initial_young, generation_survivor_bytes(self->sizes.initial_young));
}

Collector *generational_create(const CollectorType *type, size_t state_bytes, unsigned workers,
                               const char *const pool_names[3], const HeapConfig *config, const char **error) {
    GenerationSizes sizes;
    Reservation reservation;
    if (!generation_sizes_choose(&sizes, config, error) || !reservation_create_uncommitted(&reservation, config, error))
        return NULL;
    GenerationalHeap *self = native_allocate(MEMORY_COLLECTOR, state_bytes);
    self->reservation = reservation;
    self->sizes = sizes;
    lay_out(self);
    self->gang = gang_create(workers, ACTIVITY_PAUSE);
    self->scavenger = scavenger_create(&self->spaces, self->gang);
    self->marker = marker_create(reservation.range, self->gang);
    self->compactor = compactor_create(reservation.range);
    self->pool_names = pool_names;
    self->tenuring = tenuring_choose(&(AgeTable){0}, 0);
    self->survivors.bytes = space_capacity(&self->spaces.to);
    self->old_intake = forecast_before_any(space_capacity(&self->spaces.eden) - self->survivors.bytes);

    size_t largest_young_object = align_down(generation_pretenure_bytes() - 1, OBJECT_ALIGNMENT);
    self->base =
        collector_over(&reservation, type, size_min(space_buffer_limit(&self->spaces.eden), largest_young_object));
    self->base.barriers = card_table_barriers(&self->spaces.cards);
    self->base.barriers.may_skip =
        (Elisions){.fresh_post_store = true, .null_post_store = true, .allows = is_born_young};
    return &self->base;
}

void generational_destroy(Collector *collector) {
    GenerationalHeap *self = generational_heap(collector);
    gang_destroy(self->gang);
    compactor_destroy(&self->compactor);
    marker_destroy(&self->marker);
    scavenger_destroy(&self->scavenger);
    card_table_destroy(&self->spaces.cards);
    reservation_destroy(&self->reservation);
    native_free(self);
}

/* One survivor space is a copy reserve, and counts only as far as it has been used for something else. */
HeapUsage generational_usage(const Collector *collector) {
    const GenerationalHeap *self = generational_heap(collector);
    const Generations *heap = &self->spaces;
    size_t overflow = space_used_bytes(&heap->to);
    return (HeapUsage){
        generational_old_usage(self).used_bytes + young_used_bytes(heap),
        space_capacity(&heap->old) + space_capacity(&heap->eden) + space_capacity(&heap->from) + overflow,
        self->sizes.max_old + self->sizes.max_young - generation_survivor_bytes(self->sizes.max_young) + overflow,
    };
}

size_t generational_pools(const Collector *collector, HeapPool pools[MOST_HEAP_POOLS]) {
    const GenerationalHeap *self = generational_heap(collector);
    pools[0] = (HeapPool){self->pool_names[0], true, space_usage(&self->spaces.eden)};
    pools[1] = (HeapPool){self->pool_names[1], true, space_usage(&self->spaces.from)};
    /* After a failed promotion, both survivor spaces are in use. */
    size_t overflow = space_used_bytes(&self->spaces.to);
    pools[1].usage = (HeapUsage){pools[1].usage.used_bytes + overflow, pools[1].usage.capacity_bytes + overflow,
                                 pools[1].usage.limit_bytes + overflow};
    pools[2] = (HeapPool){self->pool_names[2], false, generational_old_usage(self)};
    return 3;
}

size_t generational_pool_of(const Collector *collector, const Object *object) {
    const Generations *heap = &generational_heap(collector)->spaces;
    return !generations_is_young(heap, object) ? 2 : space_holds(&heap->eden, object) ? 0 : 1;
}

bool generational_holds(const Collector *collector, const Object *object) {
    const Generations *heap = &generational_heap(collector)->spaces;
    if (heap->holes && unswept_is_dead(free_list_space_unswept(heap->holes), object))
        return false;
    return space_holds(&heap->old, object) || space_holds(&heap->eden, object) || space_holds(&heap->from, object) ||
           space_holds(&heap->to, object);
}

const char *generational_check_slot(const Collector *collector, Object *holder, Slot slot) {
    const Generations *heap = &generational_heap(collector)->spaces;
    bool is_old_to_young = !generations_is_young(heap, holder) && generations_is_young(heap, slot_load(slot));
    if (is_old_to_young && *card_table_card(&heap->cards, slot.address) != CARD_DIRTY)
        return "missing card for an old-to-young reference";
    return NULL;
}
