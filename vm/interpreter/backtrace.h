/* backtrace.h: the frames that a Throwable records. No Java code runs to record them. */
#pragma once

#include "vm/base/upcalls.h"
#include "vm/interpreter/code.h"

/* A backtrace is an Object[]: a long[] of these, then the mirrors that keep their classes from being unloaded. */
typedef struct TracedFrame {
    uint32_t method; /* its address */
    uint16_t bytecode_index;
    bool is_under_hidden_frame;
} TracedFrame;

static inline Method *traced_method(TracedFrame frame) { return (Method *)(uintptr_t)frame.method; }

/* Records the thread's frames, but for those that are constructing the throwable. */
void backtrace_fill(Thread *thread, Handle throwable);

/* The same in two steps, for a heap that will be full by then. The second does not reach a safepoint. */
Object *backtrace_reserve(Thread *thread, size_t depth);
void backtrace_record(const Thread *thread, Object *throwable, Object *backtrace);
/* `index` is below the throwable's `depth`. */
TracedFrame backtrace_frame(Object *throwable, size_t index);
