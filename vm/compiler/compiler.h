/* compiler.h: all that the rest of the VM calls in this folder. docs/compiler.md describes the whole. */
#pragma once

#include "vm/base/upcalls.h"

/* Turns UseCompiler off if another option, or the processor, needs that. Returns NULL, or what is wrong with them. */
const char *compiler_settle_options(void);

/* Fills in the compiler's upcalls. Must precede the first class. */
void compiler_connect(void);
/* Once the class library is initialised. */
void compiler_start(void);

/* How long it has spent on all compilations. */
uint64_t compiler_total_ns(void);

/* After metaspaces_unlink_dead, on the same thread. */
void compiler_forget_dead_classes(void);

/* For the handler of SIGBUS. If compiled code has touched a truncated file's page, lets the interpreter throw. */
bool compiler_recover_from_fault(void *signal_context);
