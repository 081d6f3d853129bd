/* work_list.h: the containers that one tracing thread keeps its work in. Zeroed memory is an empty one. */
#pragma once

#include <midden/object.h>

/* An object and an address that goes with it: usually a slot that points to the object. */
typedef struct Work {
    Object *object;
    char *address;
} Work;

/* Grows as needed, and keeps its memory from one collection to the next. */
typedef struct WorkStack {
    Work *bottom, *top, *end;
    Work *memory; /* `bottom` rises above it when the oldest items are taken away */
} WorkStack;

/* Makes room for `count` more items. */
void work_stack_reserve(WorkStack *stack, size_t count);
void work_stack_destroy(WorkStack *stack);

/* Moves all of `from` onto `stack`. */
void work_stack_adopt(WorkStack *stack, WorkStack *from);
void work_stack_push_all(WorkStack *stack, const Work items[], size_t count);

ALWAYS_INLINE size_t work_stack_depth(const WorkStack *stack) { return (size_t)(stack->top - stack->bottom); }
ALWAYS_INLINE void work_stack_clear(WorkStack *stack) { stack->top = stack->bottom; }
ALWAYS_INLINE bool work_stack_is_empty(const WorkStack *stack) { return stack->top == stack->bottom; }
ALWAYS_INLINE Work work_stack_pop(WorkStack *stack) { return *--stack->top; }
ALWAYS_INLINE void work_stack_push(WorkStack *stack, Work work) {
    if (UNLIKELY(stack->top == stack->end))
        work_stack_reserve(stack, 1);
    *stack->top++ = work;
}

/* Delays work while its object is fetched, so that many cache misses overlap (Cher, Hosking and Vijaykumar, 2004). */
#define PREFETCH_QUEUE_LENGTH 16

typedef struct PrefetchQueue {
    size_t added, removed;
    Work ring[PREFETCH_QUEUE_LENGTH];
} PrefetchQueue;

ALWAYS_INLINE size_t prefetch_queue_count(const PrefetchQueue *queue) { return queue->added - queue->removed; }
ALWAYS_INLINE Work prefetch_queue_remove(PrefetchQueue *queue) {
    return queue->ring[queue->removed++ % PREFETCH_QUEUE_LENGTH];
}

/* Requires room. */
ALWAYS_INLINE void prefetch_queue_add(PrefetchQueue *queue, Work work) {
    __builtin_prefetch(work.object);
    __builtin_prefetch((char *)work.object + CACHE_LINE_BYTES);
    queue->ring[queue->added++ % PREFETCH_QUEUE_LENGTH] = work;
}
