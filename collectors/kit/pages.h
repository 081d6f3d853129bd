/* pages.h: the one layer that deals with the operating system's pages. */
#pragma once

#include <midden/collector.h>
#include <midden/platform.h>

/* Spaces begin and end on multiples of this, so that no card or bitmap word is shared by two. */
#define SPACE_ALIGNMENT (64 * KIB)

/* The unit in which a heap is pooled or lent. The system's pages may be larger. */
#define PAGE_BYTES (4 * KIB)

/* The address range of a heap. It takes memory only where it is touched, in huge pages if the system has them. */
typedef struct Reservation {
    Range range;
    Range unclaimed;   /* what no space has taken yet */
    Encoding encoding; /* narrow if the user prefers it and the range allows it, otherwise wide */
    bool poisons, pretouches;
} Reservation;

/* Reserves and commits the heap's maximum. On failure, returns false and points `error` at a message for the user. */
bool reservation_create(Reservation *reservation, const HeapConfig *config, const char **error);
/* The same, but a part must be committed before it, or its entry in a side table, is written: see <midden/platform.h>.
 * The kit's spaces see to that as they hand memory out. */
bool reservation_create_uncommitted(Reservation *reservation, const HeapConfig *config, const char **error);
void reservation_destroy(Reservation *reservation);

/* What to reserve for a heap that wants more addresses than its maximum. Narrow references are worth more. */
size_t reservation_bytes_with_spare(const HeapConfig *config, size_t wanted);
/* The same for one that would like `most`, but takes more than `least` only where addresses are plentiful. */
size_t reservation_bytes_between(const HeapConfig *config, size_t least, size_t most);

/* For a heap that fills from its start and has no capacity of its own to follow: obeys -XX:+AlwaysPreTouch once. */
void reservation_pretouch_start(Reservation *reservation, size_t bytes);

/* Its next `bytes`, rounded down to SPACE_ALIGNMENT. They must be there. */
Range reservation_claim(Reservation *reservation, size_t bytes);

/* The first member of a collector that keeps its objects in this reservation. It has no barriers yet. */
static inline Collector collector_over(const Reservation *reservation, const CollectorType *type,
                                       size_t buffer_limit_bytes) {
    return (Collector){type, reservation->encoding, BARRIERS_NONE, buffer_limit_bytes, reservation->range};
}

/* Asks for huge pages, which take fewer faults and fewer translations. */
void pages_prefer_huge(Range range);

/* Takes the range's page faults now. Its contents stay as they are, so other threads may be using it. */
void pages_touch(Range range);

/* How much of `expected_bytes` should have been prepared by now: none until the space whose collection will need
 * them is half full, and all when it is seven eighths full. */
static inline size_t pages_due(size_t expected_bytes, size_t used_bytes, size_t capacity_bytes) {
    size_t half = capacity_bytes / 2;
    if (used_bytes <= half)
        return 0;
    double progress = (double)(used_bytes - half) / ((double)half * 0.75);
    return progress < 1 ? (size_t)(progress * (double)expected_bytes) : expected_bytes;
}

/* Returns to the system those of its pages that lie wholly in the range. They stay committed, but lose their contents.
 */
void pages_give_back(Range range);

/* Fills the range with POISON. */
void pages_poison(Range range);
