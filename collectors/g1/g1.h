/* g1.h: Garbage-First (Detlefs, Flood, Heller and Printezis, 2004), in the generational form that HotSpot gave it.
 * Pauses evacuate the young regions, and with them the old ones that a concurrent cycle has found to be emptiest. */
#pragma once

#include "cycle.h"
#include "full.h"

extern Option option_g1_region_size;

typedef struct G1 {
    Collector base;
    Regions regions;
    RegionCursor eden;
    _Atomic size_t promised_bytes; /* the humongous allocation that the last collection was made for */
    Gang *gang;
    Policy policy;
    Refinement refinement;
    Evacuation evacuation;
    Cycle cycle;
    FullCollector full;
} G1;

static inline G1 *g1_of(const Collector *collector) { return CONTAINER_OF(collector, G1, base); }
