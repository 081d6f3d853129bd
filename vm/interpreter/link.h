/* link.h: lazy linking. A method is translated when first called, and an instruction is resolved when first run. */
#pragma once

#include "vm/interpreter/code.h"

/* Replaces the method's first-call stub with its real entry, and returns that. */
const Instruction *method_prepare(Thread *thread, Method *method);

/* If the VM supplies the method, sets its `builtin` and its entry. */
bool method_bind_builtin(Method *method);

/* The first instruction of its translated bytecode. A native method has none, and its shortcut has declined. */
const Instruction *method_body(Thread *thread, Method *method);

/* Resolves the top frame's OP_link, and returns the operation to run on it, or OP_unwind. The instruction keeps that
 * operation, unless its class is still being initialised. Racing threads write the same things. */
Opcode link_instruction(Thread *thread);
