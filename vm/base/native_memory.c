/* native_memory.c: the allocator of <midden/platform.h>.
 * jemalloc cannot be a dependency of a library that is opened at run time, so the `midden` executable links it and
 * this file refers to it weakly. Under a stock launcher or a sanitizer, the process's own malloc serves. */
#include "vm/base/native_memory.h"

#include "vm/base/footprint.h"
#include "vm/base/memory_limits.h"

#include <dlfcn.h>
#include <jemalloc/jemalloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma weak mallctl
#pragma weak mallocx
#pragma weak rallocx

static bool has_jemalloc;
static unsigned arenas[MEMORY_PURPOSE_COUNT];

/* It may be present but not in charge, behind a sanitizer or another allocator in LD_PRELOAD. */
static bool free_is_jemallocs(void) {
    Dl_info of_jemalloc, of_free;
    return mallocx && dladdr((void *)mallocx, &of_jemalloc) && dladdr((void *)free, &of_free) &&
           of_jemalloc.dli_fbase == of_free.dli_fbase;
}

__attribute__((constructor(101))) static void create_arenas(void) {
    has_jemalloc = free_is_jemallocs();
    for (MemoryPurpose purpose = 0; has_jemalloc && purpose < MEMORY_PURPOSE_COUNT; purpose++) {
        size_t size = sizeof arenas[purpose];
        if (mallctl("arenas.create", &arenas[purpose], &size, NULL, 0) != 0)
            exit_with_error("there is insufficient memory for jemalloc to create an arena");
    }
}

/* After a refusal, and before the next attempt. */
static void make_room(size_t bytes) {
    if (!cushion_spend())
        exit_for_lack_of_memory("allocate", bytes);
}

/* jemalloc zeroes large blocks by giving their pages back, which interrupts every processor. That pays only for a
 * table so large that much of it may never be touched. */
#define LEAST_LAZILY_ZEROED_BYTES (256 * KIB)

void *native_allocate(MemoryPurpose purpose, size_t bytes) {
    if (bytes < LEAST_LAZILY_ZEROED_BYTES)
        return memset(native_resize(purpose, NULL, bytes), 0, bytes);
    void *memory;
    while (!(memory = has_jemalloc ? mallocx(bytes, MALLOCX_ARENA(arenas[purpose]) | MALLOCX_ZERO) : calloc(1, bytes)))
        make_room(bytes);
    return memory;
}

static void *try_resize(MemoryPurpose purpose, void *memory, size_t bytes) {
    if (!has_jemalloc)
        return realloc(memory, bytes);
    int flags = MALLOCX_ARENA(arenas[purpose]);
    return memory ? rallocx(memory, bytes, flags) : mallocx(bytes, flags);
}

void *native_resize(MemoryPurpose purpose, void *memory, size_t bytes) {
    void *resized;
    while (!(resized = try_resize(purpose, memory, size_max(bytes, 1))))
        make_room(bytes);
    return resized;
}

void *native_allocate_aligned(MemoryPurpose purpose, size_t bytes) {
    void *memory;
    while (!(memory = mallocx ? mallocx(bytes, MALLOCX_ARENA(arenas[purpose]) | MALLOCX_ALIGN(bytes))
                              : aligned_alloc(bytes, bytes)))
        make_room(bytes);
    return memory;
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
    bool is_known = has_jemalloc && mallctl("epoch", NULL, NULL, &epoch, sizeof epoch) == 0;
    for (MemoryPurpose purpose = 0; is_known && purpose < MEMORY_PURPOSE_COUNT; purpose++) {
        bytes[purpose] = 0;
        is_known = add_allocated(&bytes[purpose], arenas[purpose], "small") &&
                   add_allocated(&bytes[purpose], arenas[purpose], "large");
    }
    return is_known;
}
