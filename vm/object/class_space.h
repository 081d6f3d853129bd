/* class_space.h: where classes and methods lie: below SHAPE_ADDRESS_LIMIT, so that a header or an instruction names
 * one in 32 bits. Thread-safe. */
#pragma once

#include <midden/base.h>

/* Once, before the heap is reserved. */
void class_space_reserve(void);
/* Zeroed, and aligned to 8 bytes. NULL if there is no room. */
void *class_space_allocate(size_t bytes);
void class_space_free(void *memory);
/* Gives the pages of large free blocks back to the system. */
void class_space_trim(void);
/* All that has ever been handed out. */
Range class_space(void);
