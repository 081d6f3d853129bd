/* sizing.c: the one policy for heap size, which every collector asks through host_target_capacity.
 * It keeps a space between a quarter and a half full after a collection, so the cost of tracing per byte allocated is
 * bounded however large the live data grows. */
#include <midden/host.h>

#define LEAST_ROOM_FACTOR 2
#define MOST_ROOM_FACTOR 4

size_t host_target_capacity(size_t live_bytes, size_t capacity_bytes) {
    size_t least = live_bytes * LEAST_ROOM_FACTOR, most = live_bytes * MOST_ROOM_FACTOR;
    if (capacity_bytes <= most)
        return size_max(capacity_bytes, least);
    /* Only halfway down: a program between two phases will want the memory again. */
    return most + (capacity_bytes - most) / 2;
}
