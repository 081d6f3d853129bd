/* c_stack.h: prints a C stack from a signal handler. It names static functions too, and allocates nothing. */
#pragma once

#include <stdio.h>

/* The calling thread's, from where the signal interrupted it. */
void c_stack_print(FILE *out);
