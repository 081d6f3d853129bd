/* allocate.h: new objects, all zero. Each function returns NULL with OutOfMemoryError pending if the heap is full. */
#pragma once

#include "vm/heap/heap.h"
#include "vm/thread/usage.h"

/* The fast path, which does not reach a safepoint: NULL if no buffer of the thread's has room. */
ALWAYS_INLINE char *buffer_allocate(Thread *thread, size_t bytes) {
    Range *buffer = &thread->mutator.buffer;
    char *memory = buffer->start;
    if (UNLIKELY(bytes > range_bytes(*buffer))) {
        memory = cell_allocate(&collector->size_classes, thread->mutator.cell_buffers, bytes);
        if (memory)
            thread_count_allocation(thread, bytes);
        return memory;
    }
    if (!memory)
        __builtin_unreachable(); /* no object is empty; this spares the caller a second test */
    buffer->start = memory + bytes;
    return memory;
}

Object *instance_new(Thread *thread, const Class *cls);
/* `length` is not negative. */
Object *array_new(Thread *thread, const Class *cls, int32_t length);
Object *extensible_new(Thread *thread, const Class *cls, Extension extension);

static inline Object *primitive_array_new(Thread *thread, Type type, int32_t length) {
    return array_new(thread, primitive_class(type)->array_class, length);
}

/* `bytes` lies outside the heap. Absent bytes give NULL, with no exception. */
Object *byte_array_new(Thread *thread, Bytes bytes);
