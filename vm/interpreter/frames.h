/* frames.h: walking a thread's Java frames, which must be the caller's own or a stopped thread's. */
#pragma once

#include "vm/interpreter/code.h"

static inline Frame *frames_end(const Thread *thread) { return (Frame *)thread->java_stack.end; }

/* The first frame of a method, from this one outwards; NULL if there is none. */
static inline Frame *frame_at_or_above(const Thread *thread, Frame *frame) {
    while (frame && frame < frames_end(thread) && !frame->method)
        frame++;
    return frame == frames_end(thread) ? NULL : frame;
}

static inline Frame *frame_caller(const Thread *thread, Frame *frame) { return frame_at_or_above(thread, frame + 1); }

/* From the innermost outwards. */
#define FOR_EACH_FRAME(each, thread) \
    for (Frame *each = frame_at_or_above(thread, (thread)->frame); each; each = frame_caller(thread, each))

static inline uint16_t frame_bytecode_index(const Frame *frame) {
    return is_stub(frame->pc) ? 0 : frame_site(frame)->bytecode_index;
}

/* Reflection's and method handles' plumbing, which stands between a method and the caller that it must see. */
bool method_is_transparent(const Method *method);

void frames_visit_roots(Thread *thread, RootBatch *batch);

/* Adds the mirrors of the thread's methods' classes, if they can be unloaded. It may add one more than once. */
void frames_list_mortal_classes(Thread *thread, MirrorList *mirrors);
