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

/* Its classes have frames, so they stay loaded. */
typedef struct Trace {
    VECTOR(TracedFrame) frames;
    VECTOR(const Class *) mortal_classes;
} Trace;

#define USUAL_DEPTH 128

static Trace trace_frames(const Thread *thread, const Class *thrown, size_t most_frames) {
    Trace trace = {0};
    VECTOR_EXTEND(&trace.frames, USUAL_DEPTH);
    trace.frames.count = 0;
    const Class *kept = NULL;
    bool skipping = true, hid_frame = false;
    FOR_EACH_FRAME(frame, thread) {
        const Method *method = frame->method;
        skipping = skipping && is_constructing(method, thrown);
        hid_frame |= method->is_hidden;
        if (skipping || method->is_hidden)
            continue;
        if (trace.frames.count == most_frames)
            break;
        VECTOR_PUSH(&trace.frames, (TracedFrame){(uintptr_t)method, frame_bytecode_index(frame), hid_frame});
        if (method->holder->shape.anchor && method->holder != kept)
            VECTOR_PUSH(&trace.mortal_classes, kept = method->holder);
    }
    return trace;
}

/* Frees the trace, and does nothing else if there is no backtrace. */
static void store_trace(Trace *trace, Object *throwable, Object *backtrace) {
    if (backtrace) {
        memcpy(array_elements(element_load(backtrace, 0)), trace->frames.items,
               trace->frames.count * sizeof(TracedFrame));
        for (size_t i = 0; i < trace->mortal_classes.count; i++)
            element_store(backtrace, 1 + i, class_mirror(trace->mortal_classes.items[i]));
        FIELD(int32_t, throwable, Throwable, depth) = (int32_t)trace->frames.count;
        SET_OBJECT(throwable, Throwable, backtrace, backtrace);
    }
    VECTOR_FREE(&trace->frames);
    VECTOR_FREE(&trace->mortal_classes);
}

static Object *backtrace_new(Thread *thread, size_t frame_count, size_t mirror_count) {
    HANDLE_SCOPE(thread);
    Handle frames = handle_new(thread, primitive_array_new(thread, TYPE_LONG, (int32_t)frame_count));
    Object *backtrace = *frames ? object_array_new(thread, KNOWN(Object), 1 + (int32_t)mirror_count) : NULL;
    if (backtrace)
        element_store(backtrace, 0, *frames);
    return backtrace;
}

Object *backtrace_reserve(Thread *thread, size_t depth) { return backtrace_new(thread, depth, depth); }

void backtrace_record(const Thread *thread, Object *throwable, Object *backtrace) {
    Trace trace = trace_frames(thread, class_of(throwable), array_length(element_load(backtrace, 0)));
    store_trace(&trace, throwable, backtrace);
}

void backtrace_fill(Thread *thread, Handle throwable) {
    Trace trace = trace_frames(thread, class_of(*throwable), options.MaxJavaStackTraceDepth.number ?: SIZE_MAX);
    Object *backtrace = backtrace_new(thread, trace.frames.count, trace.mortal_classes.count);
    store_trace(&trace, *throwable, backtrace);
    thread->exception = NULL; /* better no trace than another exception */
}

TracedFrame backtrace_frame(Object *throwable, size_t index) {
    return ((TracedFrame *)array_elements(element_load(GET_OBJECT(throwable, Throwable, backtrace), 0)))[index];
}
