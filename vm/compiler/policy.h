/* policy.h: what is compiled, and when.
 *
 * A method that the interpreter finds hot gets quick code, which keeps a profile. When that has counted enough, the
 * method gets full code. Code that keeps leaving its frames to the interpreter is retired, and made again with what has
 * been learnt. A loop that one frame stays in goes through the same steps, by a gate of its own. */
#pragma once

#include "vm/code/compiled.h"
#include "vm/interpreter/code.h"

/* Until this is called, nothing is hot: what the VM runs as it starts, it mostly never runs again. */
void policy_begin(void);

/* For the interpreter's count_down: see upcalls.h. */
const Instruction *policy_note_hot(Thread *thread);
/* For quick code's, every so often. It may leave the calling frame to the interpreter. */
void policy_review(Thread *thread, Method *method, uint32_t instruction);

/* Neither reaches a safepoint. */
void policy_note_native_call(Method *method);
void policy_note_exit(Compiled *code, const Scope *scope, Trap trap);
