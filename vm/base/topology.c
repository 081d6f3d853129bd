/* topology.c: the processor topology of <midden/platform.h>, from hwloc. It is loaded when it is first asked for. */
#include <midden/platform.h>

#include <hwloc.h>

/* Leaves out what takes long to discover, and is not wanted. */
static bool load(hwloc_topology_t topology) {
    hwloc_topology_set_all_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
    hwloc_topology_set_type_filter(topology, HWLOC_OBJ_CORE, HWLOC_TYPE_FILTER_KEEP_ALL);
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    return hwloc_topology_load(topology) == 0;
}

static unsigned count_allowed(hwloc_topology_t topology, hwloc_const_cpuset_t allowed, hwloc_obj_type_t type) {
    unsigned count = 0;
    for (hwloc_obj_t part = NULL; (part = hwloc_get_next_obj_by_type(topology, type, part)) != NULL;)
        count += hwloc_bitmap_intersects(part->cpuset, allowed) != 0;
    return count;
}

/* Whatever hwloc cannot tell is 0. */
static Topology discover(void) {
    Topology found = {0};
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return found;
    hwloc_cpuset_t allowed = hwloc_bitmap_alloc();
    if (allowed && load(topology) && hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_PROCESS) == 0)
        found = (Topology){count_allowed(topology, allowed, HWLOC_OBJ_PU),
                           count_allowed(topology, allowed, HWLOC_OBJ_CORE)};
    hwloc_bitmap_free(allowed);
    hwloc_topology_destroy(topology);
    return found;
}

Topology processor_topology(void) {
    static Mutex lock;
    static Topology known;
    mutex_lock(&lock);
    if (!known.processors) {
        known = discover();
        known.processors = (unsigned)size_max(known.processors, 1);
        known.cores = known.cores ? known.cores : known.processors;
    }
    Topology topology = known;
    mutex_unlock(&lock);
    return topology;
}
