/* stack_traces.h: turns frames into StackTraceElements. */
#pragma once

#include "vm/interpreter/backtrace.h"
#include "vm/interpreter/frames.h"

static inline TracedFrame traced_frame(const JavaFrame *frame) {
    return (TracedFrame){.method = (uintptr_t)frame->method, .bytecode_index = frame_bytecode_index(frame)};
}

typedef VECTOR(TracedFrame) StackSnapshot;

/* Adds up to `limit` visible frames of the caller's own thread, or of a stopped one. New handles of the caller's keep
 * their classes loaded. Does not reach a safepoint. */
void stack_snapshot_take(Thread *thread, StackSnapshot *snapshot, const Thread *target, size_t limit);

/* A StackTraceElement[]. */
Object *stack_snapshot_elements(Thread *thread, const StackSnapshot *snapshot);

/* "java.lang.Thread.run(java.base@17/Thread.java:840)", without running Java code. The caller frees it. */
char *traced_frame_describe(TracedFrame frame);
