/* memory.h: the beans of the memory pools and of their managers, which are made when Java first asks for them.
 * A pool is known by its index in PoolUsages, and a collector by its kind of collection. */
#pragma once

#include "vm/jdk/management/history.h"
#include "vm/jdk/management/management.h"

size_t pool_of_bean(jobject bean);
CollectionKind kind_of_bean(jobject bean);

/* Requires that it has been made. */
Handle collector_bean(CollectionKind kind);

/* These give NULL if an exception is pending, whether from before or not. A MemoryUsage, and one for each pool. */
Object *pool_usage_new(Thread *thread, size_t pool, HeapUsage usage);
Object *pool_usages_new(Thread *thread, const PoolUsages *pools);

/* The values that a GcInfo has beyond the standard ones. All are longs. */
#define COLLECTION_ATTRIBUTE_COUNT 2
jlong collection_attribute(const Collection *collection, size_t index);
