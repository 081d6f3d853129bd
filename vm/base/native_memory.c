/* native_memory.c: the allocator and address space of <midden/platform.h>.
 * jemalloc cannot be a dependency of a library that is opened at run time, so the `midden` executable links it and
 * this file refers to it weakly. Under a stock launcher or a sanitizer, the process's own malloc serves. */
#include "vm/base/footprint.h"
#include "vm/base/repeatable.h"

#include <jemalloc/jemalloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#pragma weak mallctl
#pragma weak mallocx
#pragma weak rallocx

/* Leaves the lowest addresses to a null pointer's offsets and to an executable that is not position-independent. */
#define LOWEST_RESERVATION (256 * MIB)
#define RESERVATION_STEP (256 * MIB)
#define LOWEST_FIXED_ADDRESS ((uintptr_t)1 << 40)

static unsigned arenas[MEMORY_PURPOSE_COUNT];

__attribute__((constructor)) static void create_arenas(void) {
    for (MemoryPurpose purpose = 0; mallctl && purpose < MEMORY_PURPOSE_COUNT; purpose++) {
        size_t size = sizeof arenas[purpose];
        if (mallctl("arenas.create", &arenas[purpose], &size, NULL, 0) != 0)
            fatal("jemalloc cannot create an arena");
    }
}

static void *require_memory(void *memory, size_t bytes) {
    if (!memory)
        fatal("out of native memory, asking for %zu bytes", bytes);
    return memory;
}

/* jemalloc zeroes large blocks by giving their pages back, which interrupts every processor. That pays only for a
 * table so large that much of it may never be touched. */
#define LEAST_LAZILY_ZEROED_BYTES (256 * KIB)

void *native_allocate(MemoryPurpose purpose, size_t bytes) {
    if (bytes < LEAST_LAZILY_ZEROED_BYTES)
        return memset(native_resize(purpose, NULL, bytes), 0, bytes);
    return require_memory(mallocx ? mallocx(bytes, MALLOCX_ARENA(arenas[purpose]) | MALLOCX_ZERO) : calloc(1, bytes),
                          bytes);
}

void *native_resize(MemoryPurpose purpose, void *memory, size_t bytes) {
    bytes = size_max(bytes, 1);
    if (!mallocx)
        return require_memory(realloc(memory, bytes), bytes);
    int flags = MALLOCX_ARENA(arenas[purpose]);
    return require_memory(memory ? rallocx(memory, bytes, flags) : mallocx(bytes, flags), bytes);
}

void native_free(void *memory) { free(memory); }

static bool add_allocated(size_t *total, unsigned arena, const char *size_class) {
    char name[64];
    size_t bytes = 0, size = sizeof bytes;
    snprintf(name, sizeof name, "stats.arenas.%u.%s.allocated", arena, size_class);
    bool is_known = mallctl(name, &bytes, &size, NULL, 0) == 0;
    *total += bytes;
    return is_known;
}

bool native_memory_measure(size_t bytes[MEMORY_PURPOSE_COUNT]) {
    uint64_t epoch = 1; /* writing it refreshes the figures */
    bool is_known = mallctl && mallctl("epoch", NULL, NULL, &epoch, sizeof epoch) == 0;
    for (MemoryPurpose purpose = 0; is_known && purpose < MEMORY_PURPOSE_COUNT; purpose++) {
        bytes[purpose] = 0;
        is_known = add_allocated(&bytes[purpose], arenas[purpose], "small") &&
                   add_allocated(&bytes[purpose], arenas[purpose], "large");
    }
    return is_known;
}

static Range map_near(uintptr_t hint, size_t bytes) {
    char *start = mmap((void *)hint, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? (Range){0} : (Range){start, start + bytes};
}

static Range reserve_anywhere(size_t bytes) {
    Range padded = map_near(0, bytes + HUGE_PAGE_BYTES);
    if (!padded.start)
        return padded;
    char *start = (char *)align_up((uintptr_t)padded.start, HUGE_PAGE_BYTES);
    address_space_release((Range){padded.start, start});
    address_space_release((Range){start + bytes, padded.end});
    return (Range){start, start + bytes};
}

static bool reserve_at(uintptr_t address, size_t bytes, Range *range) {
    *range = map_near(address, bytes);
    if ((uintptr_t)range->start != address)
        address_space_release(*range);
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

Range address_space_reserve(size_t bytes, uintptr_t address_limit) {
    if (bytes > SIZE_MAX / 2)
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

void address_space_release(Range range) {
    if (range.start != range.end)
        munmap(range.start, range_bytes(range));
}
