/* promoter.h: copying into a MatureSpace, for the Evacuators of a team. Nothing ages, and no start is recorded. */
#pragma once

#include "kit/evacuator.h"
#include "kit/mature_space.h"

/* How many times an object is pinned is in the collector's bits of its mark. Only a space that can adopt may pin. */
#define MARK_ONE_PIN ((Mark)1 << MARK_COLLECTOR_SHIFT)
#define MARK_PINS (((Mark)1 << MARK_HASH_SHIFT) - MARK_ONE_PIN)

typedef struct Promoter {
    Destination destination;
    MatureSpace *space;
} Promoter;

static inline Range promoter_take(Destination *destination, unsigned worker, size_t least, size_t wanted) {
    MatureSpace *space = CONTAINER_OF(destination, Promoter, destination)->space;
    return space->type->take(space, worker, least, wanted);
}

static inline void promoter_retire(Destination *destination, unsigned worker, Range filled, Range unused) {
    MatureSpace *space = CONTAINER_OF(destination, Promoter, destination)->space;
    if (unused.start < unused.end)
        space->type->give_back(space, worker, unused);
}

/* Copies an object that had this mark, which does not forward, through the evacuator's `old` lane. */
ALWAYS_INLINE Evacuated promoter_copy(Evacuator *self, Object *object, Mark mark, size_t bytes, Sharing sharing) {
    CopyBuffer *buffer = copy_lane_find_room(&self->old, &self->tracer, bytes);
    if (UNLIKELY(!buffer))
        return evacuator_strand(self, object, mark);
    Object *copy = copy_buffer_receive(buffer, object, mark, mark, bytes, sharing);
    return (Evacuated){LIKELY(copy) ? copy : object_forwardee(object), copy};
}
