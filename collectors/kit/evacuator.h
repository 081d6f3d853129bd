/* evacuator.h: generational copying for the workers of a TraceTeam: ageing, promotion, and what to do without room.
 * It does not know what is condemned, how slots are remembered, or how the destinations are laid out. A collector's
 * step calls evacuator_evacuate, and then updates and remembers the slot. */
#pragma once

#include "kit/generations.h"
#include "kit/moving.h"
#include "kit/object_starts.h"
#include "kit/trace_team.h"

/* Where copies go. Workers call both functions at once, and each call of `take` that succeeds has its `retire`. */
typedef struct Destination {
    /* A buffer of between `least` and `wanted` bytes, or an empty range. */
    Range (*take)(struct Destination *self, unsigned worker, size_t least, size_t wanted);
    /* The buffer holds copies in `filled`, which may not have been scanned yet, and `unused` is the rest of it. */
    void (*retire)(struct Destination *self, unsigned worker, Range filled, Range unused);
} Destination;

typedef struct EvacuationPlan {
    Destination *survivors, *old;
    ObjectStarts starts;         /* learns of each copy in `old` */
    unsigned tenuring_threshold; /* young objects of this age are promoted */
} EvacuationPlan;

typedef struct EvacuationResult {
    CollectionWork work;
    size_t old_to_old_bytes; /* copied to `old` but not promoted, since they were not young */
    AgeTable ages;
    bool survivors_overflowed;
} EvacuationResult;

/* What the next evacuation may copy to `old`, if it is like this one: as much again, or else these survivors. */
static inline size_t evacuation_likely_promotion(const EvacuationResult *result) {
    size_t old_bytes = result->work.promoted_bytes + result->old_to_old_bytes;
    return size_max(old_bytes, result->work.copied_bytes - old_bytes);
}

typedef struct CopyBuffer {
    Range free;
    char *start;
} CopyBuffer;

/* One worker's way into one Destination. */
typedef struct CopyLane {
    CopyBuffer usual;
    CopyBuffer oversize; /* for one object that is not worth giving up the rest of `usual` for */
    Destination *destination;
    size_t copied_bytes;  /* in the buffers that have been retired */
    size_t refused_bytes; /* the least that the destination has had no room for */
} CopyLane;

/* The start of each member of the team. */
typedef struct Evacuator {
    Tracer tracer;
    CopyLane survivors, old;
    ObjectStarts starts;
    unsigned tenuring_threshold;
    AgeTable ages;
    size_t old_to_old_bytes;
    WorkStack stranded; /* the objects that there was no room to copy */
} Evacuator;

/* These bracket a trace. Afterwards no stranded object is forwarded any more, so the heap is consistent. */
void evacuation_begin(TraceTeam *team, EvacuationPlan plan);
EvacuationResult evacuation_end(TraceTeam *team);

/* ---- Copying one object ---- */

typedef struct Evacuated {
    Object *copy; /* the object itself, if it is stranded */
    Object *grey; /* the same if this worker must scan it, otherwise NULL */
} Evacuated;

/* Both are slow paths. The first returns a buffer with room, or NULL. */
CopyBuffer *copy_lane_refill(CopyLane *lane, const Tracer *tracer, size_t bytes);
Evacuated evacuator_strand(Evacuator *self, Object *object, Mark mark);

/* How far ahead of the copies their memory is fetched. An atomic operation waits for every store before it. */
#define EVACUATOR_PREFETCH_BYTES 512

ALWAYS_INLINE CopyBuffer *copy_lane_find_room(CopyLane *lane, const Tracer *tracer, size_t bytes) {
    if (LIKELY(bytes <= range_bytes(lane->usual.free)))
        return &lane->usual;
    return bytes < lane->refused_bytes ? copy_lane_refill(lane, tracer, bytes) : NULL;
}

/* The race is run before the copy is made, so a loser has nothing to undo. NULL if this worker lost. */
ALWAYS_INLINE Object *copy_buffer_receive(CopyBuffer *buffer, Object *object, Mark mark, Mark new_mark, size_t bytes,
                                          Sharing sharing) {
    char *memory = buffer->free.start;
    if (UNLIKELY(!object_forward(object, mark, mark_forwarding_to((Object *)memory), sharing)))
        return NULL;
    if (!memory)
        __builtin_unreachable(); /* the buffer has room; this spares the caller a second test */
    buffer->free.start = memory + bytes;
    __builtin_prefetch(memory + EVACUATOR_PREFETCH_BYTES, 1);
    return object_move(object, new_mark, memory, bytes);
}

/* Finds or makes the one copy of a condemned object. One that is not young goes to `old`, whatever its age. */
ALWAYS_INLINE Evacuated evacuator_evacuate(Evacuator *self, Object *object, bool is_young, Sharing sharing) {
    Mark mark = object_mark(object);
    Object *copy = object_forwardee_by(object, mark);
    if (copy)
        return (Evacuated){copy, NULL};

    size_t bytes = object_bytes(object);
    unsigned age = mark_age(mark);
    bool stays_young = is_young && age < self->tenuring_threshold;
    CopyBuffer *buffer = stays_young ? copy_lane_find_room(&self->survivors, &self->tracer, bytes) : NULL;
    if (buffer) {
        age += age < MARK_AGE_LIMIT;
        copy = copy_buffer_receive(buffer, object, mark, mark_with_age(mark, age), bytes, sharing);
        if (copy)
            self->ages.bytes[age] += bytes;
    } else {
        buffer = copy_lane_find_room(&self->old, &self->tracer, bytes);
        if (UNLIKELY(!buffer))
            return evacuator_strand(self, object, mark);
        copy = copy_buffer_receive(buffer, object, mark, mark, bytes, sharing);
        if (copy)
            object_starts_record(&self->starts, (char *)copy, bytes);
        if (copy && !is_young)
            self->old_to_old_bytes += bytes;
    }
    return (Evacuated){LIKELY(copy) ? copy : object_forwardee(object), copy};
}
