/* placement.h: which processors threads run on, and which NUMA nodes hold the heap. With no option, the kernel decides.
 * Places have the operating system's numbers, as for taskset and numactl. */
#pragma once

#include "vm/base/topology.h"
#include "vm/base/vector.h"

#include <midden/report.h>

extern Option option_pin_workers, option_pin_mutators, option_bind_heap, option_use_numa_interleaving;

/* Those and the rest, ending with NULL. */
extern Option *const placement_options[];

/* In the order in which they are given out. Empty if the kernel decides. */
typedef VECTOR(unsigned) Places;

typedef struct Placement {
    Places workers, mutators, heap_nodes;
} Placement;

extern Placement placement;

/* What the options mean on a topology. Returns NULL, or a message for the user. */
const char *placement_decide(hwloc_topology_t topology, Placement *decided);

#define ANY_PROCESSOR UINT32_MAX

/* Threads take their list's places in turn. Concurrent workers start from its end, away from the first mutators. */
unsigned placement_processor(const Placement *decided, Activity activity, unsigned number);

/* ---- Carrying it out on this machine. The first two return NULL, or a message for the user. ---- */

const char *placement_start(void);
const char *placement_place_heap(Range heap);

/* For each new thread, since it would inherit its parent's place. */
void placement_place_thread(Activity activity, unsigned number);

/* For a pause's own thread, which is worker 0 in between. */
void placement_begin_pause(void);
void placement_end_pause(void);
