/* log_queue.c: see log_queue.h. */
#include "kit/log_queue.h"

#include <string.h>

/* A bounded queue's logs take this share of the heap's size, or the least. */
#define LISTED_SHARE 64
#define LEAST_LISTED_BYTES MIB

void log_queue_bound(LogQueue *queue, Range heap, size_t max_heap_bytes) {
    queue->most_listed_entries = size_max(max_heap_bytes / LISTED_SHARE, LEAST_LISTED_BYTES) / sizeof(void *);
    queue->spilled.heap = heap;
}

static void spill(LogQueue *queue, Log *log) {
    mutex_lock(&queue->lock);
    size_t count_before = queue->spilled.count;
    address_set_add(&queue->spilled, log->entries, log->count);
    queue->entry_count += queue->spilled.count - count_before;
    mutex_unlock(&queue->lock);
    log->count = 0;
}

/* Requires the lock. */
static Log *take_spilled(LogQueue *queue) {
    if (queue->spilled.count == 0)
        return NULL;
    Log *log = native_resize(MEMORY_COLLECTOR, NULL, sizeof *log);
    log->count = address_set_take(&queue->spilled, log->entries, LOG_CAPACITY);
    return log;
}

void log_queue_add(LogQueue *queue, Log *log) {
    if (log->count == 0)
        return;
    if (queue->most_listed_entries && queue->entry_count >= queue->most_listed_entries) {
        spill(queue, log);
        return;
    }
    Log *copy = native_resize(MEMORY_COLLECTOR, NULL, sizeof *copy);
    memcpy(copy, log, offsetof(Log, entries) + log->count * sizeof(void *));
    queue->entry_count += log->count;
    log->count = 0;
    copy->next = queue->newest;
    while (!atomic_compare_exchange_weak(&queue->newest, &copy->next, copy))
        continue;
}

void log_queue_relieve(LogQueue *queue, WorkStack *stack, WorkPart part) {
    Log log;
    for (log.count = 0; work_stack_depth(stack) >= MOST_GATHERED_WORK + LOG_CAPACITY; log_queue_add(queue, &log))
        for (bool is_full = false; !is_full;) {
            Work work = work_stack_pop(stack);
            is_full = log_append(&log, part == WORK_OBJECTS ? (void *)work.object : work.address);
        }
}

Log *log_queue_take(LogQueue *queue) {
    if (!queue->newest && queue->entry_count == 0)
        return NULL;
    mutex_lock(&queue->lock);
    Log *log = queue->newest;
    while (log && !atomic_compare_exchange_weak(&queue->newest, &log, log->next))
        continue;
    log = log ? log : take_spilled(queue);
    mutex_unlock(&queue->lock);
    if (log)
        queue->entry_count -= log->count;
    return log;
}

void log_queue_filter(LogQueue *queue, bool (*keeps)(void *context, void *entry), void *context) {
    for (Log *log = queue->newest; log; log = log->next) {
        size_t kept = 0;
        for (size_t i = 0; i < log->count; i++)
            if (keeps(context, log->entries[i]))
                log->entries[kept++] = log->entries[i];
        queue->entry_count -= log->count - kept;
        log->count = kept;
    }
}

void log_queue_clear(LogQueue *queue) {
    for (Log *log; (log = log_queue_take(queue)) != NULL;)
        native_free(log);
}
