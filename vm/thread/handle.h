/* handle.h: how C code holds an object across a safepoint. Nothing here reaches one.
 * A Handle is the address of a root: a cell of the thread's handle stack, a live slot of a frame, or a cell of a
 * RootTable. JNI's references are the same thing. */
#pragma once

#include "vm/base/upcalls.h"
#include "vm/thread/thread.h"

typedef Object **Handle;

/* The handle stack is committed a huge page at a time, and ends on one. */
void thread_extend_handles(Thread *thread);

static inline Handle handle_new(Thread *thread, Object *object) {
    if (UNLIKELY((uintptr_t)thread->handle_top % HUGE_PAGE_BYTES == 0))
        thread_extend_handles(thread);
    *thread->handle_top = object;
    return thread->handle_top++;
}

/* For code whose use of handles the program decides: throws OutOfMemoryError, and is false, unless `count` more would
 * leave the margin that all other code counts on. */
static inline bool handles_reserve(Thread *thread, size_t count) {
    if (LIKELY(handles_left(thread) >= count + 2 * HANDLE_MARGIN))
        return true;
    upcalls.throw_out_of_memory(thread, EXHAUSTED_HANDLES);
    return false;
}

typedef struct HandleScope {
    Thread *thread;
    Handle top;
} HandleScope;

static inline void handle_scope_close(HandleScope *scope) { scope->thread->handle_top = scope->top; }

/* Frees, at the end of the enclosing block, every handle made from here on. */
#define HANDLE_SCOPE(thread) \
    __attribute__((cleanup(handle_scope_close), unused)) HandleScope handle_scope = {thread, (thread)->handle_top}
