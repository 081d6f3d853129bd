#include "vm/interpreter/backtrace.h"

#include "vm/base/embedder.h"
#include "vm/base/options.h"
#include "vm/interpreter/frames.h"
#include "vm/loader/calls.h"
#include "vm/loader/histogram.h"

#include <stdio.h>
#include <unistd.h>

_Static_assert(sizeof(TracedFrame) == sizeof(int64_t), "a backtrace is a long[]");

/* As on HotSpot, the first few OutOfMemoryErrors have stack traces. After them, one without serves for each cause. */
#define TRACED_ERROR_COUNT 4
#define RESERVED_DEPTH 256

static const char *const exhaustion_messages[EXHAUSTION_COUNT] = {
    [EXHAUSTED_HEAP] = "Java heap space",
    [EXHAUSTED_GC_OVERHEAD] = "GC overhead limit exceeded",
    [EXHAUSTED_METASPACE] = "Metaspace",
    [EXHAUSTED_ARRAY_LENGTH] = "Requested array size exceeds VM limit",
};

static Handle traced_errors[TRACED_ERROR_COUNT], untraced_errors[EXHAUSTION_COUNT];
static _Atomic size_t traced_errors_used;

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

static void record(const Thread *thread, Object *throwable, Object *backtrace) {
    Extent extent = trace_frames(thread, class_of(throwable), backtrace, array_length(element_load(backtrace, 0)));
    FIELD(int32_t, throwable, Throwable, depth) = (int32_t)extent.frames;
    SET_OBJECT(throwable, Throwable, backtrace, backtrace);
}

void backtrace_fill(Thread *thread, Handle throwable) {
    uint64_t limit = options.MaxJavaStackTraceDepth.number;
    Object *backtrace =
        backtrace_new(thread, trace_frames(thread, class_of(*throwable), NULL, limit ? limit : SIZE_MAX));
    if (backtrace)
        record(thread, *throwable, backtrace);
    thread->exception = NULL; /* better no trace than another exception */
}

TracedFrame backtrace_frame(Object *throwable, size_t index) {
    return ((TracedFrame *)array_elements(element_load(GET_OBJECT(throwable, Throwable, backtrace), 0)))[index];
}

void throw_stack_overflow(Thread *thread) {
    if (!KNOWN(StackOverflowError))
        fatal("the stack overflowed during start-up");
    HANDLE_SCOPE(thread);
    Handle error = handle_new(thread, instance_new(thread, KNOWN(StackOverflowError)));
    if (!*error)
        return;
    backtrace_fill(thread, error);
    thread->exception = *error;
}

static Handle reserve_error(Thread *thread) {
    return lasting_handle_new(known_instance_new(thread, KNOWN_OutOfMemoryError));
}

/* A heap too small for these ends the VM, so nothing here fails. */
void backtrace_reserve_errors(Thread *thread) {
    for (size_t i = 0; i < TRACED_ERROR_COUNT; i++) {
        traced_errors[i] = reserve_error(thread);
        SET_OBJECT(*traced_errors[i], Throwable, backtrace,
                   backtrace_new(thread, (Extent){RESERVED_DEPTH, RESERVED_DEPTH}));
    }
    for (Exhaustion what = 0; what < EXHAUSTION_COUNT; what++) {
        Handle error = reserve_error(thread);
        SET_OBJECT(*error, Throwable, detailMessage, string_new(thread, exhaustion_messages[what]));
        untraced_errors[what] = error;
    }
}

static _Noreturn void print_and_exit(int status, const char *lead, const char *message) {
    fprintf(embedder_stream(stdout), "%s%s\n", lead, message);
    fflush(stdout);
    _exit(status);
}

/* The error gives its place in the reserve up, so that it does not keep its frames' classes alive for ever. */
static Object *take_traced_error(Thread *thread, Exhaustion what) {
    size_t index = traced_errors_used++;
    if (index >= TRACED_ERROR_COUNT)
        return NULL;
    Object *error = *traced_errors[index];
    *traced_errors[index] = NULL;
    SET_OBJECT(error, Throwable, detailMessage, GET_OBJECT(*untraced_errors[what], Throwable, detailMessage));
    record(thread, error, GET_OBJECT(error, Throwable, backtrace));
    return error;
}

void throw_out_of_memory(Thread *thread, Exhaustion what) {
    if (!untraced_errors[EXHAUSTION_COUNT - 1])
        print_and_exit(1, "Error occurred during initialization of VM\n",
                       what == EXHAUSTED_METASPACE ? "MaxMetaspaceSize is too small." : "Too small maximum heap");
    static atomic_flag has_run_out;
    if (options.PrintClassHistogram.flag && !thread->critical_depth && !atomic_flag_test_and_set(&has_run_out))
        histogram_print(thread);
    if (options.ExitOnOutOfMemoryError.flag || !collector_reclaims(collector->type)) {
        heap_shut_down(thread);
        print_and_exit(3, "Terminating due to java.lang.OutOfMemoryError: ", exhaustion_messages[what]);
    }
    Object *error = take_traced_error(thread, what);
    thread->exception = error ? error : *untraced_errors[what];
}
