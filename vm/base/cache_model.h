/* cache_model.h: set-associative caches and a TLB, for one thread at a time.
 * As in cachegrind, each evicts its least recently used line, a store fills a line as a load does, and a level sees
 * only the misses of the one before. Nothing is prefetched. Sets are chosen by virtual address. */
#pragma once

#include "vm/base/tallies.h"

/* A TLB's lines are pages, and its size is the memory that it can map. */
typedef struct CacheGeometry {
    size_t bytes, ways, line_bytes;
} CacheGeometry;

typedef struct Cache {
    CacheGeometry geometry;
    unsigned line_shift;
    size_t sets;
    uintptr_t *lines;   /* by set, the most recently used first. Each is a line's number plus 1, or 0 */
    uintptr_t last_hit; /* likewise */
} Cache;

typedef struct CacheModel {
    unsigned level_count;
    Cache levels[MOST_CACHE_LEVELS], tlb;
} CacheModel;

/* Returns NULL, or what is wrong with the geometry. */
const char *cache_create(Cache *cache, CacheGeometry geometry);
void cache_model_destroy(CacheModel *model);

/* Counts an access to each line of the first level that the bytes lie in. */
void cache_model_access(CacheModel *model, uintptr_t address, size_t bytes, Tallies *tallies);
