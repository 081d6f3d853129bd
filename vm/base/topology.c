/* topology.c: see topology.h. */
#include "vm/base/topology.h"

hwloc_topology_t topology_load(TopologyDetail detail) {
    hwloc_topology_t topology;
    hwloc_cpuset_t allowed = hwloc_bitmap_alloc();
    if (!allowed || hwloc_topology_init(&topology) != 0)
        exit_with_error("hwloc cannot start");
    if (detail == TOPOLOGY_OF_CORES) {
        hwloc_topology_set_all_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
        hwloc_topology_set_type_filter(topology, HWLOC_OBJ_CORE, HWLOC_TYPE_FILTER_KEEP_ALL);
    }
    /* That component visits each processor in turn. */
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    if (hwloc_topology_load(topology) != 0)
        exit_with_error("hwloc cannot find the processors");
    if (hwloc_topology_is_thissystem(topology) && hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_PROCESS) == 0)
        hwloc_topology_restrict(topology, allowed, 0);
    hwloc_bitmap_free(allowed);
    return topology;
}

Topology processor_topology(void) {
    static Mutex lock;
    static Topology known;
    mutex_lock(&lock);
    if (!known.processors) {
        hwloc_topology_t topology = topology_load(TOPOLOGY_OF_CORES);
        known = (Topology){topology_count(topology, HWLOC_OBJ_PU), topology_count(topology, HWLOC_OBJ_CORE)};
        known.cores = known.cores ? known.cores : known.processors;
        hwloc_topology_destroy(topology);
    }
    Topology topology = known;
    mutex_unlock(&lock);
    return topology;
}
