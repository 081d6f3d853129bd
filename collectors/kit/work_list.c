/* work_list.c: see work_list.h. */
#include "kit/work_list.h"

#include <midden/platform.h>

#define LEAST_GROWTH 1024

void work_stack_reserve(WorkStack *stack, size_t count) {
    if ((size_t)(stack->end - stack->top) >= count)
        return;
    size_t depth = (size_t)(stack->top - stack->bottom),
           capacity = depth + size_max(size_max(depth, count), LEAST_GROWTH);
    Work *bottom = native_resize(MEMORY_COLLECTOR, stack->bottom, capacity * sizeof(Work));
    *stack = (WorkStack){bottom, bottom + depth, bottom + capacity};
}

void work_stack_destroy(WorkStack *stack) { native_free(stack->bottom); }
