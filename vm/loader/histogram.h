/* histogram.h: -XX:+PrintClassHistogram: the reachable objects by class, in the shape of HotSpot's table. */
#pragma once

#include "vm/thread/thread.h"

/* Takes a pause, and prints on stdout after it. It allocates nothing in the heap, and moves nothing. */
void histogram_print(Thread *thread);
