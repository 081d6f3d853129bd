/* heap_limits.h: the heap's initial and maximum sizes, where the command line leaves them to the machine's memory. */
#pragma once

#include <stdbool.h>

/* Once all options are read: fills in MaxRAM, InitialHeapSize and MaxHeapSize. False, having said why, for a bad
 * percentage; exits if the sizes cannot be met. */
bool heap_limits_settle(void);

/* Exits if `ulimit -v` or `-d` leaves too little for any heap. For before the VM allocates anything. */
void heap_limits_require_room(void);

/* Lowers the defaults to what `ulimit -v` and `-d` have left. For just before the heap is created. */
void heap_limits_fit_process(void);
