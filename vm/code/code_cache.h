/* code_cache.h: the executable memory that machine code lies in. A 32-bit jump reaches all of it. Thread-safe. */
#pragma once

#include "vm/code/compiled.h"

/* Once, before the rest. False if there are no addresses for it. */
bool code_cache_reserve(size_t bytes);

/* Aligned to a cache line. NULL if there is no room. `owner` may be NULL, for code that has no frames. */
uint8_t *code_cache_allocate(size_t bytes, Compiled *owner);
void code_cache_free(uint8_t *start, size_t bytes);

/* The owner of the code that a call at this return address is in; NULL for any address outside the cache. */
Compiled *code_cache_find(uintptr_t return_address);

size_t code_cache_used_bytes(void);
Range code_cache_range(void);
static inline size_t code_cache_capacity_bytes(void) { return range_bytes(code_cache_range()); }
