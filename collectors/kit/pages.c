/* pages.c: see pages.h. Huge pages are only advice: where the kernel refuses, pauses are longer. */
#include "kit/pages.h"

#include <string.h>
#include <sys/mman.h>

/* What the VM's other mappings may take of the addresses that narrow references reach. */
#define NARROW_ADDRESSES_TAKEN (6 * GIB)

/* So many can be had on any system that sets no limit. */
#define PLENTIFUL_ADDRESSES (256 * GIB)

size_t reservation_bytes_with_spare(const HeapConfig *config, size_t wanted) {
    if (config->prefer_narrow && config->max_bytes < NARROW_ADDRESS_LIMIT)
        wanted = size_min(wanted, NARROW_ADDRESS_LIMIT - NARROW_ADDRESSES_TAKEN);
    wanted = size_min(wanted, address_space_room() / 3 * 2); /* the rest is for side tables, threads and malloc */
    return size_max(config->max_bytes, wanted);
}

size_t reservation_bytes_between(const HeapConfig *config, size_t least, size_t most) {
    size_t plentiful = size_min(address_space_room() / 4, PLENTIFUL_ADDRESSES);
    return reservation_bytes_with_spare(config, size_clamp(plentiful, least, most));
}

bool reservation_create_uncommitted(Reservation *reservation, const HeapConfig *config, const char **error) {
    size_t bytes = config->max_bytes;
    Range narrow = config->prefer_narrow ? address_space_reserve_uncommitted(bytes, NARROW_ADDRESS_LIMIT) : (Range){0};
    Range range = narrow.start ? narrow : address_space_reserve_uncommitted(bytes, ANY_ADDRESS);
    if (!range.start) {
        *error = bytes > address_space_room()
                     ? "Could not reserve enough space for object heap: -Xmx is more than `ulimit -v` leaves"
                     : "Could not reserve enough space for object heap";
        return false;
    }
    pages_prefer_huge(range);
    *reservation = (Reservation){range, range, narrow.start ? ENCODING_NARROW : ENCODING_WIDE, config->verifying,
                                 config->pretouching};
    return true;
}

bool reservation_create(Reservation *reservation, const HeapConfig *config, const char **error) {
    if (!reservation_create_uncommitted(reservation, config, error))
        return false;
    address_space_commit(reservation->range);
    return true;
}

void reservation_destroy(Reservation *reservation) { address_space_release(reservation->range); }

void reservation_pretouch_start(Reservation *reservation, size_t bytes) {
    if (reservation->pretouches)
        pages_touch((Range){reservation->range.start, reservation->range.start + align_down(bytes, SPACE_ALIGNMENT)});
    reservation->pretouches = false;
}

Range reservation_claim(Reservation *reservation, size_t bytes) {
    bytes = align_down(bytes, SPACE_ALIGNMENT);
    if (bytes > range_bytes(reservation->unclaimed))
        fatal("a space of %zu bytes does not fit in the heap's reservation", bytes);
    reservation->unclaimed.start += bytes;
    return (Range){reservation->unclaimed.start - bytes, reservation->unclaimed.start};
}

void pages_prefer_huge(Range range) { madvise(range.start, range_bytes(range), MADV_HUGEPAGE); }
void pages_touch(Range range) { address_space_touch(range); }
void pages_poison(Range range) { memset(range.start, (uint8_t)POISON, range_bytes(range)); }

void pages_give_back(Range range) {
    size_t page_bytes = system_page_bytes();
    uintptr_t start = align_up((uintptr_t)range.start, page_bytes), end = align_down((uintptr_t)range.end, page_bytes);
    if (start < end)
        madvise((void *)start, end - start, MADV_DONTNEED);
}
