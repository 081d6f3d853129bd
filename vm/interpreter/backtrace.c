#include "vm/interpreter/backtrace.h"

#include "vm/base/options.h"
#include "vm/interpreter/frames.h"
#include "vm/loader/calls.h"

#include <stdio.h>
#include <unistd.h>

_Static_assert(sizeof(TracedFrame) == sizeof(int64_t), "a backtrace is a long[]");

/* As on HotSpot, the first few OutOfMemoryErrors have stack traces. The last, which has none, serves ever after. */
#define RESERVED_ERROR_COUNT 5
#define RESERVED_DEPTH 256
#define HEAP_IS_FULL "Java heap space"

static Object **reserved_errors[RESERVED_ERROR_COUNT];
static _Atomic size_t reserved_errors_used;

static bool is_constructing(const Method *method, const Class *thrown) {
    return (method->name == SYMBOL("fillInStackTrace") || method_is_constructor(method)) &&
           class_is_subtype(thrown, method->holder);
}

/* Counts the frames, and also stores them if there is somewhere to. */
static size_t trace_frames(const Thread *thread, const Class *thrown, TracedFrame *traced, size_t capacity) {
    size_t count = 0;
    bool skipping = true, hid_frame = false;
    FOR_EACH_FRAME(frame, thread) {
        skipping = skipping && is_constructing(frame->method, thrown);
        hid_frame |= frame->method->is_hidden;
        if (skipping || frame->method->is_hidden)
            continue;
        if (count == capacity)
            break;
        if (traced)
            traced[count] = (TracedFrame){(uintptr_t)frame->method, frame_bytecode_index(frame), hid_frame};
        count++;
    }
    return count;
}

static void record(const Thread *thread, Object *throwable, Object *backtrace) {
    FIELD(int32_t, throwable, Throwable, depth) = (int32_t)trace_frames(
        thread, class_of(throwable), (TracedFrame *)array_elements(backtrace), array_length(backtrace));
    SET_OBJECT(throwable, Throwable, backtrace, backtrace);
}

void backtrace_fill(Thread *thread, Handle throwable) {
    uint64_t limit = options.MaxJavaStackTraceDepth.number;
    size_t depth = trace_frames(thread, class_of(*throwable), NULL, limit ? limit : SIZE_MAX);
    Object *backtrace = primitive_array_new(thread, TYPE_LONG, (int32_t)depth);
    if (backtrace)
        record(thread, *throwable, backtrace);
    thread->exception = NULL; /* better no trace than another exception */
}

TracedFrame backtrace_frame(Object *throwable, size_t index) {
    return ((TracedFrame *)array_elements(GET_OBJECT(throwable, Throwable, backtrace)))[index];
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

bool backtrace_reserve_errors(Thread *thread) {
    for (size_t i = 0; i < RESERVED_ERROR_COUNT && !thread->exception; i++) {
        Handle error = root_table_add(&strong_roots, known_instance_new(thread, KNOWN_OutOfMemoryError));
        if (!*error)
            return false;
        SET_OBJECT(*error, Throwable, detailMessage, string_new(thread, HEAP_IS_FULL));
        if (i + 1 < RESERVED_ERROR_COUNT)
            SET_OBJECT(*error, Throwable, backtrace, primitive_array_new(thread, TYPE_LONG, RESERVED_DEPTH));
        reserved_errors[i] = error;
    }
    return !thread->exception;
}

static void exit_if_asked(Thread *thread, const char *message) {
    if (!options.ExitOnOutOfMemoryError.flag && collector->type->collect)
        return;
    printf("Terminating due to java.lang.OutOfMemoryError: %s\n", message);
    fflush(stdout);
    heap_shut_down(thread);
    _exit(3);
}

void throw_out_of_memory(Thread *thread) {
    if (!reserved_errors[RESERVED_ERROR_COUNT - 1]) {
        puts("Error occurred during initialization of VM\nToo small maximum heap");
        fflush(stdout);
        _exit(1);
    }
    exit_if_asked(thread, HEAP_IS_FULL);
    size_t index = size_min(reserved_errors_used++, RESERVED_ERROR_COUNT - 1);
    Object *error = thread->exception = *reserved_errors[index];
    if (index + 1 < RESERVED_ERROR_COUNT)
        record(thread, error, GET_OBJECT(error, Throwable, backtrace));
}

void throw_out_of_memory_for(Thread *thread, const char *message) {
    exit_if_asked(thread, message);
    throw_new(thread, KNOWN_OutOfMemoryError, "%s", message);
}
