/* space.h: a space filled by bumping a pointer, and emptied by evacuation or compaction.
 * Invariant: extent.start <= top <= limit <= extent.end. Objects lie below `top`, with gaps where buffers ended. */
#pragma once

#include "kit/pages.h"

typedef struct Space {
    Range extent;  /* all that it may grow into */
    char *top;     /* the first free byte */
    char *limit;   /* where allocation stops at its present capacity */
    char *touched; /* the pages above both this and `top` are not in memory, but for a few that the host may have
                      prepared */
    bool poisons, pretouches;
    char *committed; /* all of the extent below this is committed */
} Space;

/* Claims the reservation's next `max_bytes`, rounded down to SPACE_ALIGNMENT, for an empty space with no capacity. */
Space space_create(Reservation *reservation, size_t max_bytes);

/* ---- For any thread, at any time ---- */

static inline Range space_used(const Space *space) {
    return (Range){space->extent.start, __atomic_load_n(&space->top, __ATOMIC_RELAXED)};
}
static inline size_t space_used_bytes(const Space *space) { return range_bytes(space_used(space)); }
static inline size_t space_capacity(const Space *space) { return (size_t)(space->limit - space->extent.start); }
static inline size_t space_max_capacity(const Space *space) { return range_bytes(space->extent); }
static inline size_t space_free_bytes(const Space *space) { return space_capacity(space) - space_used_bytes(space); }
static inline bool space_holds(const Space *space, const Object *object) {
    return range_contains(space_used(space), object);
}

static inline HeapUsage space_usage(const Space *space) {
    return (HeapUsage){space_used_bytes(space), space_capacity(space), space_max_capacity(space)};
}

/* The room that it would have at its maximum capacity. */
static inline size_t space_max_free_bytes(const Space *space) {
    return space_max_capacity(space) - space_used_bytes(space);
}

/* Commits the extent up to `end`. Whatever raises `top` does this itself. */
__attribute__((cold)) void space_commit(Space *space, char *end);

/* Lock-free. As much of `wanted` as there is, or an empty range if that is under `least`. */
Range space_take(Space *space, size_t least, size_t wanted);
static inline char *space_allocate(Space *space, size_t bytes) { return space_take(space, bytes, bytes).start; }

/* Lock-free. Takes back the unused end of what was taken last. False if something has been taken since. */
bool space_take_back(Space *space, Range unused);

/* A bound on buffers at which the space's present capacity serves many threads. */
size_t space_buffer_limit(const Space *space);

/* Has the host take, ahead of the pause, the page faults of copying `expected_bytes` from `source` into `destination`.
 * Call it as `source` fills: it works a little at a time, and not at all while `source` is under half full. */
void space_prepare_to_receive(Space *destination, size_t expected_bytes, const Space *source);

/* The same for its next `due` bytes. */
void space_prepare(Space *destination, size_t due);

/* ---- For one thread, with the mutators stopped ---- */

/* Requires room. */
ALWAYS_INLINE char *space_bump(Space *space, size_t bytes) {
    char *memory = space->top;
    space->top = memory + bytes;
    if (UNLIKELY(memory + bytes > space->committed))
        space_commit(space, memory + bytes);
    return memory;
}

/* Moves `top`, anywhere in the extent. Freed pages are kept: faulting them in again would lengthen a pause. */
void space_set_top(Space *space, char *top);
static inline void space_reset(Space *space) { space_set_top(space, space->extent.start); }

/* Both set the capacity, as nearly as the contents and the extent allow. The second gives back the pages beyond it. */
void space_set_capacity(Space *space, size_t capacity);
void space_resize(Space *space, size_t capacity);

/* Sets the capacity to what the host's sizing policy wants for its contents and a waiting allocation, or `least`. */
void space_fit(Space *space, size_t waiting_bytes, size_t least);

/* Moves the boundary between two adjacent spaces to a multiple of SPACE_ALIGNMENT, unless objects are in the way. */
void space_move_boundary(Space *below, Space *above, char *boundary);

static inline void space_swap(Space *a, Space *b) {
    Space former = *a;
    *a = *b;
    *b = former;
}
