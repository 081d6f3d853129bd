/* clock.h: the system's clocks, in nanoseconds. One that cannot be read gives -1. */
#pragma once

#include "lab/base/units.h"

#include <time.h>

#define NANOSECONDS_PER_SECOND INT64_C(1000000000)

static inline Nanoseconds read_clock(clockid_t clock) {
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec : -1;
}

/* Of all its threads, ended ones too, but not of its children. It can be read until the process has been waited for. */
static inline Nanoseconds process_cpu_time(GPid process) {
    clockid_t clock;
    return clock_getcpuclockid(process, &clock) == 0 ? read_clock(clock) : -1;
}
