/* caches.c: -XX:+SimulateCaches. Gives the model its geometry, and makes counters of its misses. */
#include "vm/base/options.h"
#include "vm/base/topology.h"
#include "vm/base/watch.h"
#include "vm/interpreter/probes.h"
#include "vm/profile/accesses.h"
#include "vm/profile/profile.h"

#define WAYS_IF_UNKNOWN 8

static CacheModel model;

/* The first processor's data caches, as the option would give them. NULL if the system names none. */
static char *describe_own_caches(void) {
    char *text = NULL;
    hwloc_topology_t topology = topology_load(TOPOLOGY_WHOLE);
    for (hwloc_obj_t part = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0); part; part = part->parent) {
        if (!hwloc_obj_type_is_dcache(part->type) || part->attr->cache.depth > MOST_CACHE_LEVELS)
            continue;
        const struct hwloc_cache_attr_s *cache = &part->attr->cache;
        size_t ways = cache->associativity > 0 ? (size_t)cache->associativity : WAYS_IF_UNKNOWN;
        size_t set_bytes = size_max(ways * cache->linesize, 1);
        text_append(&text, "%s%zu:%zu:%u", text ? "," : "", cache->size / set_bytes * set_bytes, ways, cache->linesize);
    }
    hwloc_topology_destroy(topology);
    return text;
}

/* Three numbers with colons between. */
static bool parse_geometry(const char *text, CacheGeometry *geometry) {
    OWNED char *copy = text_copy(text);
    char *rest = copy;
    uint64_t numbers[3];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (!rest || !parse_size(strsep(&rest, ":"), &numbers[i]))
            return false;
    *geometry = (CacheGeometry){numbers[0], numbers[1], numbers[2]};
    return !rest;
}

static const char *add_level(const char *text) {
    CacheGeometry geometry;
    if (model.level_count == MOST_CACHE_LEVELS)
        return "there may be at most three levels";
    if (!parse_geometry(text, &geometry))
        return "give it as SIZE:WAYS:LINE, such as 32k:8:64";
    return cache_create(&model.levels[model.level_count++], geometry);
}

static const char *create_levels(const char *list) {
    OWNED char *copy = text_copy(list);
    for (char *rest = copy, *level; (level = strsep(&rest, ",")) != NULL;) {
        const char *mistake = add_level(level);
        if (mistake)
            return text_format("Cannot simulate the cache '%s' of -XX:SimulatedCaches: %s", level, mistake);
    }
    return NULL;
}

static const char *create_tlb(const char *text) {
    CacheGeometry geometry;
    bool parsed = parse_geometry(text, &geometry) &&
                  !__builtin_mul_overflow(geometry.bytes, geometry.line_bytes, &geometry.bytes);
    const char *mistake = parsed ? cache_create(&model.tlb, geometry) : "give it as ENTRIES:WAYS:PAGE, such as 64:4:4k";
    return mistake ? text_format("Cannot simulate -XX:SimulatedTLB=%s: %s", text, mistake) : NULL;
}

static void add_counter(const char *name, Tally which) {
    counters_add_tallied(name, SOURCE_SIMULATED, which, NO_TALLY);
}

const char *cache_simulation_start(void) {
    if (!options.SimulateCaches.flag)
        return NULL;
    if (!options.SimulatedCaches.text && !(options.SimulatedCaches.text = describe_own_caches()))
        return "This machine does not describe its caches: give -XX:SimulatedCaches";
    const char *mistake = create_levels(options.SimulatedCaches.text);
    if (mistake || (mistake = create_tlb(options.SimulatedTLB.text)))
        return mistake;
    add_counter("simulated_accesses", TALLY_CACHE_ACCESSES);
    for (unsigned level = 0; level < model.level_count; level++)
        add_counter(text_format("simulated_l%u_misses", level + 1), TALLY_CACHE_MISSES + level);
    add_counter("simulated_tlb_misses", TALLY_TLB_MISSES);
    watching_caches = &model;
    probes_watch_accesses();
    accesses_observe();
    return NULL;
}
