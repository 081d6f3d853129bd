/* work_list.c: see work_list.h. */
#include "kit/work_list.h"

#include <midden/platform.h>

#define FIRST_CAPACITY 1024

void work_stack_grow(WorkStack *stack) {
    size_t count = (size_t)(stack->top - stack->bottom), capacity = size_max(2 * count, FIRST_CAPACITY);
    Work *bottom = native_resize(MEMORY_COLLECTOR, stack->bottom, capacity * sizeof(Work));
    *stack = (WorkStack){bottom, bottom + count, bottom + capacity};
}

void work_stack_destroy(WorkStack *stack) { native_free(stack->bottom); }
