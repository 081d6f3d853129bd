/* footprint.h: how much memory the process has. Each function is false if it cannot tell. */
#pragma once

#include <midden/platform.h>

typedef struct Residence {
    size_t bytes, peak_bytes;
} Residence;

bool residence_measure(Residence *residence);

/* What is allocated in each of jemalloc's arenas. */
bool native_memory_measure(size_t bytes[MEMORY_PURPOSE_COUNT]);
