/* code_cache.c: see code_cache.h. A table gives the owner of each granule. */
#include "vm/code/code_cache.h"

#include "vm/base/block_space.h"

#include <sys/mman.h>

#define GRANULE_BYTES (2 * CACHE_LINE_BYTES)

static BlockSpace space;
static Compiled **owners;
static _Atomic size_t used_bytes;

static Mutex lock; /* guards the next */
static char *executable_end;

bool code_cache_reserve(size_t bytes) {
    Range all = address_space_reserve_uncommitted(bytes, ANY_ADDRESS);
    if (!all.start)
        return false;
    owners = (Compiled **)address_space_reserve_table(all, GRANULE_BYTES, sizeof(Compiled *)).start;
    executable_end = all.start;
    /* A block's tags end the granule before its contents. */
    block_space_start(&space, (Range){all.start + GRANULE_BYTES - BLOCK_TAG_BYTES, all.start + bytes});
    return true;
}

static Compiled **owner_of(uintptr_t address) {
    return &owners[(address - align_down((uintptr_t)space.all.start, GRANULE_BYTES)) / GRANULE_BYTES];
}

static size_t block_bytes_for(size_t bytes) { return align_up(bytes + BLOCK_TAG_BYTES, GRANULE_BYTES); }

static bool make_executable(char *end) {
    end = (char *)align_up((uintptr_t)end, HUGE_PAGE_BYTES);
    mutex_lock(&lock);
    bool is_done = end <= executable_end ||
                   mprotect(executable_end, end - executable_end, PROT_READ | PROT_WRITE | PROT_EXEC) == 0;
    if (is_done)
        executable_end = address_max(executable_end, end);
    mutex_unlock(&lock);
    return is_done;
}

uint8_t *code_cache_allocate(size_t bytes, Compiled *owner) {
    char *start = block_space_allocate(&space, block_bytes_for(bytes) - BLOCK_TAG_BYTES);
    if (!start)
        return NULL;
    used_bytes += block_bytes_for(bytes);
    if (!make_executable(start + bytes)) {
        code_cache_free((uint8_t *)start, bytes);
        return NULL;
    }
    for (size_t offset = 0; offset < bytes; offset += GRANULE_BYTES)
        *owner_of((uintptr_t)start + offset) = owner;
    return (uint8_t *)start;
}

void code_cache_free(uint8_t *start, size_t bytes) {
    used_bytes -= block_bytes_for(bytes);
    block_space_free(&space, start);
}

Compiled *code_cache_find(uintptr_t return_address) {
    return range_contains(space.all, (char *)return_address) ? *owner_of(return_address - 1) : NULL;
}

size_t code_cache_used_bytes(void) { return used_bytes; }
Range code_cache_range(void) { return space.all; }
