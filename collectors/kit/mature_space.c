/* mature_space.c: see mature_space.h. */
#include "kit/mature_space.h"

MatureSpace *mature_space_create(const MatureSpaceType *type, size_t state_bytes, unsigned workers,
                                 const HeapConfig *config, const char **error) {
    Reservation reservation;
    if (!reservation_create_uncommitted(&reservation, config, error))
        return NULL;
    MatureSpace *space = native_allocate(MEMORY_COLLECTOR, state_bytes);
    space->type = type;
    space->reservation = reservation;
    space->gang = gang_create(workers, ACTIVITY_PAUSE);
    space->survivors = (Range){reservation.range.start, reservation.range.start};
    return space;
}

void mature_space_destroy(MatureSpace *space) {
    gang_destroy(space->gang);
    space->type->destroy(space);
    reservation_destroy(&space->reservation);
    native_free(space);
}

/* Survivors may have been left in what was meant as a copy reserve. */
HeapUsage mature_space_usage(const MatureSpace *space, size_t borrowed_bytes) {
    size_t used_bytes = space->used_bytes + borrowed_bytes;
    return (HeapUsage){used_bytes, size_max(space->capacity_bytes, used_bytes),
                       size_max(space->limit_bytes, used_bytes)};
}
