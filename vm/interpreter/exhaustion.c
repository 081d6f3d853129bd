/* exhaustion.c: see exhaustion.h. */
#include "vm/interpreter/exhaustion.h"

#include "vm/base/embedder.h"
#include "vm/base/messages.h"
#include "vm/base/options.h"
#include "vm/interpreter/backtrace.h"
#include "vm/loader/calls.h"
#include "vm/loader/histogram.h"
#include "vm/observe/trace.h"

#include <unistd.h>

/* As on HotSpot, the first few OutOfMemoryErrors have stack traces. After them, one without serves for each cause. */
#define TRACED_ERROR_COUNT 4
#define RESERVED_DEPTH 256

static const char *const exhaustion_messages[EXHAUSTION_COUNT] = {
    [EXHAUSTED_HEAP] = "Java heap space",
    [EXHAUSTED_GC_OVERHEAD] = "GC overhead limit exceeded",
    [EXHAUSTED_METASPACE] = "Metaspace",
    [EXHAUSTED_CLASS_SPACE] = "Compressed class space",
    [EXHAUSTED_ARRAY_LENGTH] = "Requested array size exceeds VM limit",
    [EXHAUSTED_HANDLES] = "Too many local references",
};

static Handle traced_errors[TRACED_ERROR_COUNT], untraced_errors[EXHAUSTION_COUNT];
static _Atomic size_t traced_errors_used;

void throw_stack_overflow(Thread *thread) {
    if (!KNOWN(StackOverflowError))
        exit_during_initialization("The Java thread stack size specified is too small");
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
void exhaustion_reserve_errors(Thread *thread) {
    for (size_t i = 0; i < TRACED_ERROR_COUNT; i++) {
        traced_errors[i] = reserve_error(thread);
        SET_OBJECT(*traced_errors[i], Throwable, backtrace, backtrace_reserve(thread, RESERVED_DEPTH));
    }
    for (Exhaustion what = 0; what < EXHAUSTION_COUNT; what++) {
        Handle error = reserve_error(thread);
        SET_OBJECT(*error, Throwable, detailMessage, string_new(thread, exhaustion_messages[what]));
        untraced_errors[what] = error;
    }
}

/* The error gives its place in the reserve up, so that it does not keep its frames' classes alive for ever. */
static Object *take_traced_error(Thread *thread, Exhaustion what) {
    size_t index = traced_errors_used++;
    if (index >= TRACED_ERROR_COUNT)
        return NULL;
    Object *error = *traced_errors[index];
    *traced_errors[index] = NULL;
    SET_OBJECT(error, Throwable, detailMessage, GET_OBJECT(*untraced_errors[what], Throwable, detailMessage));
    backtrace_record(thread, error, GET_OBJECT(error, Throwable, backtrace));
    return error;
}

static void note_full_memory(Thread *thread, Exhaustion what) {
    static atomic_flag has_run_out;
    if (options.PrintClassHistogram.flag && !thread->critical_depth && !atomic_flag_test_and_set(&has_run_out))
        histogram_print(thread);
    if (options.ExitOnOutOfMemoryError.flag || !collector_reclaims(collector->type)) {
        trace_note_failure("java.lang.OutOfMemoryError: %s", exhaustion_messages[what]);
        heap_shut_down(thread);
        fprintf(embedder_stream(stdout), "Terminating due to java.lang.OutOfMemoryError: %s\n",
                exhaustion_messages[what]);
        fflush(stdout);
        _exit(3);
    }
}

void throw_out_of_memory(Thread *thread, Exhaustion what) {
    if (!untraced_errors[EXHAUSTION_COUNT - 1])
        exit_during_initialization("%s", what == EXHAUSTED_METASPACE ? "MaxMetaspaceSize is too small."
                                                                     : "Too small maximum heap");
    if (what != EXHAUSTED_HANDLES)
        note_full_memory(thread, what);
    Object *error = take_traced_error(thread, what);
    thread->exception = error ? error : *untraced_errors[what];
}
