/* space.c: see space.h. */
#include "kit/space.h"

#include <midden/host.h>

#define BUFFERS_PER_SPACE 32
#define LARGEST_BUFFER_BYTES (256 * KIB)

Space space_create(Reservation *reservation, size_t max_bytes) {
    Range extent = reservation_claim(reservation, max_bytes);
    char *start = extent.start;
    return (Space){extent, start, start, start, reservation->poisons, reservation->pretouches, .committed = start};
}

static char *committed_end(const Space *space) { return __atomic_load_n(&space->committed, __ATOMIC_ACQUIRE); }

/* Where threads race, the record may go back, which costs only another call. */
void space_commit(Space *space, char *end) {
    address_space_commit((Range){committed_end(space), end});
    __atomic_store_n(&space->committed, (char *)align_up((uintptr_t)end, HUGE_PAGE_BYTES), __ATOMIC_RELEASE);
}

Range space_take(Space *space, size_t least, size_t wanted) {
    char *top = space_used(space).end;
    for (;;) {
        size_t bytes = size_min(wanted, (size_t)(space->limit - top));
        if (bytes < least)
            return (Range){0};
        if (top + bytes > committed_end(space))
            space_commit(space, top + bytes);
        if (__atomic_compare_exchange_n(&space->top, &top, top + bytes, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return (Range){top, top + bytes};
    }
}

bool space_take_back(Space *space, Range unused) {
    return __atomic_compare_exchange_n(&space->top, &unused.end, unused.start, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
}

size_t space_buffer_limit(const Space *space) {
    return size_min(space_capacity(space) / BUFFERS_PER_SPACE, LARGEST_BUFFER_BYTES);
}

/* The first huge-page boundary that is `bytes` or more into the space, or else its end. */
static char *page_boundary(const Space *space, size_t bytes) {
    return (char *)size_min(align_up((uintptr_t)space->extent.start + bytes, HUGE_PAGE_BYTES),
                            (uintptr_t)space->extent.end);
}

void space_prepare(Space *destination, size_t due) {
    char *goal = page_boundary(destination, space_used_bytes(destination) + due);
    address_space_prepare((Range){space_used(destination).end, goal});
    if (goal > __atomic_load_n(&destination->touched, __ATOMIC_RELAXED))
        __atomic_store_n(&destination->touched, goal, __ATOMIC_RELAXED);
}

void space_prepare_to_receive(Space *destination, size_t expected_bytes, const Space *source) {
    size_t due = pages_due(expected_bytes, space_used_bytes(source), space_capacity(source));
    if (due > 0)
        space_prepare(destination, due);
}

static void note_top_is_touched(Space *space) {
    char *top_page_end = space->extent.start + align_up(space_used_bytes(space), SPACE_ALIGNMENT);
    space->touched = address_max(space->touched, top_page_end);
}

void space_set_top(Space *space, char *top) {
    note_top_is_touched(space);
    if (top > space->committed)
        space_commit(space, top);
    if (space->poisons && top < space->top)
        pages_poison((Range){top, space->top});
    space->top = top;
    space->limit = address_max(space->limit, top);
}

void space_set_capacity(Space *space, size_t capacity) {
    capacity = size_clamp(capacity, space_used_bytes(space), space_max_capacity(space));
    space->limit = space->extent.start + align_up(capacity, SPACE_ALIGNMENT);
    if (space->pretouches && space->touched < space->limit) {
        pages_touch((Range){space->touched, space->limit});
        space->touched = space->limit;
    }
}

void space_resize(Space *space, size_t capacity) {
    space_set_capacity(space, capacity);
    char *kept = page_boundary(space, space_capacity(space));
    if (space->touched > kept) {
        pages_give_back((Range){kept, space->touched});
        space->touched = kept;
    }
}

void space_fit(Space *space, size_t waiting_bytes, size_t least) {
    size_t needed = space_used_bytes(space);
    if (waiting_bytes <= space_max_free_bytes(space)) /* otherwise growing would not help */
        needed += waiting_bytes;
    space_resize(space,
                 size_max(host_target_capacity(needed, space_capacity(space)), size_max(least, SPACE_ALIGNMENT)));
}

void space_move_boundary(Space *below, Space *above, char *boundary) {
    if (boundary == above->extent.start || space_used_bytes(above) > 0 || below->top > boundary)
        return;
    if (above->touched > above->extent.start) /* `touched` may err upwards: that costs faults, but loses no pages */
        below->touched = above->touched;
    below->extent.end = above->extent.start = above->top = boundary;
    below->limit = address_min(below->limit, boundary);
    below->touched = address_min(below->touched, boundary);
    above->limit = address_max(above->limit, boundary);
    above->touched = address_max(above->touched, boundary);
    above->committed = boundary;
}
