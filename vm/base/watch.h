/* watch.h: every access to memory that C code makes for the heap's sake, as work for the schedule and as input for the
 * cache model.
 *
 * The collectors are compiled a second time, with the calls that ThreadSanitizer has before each load, store and atomic
 * operation, and watch.c answers those. The VM that links them is the "watched" one. So a collector needs no code of
 * its own for either instrument, can lose its turn between any two accesses, and pays nothing in the ordinary VM. */
#pragma once

#include "vm/base/cache_model.h"
#include "vm/base/repeatable.h"
#include "vm/base/schedule.h"

#include <string.h>

/* How many source files that were compiled so have been loaded. */
extern unsigned watched_file_count;

/* NULL, unless caches are simulated. It sees only what lies below FIXED_ADDRESS_LIMIT, since that alone repeats. */
extern __attribute__((visibility("hidden"))) CacheModel *watching_caches;

/* An access that takes no time of its own, because it is a bytecode's. */
ALWAYS_INLINE void watch_for_caches(const void *address, size_t bytes) {
    if (watching_caches && (uintptr_t)address < FIXED_ADDRESS_LIMIT)
        cache_model_access(watching_caches, (uintptr_t)address, bytes, own_tallies);
}

void watch_block(const void *address, size_t bytes);

/* For the VM's own C code, which is compiled only once. The thread may lose its turn, but reaches no safepoint. */
ALWAYS_INLINE void watch_bytes(const void *address, size_t bytes) {
    if (UNLIKELY(schedule_is_on))
        watch_block(address, bytes);
}

/* What watched code calls in place of the C library's functions: see WATCHED_CFLAGS. */
__attribute__((visibility("default"))) void *watched_memmove(void *to, const void *from, size_t bytes);
__attribute__((visibility("default"))) void *watched_memset(void *to, int byte, size_t bytes);

/* The VM's own code, for memory in the heap, chooses as it runs. */
ALWAYS_INLINE void heap_memmove(void *to, const void *from, size_t bytes) {
    if (UNLIKELY(schedule_is_on))
        watched_memmove(to, from, bytes);
    else
        memmove(to, from, bytes);
}

ALWAYS_INLINE void heap_memset(void *to, int byte, size_t bytes) {
    if (UNLIKELY(schedule_is_on))
        watched_memset(to, byte, bytes);
    else
        memset(to, byte, bytes);
}

/* An instrument's own calls of the collector take no time and miss no cache. */
extern _Thread_local unsigned unwatched_depth __attribute__((visibility("hidden"), tls_model("initial-exec")));

static inline void watch_again(const unsigned *depth) { unwatched_depth = *depth; }

/* For the rest of the enclosing block. */
#define UNWATCHED __attribute__((cleanup(watch_again), unused)) const unsigned outer_depth = unwatched_depth++
