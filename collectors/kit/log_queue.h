/* log_queue.h: how a barrier tells a collector's threads what it has seen. Each thread fills a Log of its own, and adds
 * it to a shared queue when it is full or a pause begins. Zeroed memory is an empty one of either. */
#pragma once

#include "kit/address_set.h"
#include "kit/work_list.h"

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
    size_t most_listed_entries; /* 0 for no limit */
    Mutex lock;                 /* with one taker at a time, a log cannot leave and come back under another's feet */
    AddressSet spilled;         /* guarded by the lock */
} LogQueue;

/* For a queue whose entries are addresses in the heap, and whose takers need no order and no duplicates. A barrier can
 * log without end while nothing is allocated, so once the queue is long, further entries go to a set. */
void log_queue_bound(LogQueue *queue, Range heap, size_t max_heap_bytes);

/* Moves the log's entries, if it has any, to the queue. It is lock-free until the queue spills. */
void log_queue_add(LogQueue *queue, Log *log);

/* For a stack that gathers work which cannot be done yet, and so might come to hold four times the heap. If it is deep,
 * this moves one part of each of its newest items to a bounded queue. */
typedef enum WorkPart { WORK_OBJECTS, WORK_ADDRESSES } WorkPart;
#define MOST_GATHERED_WORK ((size_t)1 << 16)
void log_queue_relieve(LogQueue *queue, WorkStack *stack, WorkPart part);

/* Any thread may take a log, and must give it to native_free. NULL if there is none. */
Log *log_queue_take(LogQueue *queue);

/* With no other thread at the queue: drops the entries that `keeps` rejects, or all of them. The first is
 * not for a bounded queue. */
void log_queue_filter(LogQueue *queue, bool (*keeps)(void *context, void *entry), void *context);
void log_queue_clear(LogQueue *queue);
