/* added_barrier.c: see added_barrier.h. A barrier's table and logs last as long as the process.
 * The logging barriers fill a log for each thread, and start it again where a collector would hand it over. */
#include "kit/added_barrier.h"

#include "kit/logging_barriers.h"
#include "kit/side_table.h"

#include <string.h>

#define REGION_SHIFT 20

Option option_add_barrier = {"AddBarrier", "a barrier to run for its cost alone: card, region or snapshot",
                             .kind = OPTION_TEXT};

static Log *thread_log(void) {
    static Log *_Atomic all_logs;
    static _Thread_local Log *log;
    if (UNLIKELY(!log)) {
        log = native_allocate(MEMORY_COLLECTOR, sizeof *log);
        log->next = atomic_exchange(&all_logs, log);
    }
    return log;
}

static void keep(Object *object) {
    Log *log = thread_log();
    if (log_append(log, object))
        log->count = 0;
}

static void remember(Card *card) {
    Log *log = thread_log();
    if (!logged_card_dirty(card, log))
        return;
    while (log->count > 0)
        logged_card_clean(log->entries[--log->count]);
}

/* It runs as if marking never ended. */
static const char *add_snapshot(Barriers *barriers) {
    static const Snapshot snapshot = {.is_active = true};
    if (barriers->pre_store != PRE_STORE_NONE && barriers->pre_store != PRE_STORE_SNAPSHOT)
        return "AddBarrier cannot be combined with this collector's own pre-store barrier";
    if (barriers->pre_store == PRE_STORE_NONE)
        snapshot_install(&snapshot, barriers, keep);
    return NULL;
}

/* The region barrier runs as if no region were young. */
static const char *add_post_store(Collector *collector, PostStoreBarrier kind) {
    Barriers *barriers = &collector->barriers;
    if (barriers->post_store == kind)
        return NULL;
    if (barriers->post_store != POST_STORE_NONE)
        return "AddBarrier cannot be combined with this collector's own post-store barrier";
    if (!collector->heap.start)
        return "AddBarrier needs a collector that says where its heap is";
    barriers->post_store = kind;
    barriers->card_base = side_table_create(collector->heap, sizeof(Card)).base;
    if (kind == POST_STORE_REGION)
        region_barrier_install(barriers, barriers->card_base, REGION_SHIFT, remember);
    return NULL;
}

const char *added_barrier_install(Collector *collector) {
    if (!option_add_barrier.given)
        return NULL;
    if (strcmp(option_add_barrier.text, "card") == 0)
        return add_post_store(collector, POST_STORE_CARD);
    if (strcmp(option_add_barrier.text, "region") == 0)
        return add_post_store(collector, POST_STORE_REGION);
    if (strcmp(option_add_barrier.text, "snapshot") == 0)
        return add_snapshot(&collector->barriers);
    return "Unknown AddBarrier: the choices are card, region and snapshot";
}
