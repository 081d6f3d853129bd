/* pages.c: see pages.h. Huge pages and touching are only advice: where the kernel refuses, pauses are longer. */
#include "kit/pages.h"

#include <midden/platform.h>
#include <string.h>
#include <sys/mman.h>

#define POISON_BYTE 0xde

bool reservation_create(Reservation *reservation, const HeapConfig *config, const char **error) {
    Range narrow = config->prefer_narrow ? address_space_reserve(config->max_bytes, NARROW_ADDRESS_LIMIT) : (Range){0};
    Range range = narrow.start ? narrow : address_space_reserve(config->max_bytes, ANY_ADDRESS);
    if (!range.start) {
        *error = "Could not reserve enough space for object heap";
        return false;
    }
    madvise(range.start, range_bytes(range), MADV_HUGEPAGE);
    *reservation = (Reservation){range, range, narrow.start ? ENCODING_NARROW : ENCODING_WIDE, config->verifying};
    return true;
}

void reservation_destroy(Reservation *reservation) { address_space_release(reservation->range); }

void pages_touch(Range range) { madvise(range.start, range_bytes(range), MADV_POPULATE_WRITE); }
void pages_give_back(Range range) { madvise(range.start, range_bytes(range), MADV_DONTNEED); }
void pages_poison(Range range) { memset(range.start, POISON_BYTE, range_bytes(range)); }
