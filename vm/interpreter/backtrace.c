/* backtrace.c: see backtrace.h. */
#include "vm/interpreter/backtrace.h"

#include "vm/base/options.h"
#include "vm/interpreter/frames.h"
#include "vm/loader/arrays.h"

_Static_assert(sizeof(TracedFrame) == sizeof(int64_t), "a backtrace is a long[]");

static bool is_constructing(const Method *method, const Class *thrown) {
    return (method->name == SYMBOL("fillInStackTrace") || method_is_constructor(method)) &&
           class_is_subtype(thrown, method->holder);
}

typedef struct Extent {
    size_t frames, mirrors;
} Extent;

/* Measures the trace, and also stores it if there is a backtrace to hold it. */
static Extent trace_frames(const Thread *thread, const Class *thrown, Object *backtrace, size_t most_frames) {
    TracedFrame *traced = backtrace ? (TracedFrame *)array_elements(element_load(backtrace, 0)) : NULL;
    Extent extent = {0};
    const Class *kept = NULL;
    bool skipping = true, hid_frame = false;
    FOR_EACH_FRAME(frame, thread) {
        const Method *method = frame->method;
        skipping = skipping && is_constructing(method, thrown);
        hid_frame |= method->is_hidden;
        if (skipping || method->is_hidden)
            continue;
        if (extent.frames == most_frames)
            break;
        if (traced)
            traced[extent.frames] = (TracedFrame){(uintptr_t)method, frame_bytecode_index(frame), hid_frame};
        extent.frames++;
        if (method->holder->shape.anchor && method->holder != kept) {
            kept = method->holder;
            extent.mirrors++;
            if (backtrace)
                element_store(backtrace, extent.mirrors, class_mirror(kept));
        }
    }
    return extent;
}

static Object *backtrace_new(Thread *thread, Extent extent) {
    HANDLE_SCOPE(thread);
    Handle frames = handle_new(thread, primitive_array_new(thread, TYPE_LONG, (int32_t)extent.frames));
    Object *backtrace = *frames ? object_array_new(thread, KNOWN(Object), 1 + (int32_t)extent.mirrors) : NULL;
    if (backtrace)
        element_store(backtrace, 0, *frames);
    return backtrace;
}

Object *backtrace_reserve(Thread *thread, size_t depth) { return backtrace_new(thread, (Extent){depth, depth}); }

void backtrace_record(const Thread *thread, Object *throwable, Object *backtrace) {
    Extent extent = trace_frames(thread, class_of(throwable), backtrace, array_length(element_load(backtrace, 0)));
    FIELD(int32_t, throwable, Throwable, depth) = (int32_t)extent.frames;
    SET_OBJECT(throwable, Throwable, backtrace, backtrace);
}

void backtrace_fill(Thread *thread, Handle throwable) {
    uint64_t limit = options.MaxJavaStackTraceDepth.number;
    Object *backtrace =
        backtrace_new(thread, trace_frames(thread, class_of(*throwable), NULL, limit ? limit : SIZE_MAX));
    if (backtrace)
        backtrace_record(thread, *throwable, backtrace);
    thread->exception = NULL; /* better no trace than another exception */
}

TracedFrame backtrace_frame(Object *throwable, size_t index) {
    return ((TracedFrame *)array_elements(element_load(GET_OBJECT(throwable, Throwable, backtrace), 0)))[index];
}
