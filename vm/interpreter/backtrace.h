/* backtrace.h: the frames that a Throwable records, and the errors that must be thrown without running Java code. */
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

/* `index` is below the throwable's `depth`. */
TracedFrame backtrace_frame(Object *throwable, size_t index);

/* Makes the errors that a full heap will need. */
void backtrace_reserve_errors(Thread *thread);

void throw_stack_overflow(Thread *thread);
void throw_out_of_memory(Thread *thread, Exhaustion what);
