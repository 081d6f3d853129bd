/* machine.h: what this process may use of the machine. */
#pragma once

#include <midden/base.h>

size_t machine_memory_bytes(void);
unsigned machine_processor_count(void);
