/* allocate.h: new objects, all zero. Each function returns NULL with OutOfMemoryError pending if the heap is full. */
#pragma once

#include "vm/heap/heap.h"
#include "vm/thread/usage.h"

/* ---- The fast paths, which reach no safepoint. Each declines if no buffer of the thread's has room. ---- */

/* Compiled code tries only the kind of buffer that the collector prefers. */
ALWAYS_INLINE bool staged_try_allocate(Stage *s, Word thread, Word bytes, Word *memory) {
    Word buffer = MEMBER_ADDRESS(s, thread, Thread, mutator.buffer);
    if ((!s || collector->type->take_buffer) && staged_bump(s, buffer, bytes, memory))
        return true;
    Word cell_buffers = LOAD_MEMBER(s, thread, Thread, mutator.cell_buffers);
    if (!staged_take_cell(s, &collector->size_classes, cell_buffers, bytes, memory))
        return false;
    staged_count_allocation(s, thread, bytes);
    return true;
}

ALWAYS_INLINE bool staged_try_new(Stage *s, Word thread, Word cls, Word bytes, Word *object) {
    if (!staged_try_allocate(s, thread, bytes, object))
        return false;
    STORE_MEMBER(s, *object, Object, shape, cls);
    return true;
}

/* `length` has no sign, so a negative one is too large for any buffer. */
ALWAYS_INLINE bool staged_try_new_array(Stage *s, Word thread, Word cls, Word element_shift, Word length, Word *array) {
    Word unaligned = word_add(s, word_shift_left(s, length, element_shift),
                              known(s, header_sizes.array_bytes + OBJECT_ALIGNMENT - 1));
    if (!staged_try_new(s, thread, cls, word_and(s, unaligned, known(s, -OBJECT_ALIGNMENT)), array))
        return false;
    STORE_MEMBER(s, *array, Object, length, length);
    return true;
}

/* ---- The whole job ---- */

Object *instance_new(Thread *thread, const Class *cls);
/* `length` is not negative. */
Object *array_new(Thread *thread, const Class *cls, int32_t length);
Object *extensible_new(Thread *thread, const Class *cls, Extension extension);

static inline Object *primitive_array_new(Thread *thread, Type type, int32_t length) {
    return array_new(thread, primitive_class(type)->array_class, length);
}

/* `bytes` lies outside the heap. Absent bytes give NULL, with no exception. */
Object *byte_array_new(Thread *thread, Bytes bytes);
