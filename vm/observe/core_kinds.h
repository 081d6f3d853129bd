/* core_kinds.h: the kinds of core in a hybrid processor, such as Intel's performance and efficiency cores. Each kind
 * has a performance monitoring unit (PMU) of its own, and an event that is opened on one sees nothing of the others. */
#pragma once

#include <midden/base.h>

#define MOST_CORE_KINDS 4

typedef struct CoreKind {
    uint32_t pmu_type; /* the kernel's number for its PMU */
    bool is_allowed;   /* this process may run on one of its cores */
} CoreKind;

typedef struct CoreKinds {
    size_t count; /* 0 if all cores are alike */
    CoreKind items[MOST_CORE_KINDS];
} CoreKinds;

CoreKinds core_kinds_find(void);
