/* full.h: the last resort. It marks the whole heap and slides it down, in parallel, around the humongous objects. */
#pragma once

#include "kit/compactor.h"
#include "regions.h"

typedef struct FullCollector {
    Regions *regions;
    Marker marker;
    Compactor compactor;
} FullCollector;

FullCollector full_collector_create(Regions *regions, Gang *gang);
void full_collector_destroy(FullCollector *self);

/* Afterwards no region is young or tracked, and no card is dirty. Each worker compacts a part of the heap by itself,
 * unless `is_thorough`: then there is one part, which leaves the longest runs of free regions. */
CollectionWork full_collect(FullCollector *self, Encoding encoding, bool is_thorough);

/* After that, for a humongous object that finds enough free regions but no run of them: marks again, and slides whole
 * regions down, the humongous ones too, so that all the free ones are in one run. Returns the bytes moved. */
size_t full_close_up(FullCollector *self, Encoding encoding);
