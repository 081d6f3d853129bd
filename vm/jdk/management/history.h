/* history.h: what the beans remember of the event stream. Thread-safe. Nothing here needs Java, or a safepoint. */
#pragma once

#include "vm/observe/events.h"

/* The heap's pools come first, and Metaspace is the last. */
#define MOST_BEAN_POOLS (MOST_HEAP_POOLS + 1)

typedef struct PoolUsages {
    size_t count;
    HeapPool items[MOST_BEAN_POOLS];
} PoolUsages;

PoolUsages pool_usages_now(void);

bool kind_collects_pool(CollectionKind kind, const PoolUsages *pools, size_t pool);

typedef struct Collection {
    CollectionKind kind;
    uint64_t number; /* among those of its kind, from 1 */
    const char *action, *cause;
    bool has_usage; /* otherwise every size in `before` and `after` is 0 */
    uint64_t start_ns, end_ns;
    PoolUsages before, after;
    CollectionWork work;
} Collection;

typedef struct History {
    uint64_t start_calendar_ns; /* when uptime was 0 */
    uint64_t pause_count, stopping_ns, paused_ns;
    struct KindHistory {
        uint64_t total_ns;
        Collection last; /* its number is 0 if there has been none */
    } kinds[COLLECTION_KIND_COUNT];
    struct PoolHistory {
        size_t initial_bytes;
        HeapUsage peak, after_collection;
    } pools[MOST_BEAN_POOLS];
} History;

/* A copy, whose peaks take in the present. */
History history_now(void);
void history_reset_peak(size_t pool);

/* From now on, each collection is passed to `observer` once it is in the history. That holds threads_lock. */
void history_observe(void (*observer)(const Collection *collection));
