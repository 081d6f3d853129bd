/* log_queue.c: see log_queue.h. */
#include "kit/log_queue.h"

#include <string.h>

void log_queue_add(LogQueue *queue, Log *log) {
    if (log->count == 0)
        return;
    Log *copy = native_resize(MEMORY_COLLECTOR, NULL, sizeof *copy);
    memcpy(copy, log, offsetof(Log, entries) + log->count * sizeof(void *));
    queue->entry_count += log->count;
    log->count = 0;
    copy->next = queue->newest;
    while (!atomic_compare_exchange_weak(&queue->newest, &copy->next, copy))
        continue;
}

Log *log_queue_take(LogQueue *queue) {
    if (!queue->newest)
        return NULL;
    mutex_lock(&queue->taking);
    Log *log = queue->newest;
    while (log && !atomic_compare_exchange_weak(&queue->newest, &log, log->next))
        continue;
    mutex_unlock(&queue->taking);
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
