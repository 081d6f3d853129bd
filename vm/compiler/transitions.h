/* transitions.h: how control passes between the interpreter and compiled code. */
#pragma once

#include "vm/code/compiled.h"
#include "vm/interpreter/code.h"

/* ---- From the interpreter, whose top frame then stands for the run. Each returns where it is to go on. ---- */

/* If a stack is nearly full, the code is not entered, and the result is `instead`. */
const Instruction *enter_compiled(Thread *thread, const uint8_t *entry, const Instruction *instead);
/* The same for a call of the top frame's method. */
const Instruction *run_compiled(Thread *thread);

/* ---- From the stubs, with the thread's `compiled_top` set ---- */

/* The stub makes `top` the top of the stack, and returns from there with the value. */
typedef struct Resumption {
    uintptr_t *top;
    Value value;
} Resumption;

/* transitions.c. The arguments are the thread's. */
Resumption call_interpreter(Thread *thread, Method *method);
/* Goes back to the innermost frame with a result, unless an exception is pending. */
Resumption return_to_compiled(Thread *thread, Value result);
/* Pops frames until one has a handler for the pending exception, or the run is over. It reaches no safepoint before. */
Resumption unwind_compiled(Thread *thread);

/* deoptimize.c. Each gives the innermost frame to the interpreter: because a guard has failed, or because it has been
 * redirected. */
Resumption exit_compiled(Thread *thread);
Resumption return_to_invalid_code(Thread *thread, Value result);

static inline MachineFrame innermost_machine_frame(const Thread *thread) {
    MachineFrame frame = {.top = thread->compiled_top};
    if (!machine_frame_find(&frame))
        fatal("compiled code has left at %p, where it has no site", (void *)*frame.top);
    return frame;
}
