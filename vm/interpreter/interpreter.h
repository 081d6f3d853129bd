/* interpreter.h: runs Java methods. */
#pragma once

#include "vm/interpreter/code.h"

/* Picks the handlers for the running collector's AccessMode. Must precede the first class. */
void interpreter_start(void);

/* What call_java stands for. */
Value interpreter_call(Thread *thread, Method *method, const Value *arguments);
