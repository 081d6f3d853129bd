/* messages.h: how any folder tells the user of a mistake that is not the VM's own; `fatal` is for those that are.
 * Each function ends the line, and honours the embedder's hooks. */
#pragma once

#include <midden/base.h>

/* On stderr. Returns false. */
bool complain(const char *format, ...) PRINTF_LIKE(1);
/* The VM cannot start. On stdout and under HotSpot's heading; the status is 1. */
_Noreturn void exit_during_initialization(const char *format, ...) PRINTF_LIKE(1);
/* The run's measurements are being lost, so it is not worth finishing. On stderr; the status is 1. */
_Noreturn void abandon_run(const char *format, ...) PRINTF_LIKE(1);
