/* topology.h: the machine as hwloc sees it, cut down to the processors that this process may run on. */
#pragma once

#include <hwloc.h>
#include <midden/platform.h>

/* Caches and packages take longer to discover than all the rest. */
typedef enum TopologyDetail { TOPOLOGY_OF_CORES, TOPOLOGY_WHOLE } TopologyDetail;

/* The caller gives it to hwloc_topology_destroy. */
hwloc_topology_t topology_load(TopologyDetail detail);

static inline unsigned topology_count(hwloc_topology_t topology, hwloc_obj_type_t type) {
    return (unsigned)hwloc_get_nbobjs_by_type(topology, type);
}
