/* exhaustion.h: the errors of a full stack and a full heap, which must be thrown without running Java code. */
#pragma once

#include "vm/base/upcalls.h"
#include "vm/thread/thread.h"

/* At start-up: makes the errors that a full heap will need. */
void exhaustion_reserve_errors(Thread *thread);
void throw_stack_overflow(Thread *thread);
/* Exits instead during start-up, if an option says so, or if the collector never reclaims. */
void throw_out_of_memory(Thread *thread, Exhaustion what);
