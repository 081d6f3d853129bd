/* cache_model.c: see cache_model.h. */
#include "vm/base/cache_model.h"

#include <midden/platform.h>

#define MOST_WAYS 4096
#define MOST_LINES (64 * MIB)

const char *cache_create(Cache *cache, CacheGeometry geometry) {
    size_t line_bytes = geometry.line_bytes;
    if (line_bytes < sizeof(uint64_t) || line_bytes & (line_bytes - 1))
        return "the size of a line or page must be a power of two, and at least 8";
    if (geometry.ways < 1 || geometry.ways > MOST_WAYS)
        return "the number of ways must be from 1 to 4096";
    size_t lines = geometry.bytes / line_bytes;
    if (!lines || geometry.bytes % line_bytes || lines % geometry.ways)
        return "it must hold a whole number of sets";
    if (lines > MOST_LINES)
        return "it may have at most 64m lines";
    *cache = (Cache){geometry, (unsigned)__builtin_ctzll(line_bytes), lines / geometry.ways,
                     native_allocate(MEMORY_RUNTIME, lines * sizeof *cache->lines)};
    return NULL;
}

void cache_model_destroy(CacheModel *model) {
    for (unsigned level = 0; level < model->level_count; level++)
        native_free(model->levels[level].lines);
    native_free(model->tlb.lines);
}

/* Moves the line to the front of its set, pushing the others back as far as where it was, or the last one out. */
ALWAYS_INLINE bool hits(Cache *cache, uintptr_t address) {
    uintptr_t number = address >> cache->line_shift, wanted = number + 1;
    if (wanted == cache->last_hit)
        return true;
    cache->last_hit = wanted;
    size_t set = cache->sets & (cache->sets - 1) ? number % cache->sets : number & (cache->sets - 1);
    uintptr_t *way = &cache->lines[set * cache->geometry.ways], *end = way + cache->geometry.ways, carried = wanted;
    do {
        uintptr_t found = *way;
        *way = carried;
        carried = found;
    } while (carried != wanted && ++way < end);
    return carried == wanted;
}

void cache_model_access(CacheModel *model, uintptr_t address, size_t bytes, Tallies *tallies) {
    size_t step = model->levels[0].geometry.line_bytes;
    for (uintptr_t end = address + bytes; address < end; address = align_down(address, step) + step) {
        tallies->counts[TALLY_CACHE_ACCESSES]++;
        tallies->counts[TALLY_TLB_MISSES] += !hits(&model->tlb, address);
        for (unsigned level = 0; level < model->level_count && !hits(&model->levels[level], address); level++)
            tallies->counts[TALLY_CACHE_MISSES + level]++;
    }
}
