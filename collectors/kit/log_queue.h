/* log_queue.h: how a barrier tells a collector's threads what it has seen. Each thread fills a Log of its own, and adds
 * it to a shared queue when it is full or a pause begins. Zeroed memory is an empty one of either. */
#pragma once

#include <midden/platform.h>

#define LOG_CAPACITY 254

typedef struct Log {
    struct Log *next;
    size_t count;
    void *entries[LOG_CAPACITY];
} Log;

/* True if the log is now full, and must be emptied before the next entry. */
ALWAYS_INLINE bool log_append(Log *log, void *entry) {
    log->entries[log->count++] = entry;
    return log->count == LOG_CAPACITY;
}

typedef struct LogQueue {
    Log *_Atomic newest;
    _Atomic size_t entry_count;
    Mutex taking; /* with one taker at a time, a log cannot leave and come back under another's feet */
} LogQueue;

/* Lock-free. Moves the log's entries, if it has any, to the queue. */
void log_queue_add(LogQueue *queue, Log *log);

/* Any thread may take a log, and must give it to native_free. NULL if there is none. */
Log *log_queue_take(LogQueue *queue);

/* With no other thread at the queue: drops the entries that `keeps` rejects, or all of them. */
void log_queue_filter(LogQueue *queue, bool (*keeps)(void *context, void *entry), void *context);
void log_queue_clear(LogQueue *queue);
