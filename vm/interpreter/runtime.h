/* runtime.h: the interpreter's slow paths. Each works on the thread's top frame, at its saved pc. */
#pragma once

#include "vm/interpreter/backtrace.h"

/* Allocation that needs a new buffer, contended locks, failed casts and stores, finalizers, multianewarray. */
void run_slowly(Thread *thread);

/* Pops frames until one catches the pending exception, and returns where to go on; that is OP_leave if C code must
 * see the exception. Reaches no safepoint: a popped callee's arguments are no longer valid. */
const Instruction *unwind(Thread *thread);

/* The first handler that covers the instruction and takes the exception, or NULL. */
Catch *find_catch(const Method *method, uint32_t instruction, const Class *thrown);

void throw_class_cast(Thread *thread, const Class *actual, const Class *wanted);
void throw_array_store(Thread *thread, const Class *stored);
void throw_null_pointer(Thread *thread);
void throw_out_of_bounds(Thread *thread, int32_t index, int32_t length);
void throw_divide_by_zero(Thread *thread);
void throw_not_owner(Thread *thread);

/* With Java's checks on the lengths. `lengths` lies outside the heap. */
Object *array_new_checked(Thread *thread, const Class *cls, int32_t length);
Object *multi_array_new(Thread *thread, const Class *cls, const int32_t *lengths, size_t dimensions);
Object *multi_array_of_values(Thread *thread, const Class *cls, const Value *counts, size_t dimensions);

void register_finalizer(Thread *thread, Handle object);
