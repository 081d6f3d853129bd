/* evacuation.h: moving an object out of Shenandoah's collection set, for mutators and workers alike.
 * Invariant: a running mutator never holds an address in the collection set, unless its object stays there. So an
 * original is never written to but for its mark, and any number of threads may race to copy it. */
#pragma once

#include "kit/moving.h"
#include "shenandoah.h"

static inline RegionState *state_of(const Shenandoah *self, const void *address) {
    return &self->regions[granule_index(&self->heap.segments, address)];
}

ALWAYS_INLINE bool is_condemned(const Shenandoah *self, const Object *object) {
    return object && is_in_condemned_region(&self->heap.base.barriers, object);
}

/* Its copy, or itself if it stays; NULL if that has not been settled. */
ALWAYS_INLINE Object *destination_of(Object *object) {
    Mark mark = __atomic_load_n(&object->mark, __ATOMIC_ACQUIRE);
    return mark_is_forwarded(mark) ? mark_forwardee(mark) : mark & MARK_STAYS ? object : NULL;
}

/* For an object that there is no room to copy. Another thread may yet have found some. */
Object *shenandoah_make_stay(Shenandoah *self, Object *object, Mark mark);

/* Settles a condemned object's destination, and returns it. Only a worker has a `buffer`. */
ALWAYS_INLINE Object *evacuate(Shenandoah *self, Object *object, Range *buffer) {
    Mark mark = object_mark(object);
    if (mark_is_forwarded(mark) || mark & MARK_STAYS)
        return destination_of(object);
    size_t bytes = object_bytes(object);
    char *memory = copy_memory_take(&self->heap.segments, buffer, bytes);
    if (UNLIKELY(!memory))
        return shenandoah_make_stay(self, object, mark);
    Object *copy = object_move(object, mark, memory, bytes);
    if (UNLIKELY(!object_replace_mark(object, mark, mark_forwarding_to(copy)))) {
        gap_format((Range){memory, memory + bytes}, NULL);
        return destination_of(object);
    }
    if (!buffer && host_current_mutator())
        host_measure(&metric_relocated_by_mutators_bytes, bytes);
    return copy;
}

/* The address that the object has from now on. */
static inline Object *forward(Shenandoah *self, Object *object) {
    return self->is_forwarding && is_condemned(self, object) ? evacuate(self, object, NULL) : object;
}
