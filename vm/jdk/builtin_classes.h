/* builtin_classes.h: this folder's tables of builtins, which start-up registers, and the stand-ins that they share. */
#pragma once

#include "vm/interpreter/builtins.h"

extern const BuiltinClass object_builtins[], array_copy_builtins[], reference_builtins[], unsafe_builtins[],
    method_handle_builtins[], intrinsic_builtins[], perf_builtins[], incubator_builtins[];

static inline Value do_nothing(Thread *thread, Value *arguments) { return NO_VALUE; }

/* For a native method that the JDK never calls on this VM, and only reflection can reach. It throws. */
Value refuse_call(Thread *thread, Value *arguments);
