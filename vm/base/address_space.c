/* address_space.c: the reservations of <midden/platform.h>, and their fixed order under repeatable.h. For any thread.
 */
#include "vm/base/commitment.h"
#include "vm/base/memory_limits.h"
#include "vm/base/repeatable.h"

#include <midden/platform.h>
#include <sys/mman.h>
#include <unistd.h>

/* Leaves the lowest addresses to a null pointer's offsets and to an executable that is not position-independent. */
#define LOWEST_RESERVATION (256 * MIB)
#define RESERVATION_STEP (256 * MIB)
#define LOWEST_FIXED_ADDRESS ((uintptr_t)1 << 40)

size_t system_page_bytes(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static void unmap(Range range) {
    if (range.start != range.end)
        munmap(range.start, range_bytes(range));
}

/* The kernel charges nothing for pages that cannot be written. */
static Range map_near(uintptr_t hint, size_t bytes) {
    char *start = mmap((void *)hint, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? (Range){0} : (Range){start, start + bytes};
}

static Range reserve_anywhere(size_t bytes) {
    Range padded = map_near(0, bytes + HUGE_PAGE_BYTES);
    if (!padded.start)
        return padded;
    char *start = (char *)align_up((uintptr_t)padded.start, HUGE_PAGE_BYTES);
    unmap((Range){padded.start, start});
    unmap((Range){start + bytes, padded.end});
    return (Range){start, start + bytes};
}

static bool reserve_at(uintptr_t address, size_t bytes, Range *range) {
    *range = map_near(address, bytes);
    if ((uintptr_t)range->start != address)
        unmap(*range);
    return (uintptr_t)range->start == address;
}

static _Atomic uintptr_t next_fixed_address; /* 0 unless addresses are fixed */

void address_space_fix(void) { next_fixed_address = LOWEST_FIXED_ADDRESS; }

/* It goes round at most once, since by then what lay at the start has mostly been released. */
static Range reserve_next(size_t bytes) {
    Range range;
    for (size_t searched = 0; searched + bytes < FIXED_ADDRESS_LIMIT - LOWEST_FIXED_ADDRESS; searched += bytes) {
        if (next_fixed_address + bytes > FIXED_ADDRESS_LIMIT)
            address_space_fix();
        if (reserve_at(atomic_fetch_add(&next_fixed_address, bytes), bytes, &range))
            return range;
        if (!range.start)
            break;
    }
    return (Range){0};
}

static Range reserve(size_t bytes, uintptr_t address_limit) {
    if (bytes > SIZE_MAX / 2 || !cushion_refill())
        return (Range){0};
    bytes = align_up(bytes, HUGE_PAGE_BYTES);
    if (address_limit == ANY_ADDRESS)
        return next_fixed_address ? reserve_next(bytes) : reserve_anywhere(bytes);
    Range range;
    for (uintptr_t hint = LOWEST_RESERVATION; hint + bytes <= address_limit; hint += RESERVATION_STEP)
        if (reserve_at(hint, bytes, &range))
            return range;
    return (Range){0};
}

Range address_space_reserve_uncommitted(size_t bytes, uintptr_t address_limit) {
    Range range = reserve(bytes, address_limit);
    if (range_bytes(range) > 0)
        commitment_track(range);
    return range;
}

Range address_space_reserve(size_t bytes, uintptr_t address_limit) {
    Range range = reserve(bytes, address_limit);
    if (mprotect(range.start, range_bytes(range), PROT_READ | PROT_WRITE) == 0)
        return range;
    unmap(range);
    return (Range){0};
}

Range address_space_reserve_table(Range covered, size_t block_bytes, size_t entry_bytes) {
    size_t bytes = (range_bytes(covered) / block_bytes + 1) * entry_bytes;
    Range table = address_space_reserve_uncommitted(bytes, ANY_ADDRESS);
    if (!table.start)
        exit_for_lack_of_memory("reserve", bytes);
    if (!commitment_follow((Follower){table, covered, block_bytes, entry_bytes}))
        exit_for_lack_of_memory("commit", bytes);
    return table;
}

void address_space_release(Range range) {
    commitment_forget(range);
    unmap(range);
}
