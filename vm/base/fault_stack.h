/* fault_stack.h: lets a thread's overflow of its C stack be reported like any other fault. */
#pragma once

/* Gives the calling thread, until it ends, a stack for signal handlers and a guard page, where it lacks them. */
void fault_stack_prepare(void);
