/* scavenger.c: see scavenger.h. */
#include "serial/scavenger.h"

#include "kit/moving.h"

ALWAYS_INLINE Scavenger *scavenger_of(Tracer *tracer) { return CONTAINER_OF(tracer, Scavenger, tracer); }

ALWAYS_INLINE bool is_condemned(void *tracer, Object *object) {
    return range_contains(scavenger_of(tracer)->condemned, object);
}

/* Keeps the card invariant for a slot, in the heap or not, that now points to `target`. */
ALWAYS_INLINE void remember(Generations *heap, Slot slot, const Object *target) {
    if (generations_is_young(heap, target) && range_contains(heap->old.extent, slot.address))
        *card_table_card(&heap->cards, slot.address) = CARD_DIRTY;
}

ALWAYS_INLINE Object *copy_to_survivor_space(Scavenger *self, Object *object, size_t bytes) {
    Mark mark = object_mark(object);
    unsigned age = mark_age(mark) + (mark_age(mark) < MARK_AGE_LIMIT);
    Object *copy = object_evacuate(object, space_bump(&self->heap.to, bytes), bytes);
    object_set_mark(copy, mark_with_age(mark, age));
    self->ages.bytes[age] += bytes;
    return copy;
}

ALWAYS_INLINE Object *promote(Generations *heap, Object *object, size_t bytes) {
    char *memory = space_bump(&heap->old, bytes);
    object_starts_record(&heap->cards.starts, memory, bytes);
    return object_evacuate(object, memory, bytes);
}

static NEVER_INLINE Object *strand(Scavenger *self, Object *object) {
    object_forward_to_self(object);
    work_stack_push(&self->stranded, (Work){.object = object});
    return object;
}

ALWAYS_INLINE Object *make_copy(Scavenger *self, Object *object) {
    size_t bytes = object_bytes(object);
    if (mark_age(object_mark(object)) < self->tenuring_threshold && space_has_room(&self->heap.to, bytes))
        return copy_to_survivor_space(self, object, bytes);
    if (LIKELY(space_has_room(&self->heap.old, bytes)))
        return promote(&self->heap, object, bytes);
    return strand(self, object);
}

ALWAYS_INLINE Object *evacuate(Tracer *tracer, Slot slot, Object *object) {
    Scavenger *self = scavenger_of(tracer);
    Object *copy = object_forwardee(object), *grey = NULL;
    if (!copy)
        copy = grey = make_copy(self, object);
    slot_store(slot, copy);
    remember(&self->heap, slot, copy);
    return grey;
}

static void trace(Tracer *tracer, Object **const roots[], size_t count) {
    tracer_loop(tracer, roots, count, is_condemned, evacuate, IGNORE_ANCHORS);
}

static Object *survivor(Tracer *tracer, Object *object) {
    return is_condemned(tracer, object) ? object_forwardee(object) : object;
}

static void stored(Tracer *tracer, Slot slot) { remember(&scavenger_of(tracer)->heap, slot, slot_load(slot)); }

static const TracePolicy scavenging = {.wants = is_condemned, .trace = trace, .survivor = survivor, .stored = stored};

static Range span(Range a, Range b) { return a.start < b.start ? (Range){a.start, b.end} : (Range){b.start, a.end}; }

CollectionWork scavenger_collect(Scavenger *scavenger, Encoding encoding) {
    Generations *heap = &scavenger->heap;
    Range old_objects = space_used(&heap->old);
    size_t old_capacity = space_capacity(&heap->old);
    scavenger->condemned = span(heap->eden.extent, heap->from.extent);
    scavenger->ages = (AgeTable){0};

    space_set_capacity(&heap->old, space_max_capacity(&heap->old));
    tracer_begin(&scavenger->tracer, &scavenging, encoding);
    card_table_trace(&heap->cards, old_objects, scavenger->condemned, &scavenger->tracer);
    tracer_trace_roots(&scavenger->tracer);
    tracer_process_weak(&scavenger->tracer);
    space_set_capacity(&heap->old, old_capacity);

    CollectionWork work = {
        .promoted_bytes = space_used_bytes(&heap->old) - range_bytes(old_objects),
        .promotion_failed = !work_stack_is_empty(&scavenger->stranded),
    };
    work.copied_bytes = work.promoted_bytes + space_used_bytes(&heap->to);
    while (!work_stack_is_empty(&scavenger->stranded))
        object_unforward(work_stack_pop(&scavenger->stranded).object);
    if (!work.promotion_failed) {
        space_reset(&heap->eden);
        space_reset(&heap->from);
        space_swap(&heap->from, &heap->to);
        scavenger->tenuring_threshold = age_table_threshold(&scavenger->ages, space_capacity(&heap->to));
    }
    return work;
}

void scavenger_destroy(Scavenger *scavenger) {
    tracer_destroy(&scavenger->tracer);
    work_stack_destroy(&scavenger->stranded);
}
