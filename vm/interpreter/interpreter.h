/* interpreter.h: runs Java methods. */
#pragma once

#include "vm/interpreter/code.h"

/* Picks the handlers for the running collector's AccessMode. Must precede the first class. */
void interpreter_start(void);

/* What call_java stands for. */
Value interpreter_call(Thread *thread, Method *method, const Value *arguments);
/* The same, starting at one of the stubs. */
Value interpreter_call_at(Thread *thread, Method *method, const Value *arguments, const Instruction *pc);

/* The same in two steps, between which the caller pushes frames of its own making. The first pushes the record of a
 * call from C, and returns where their slots start. The second runs them, and pops that record. */
Value *interpreter_open(Thread *thread);
Value interpreter_run(Thread *thread);
