/* work_list.c: see work_list.h. */
#include "kit/work_list.h"

#include <midden/platform.h>
#include <string.h>

#define LEAST_GROWTH 1024

void work_stack_reserve(WorkStack *stack, size_t count) {
    if ((size_t)(stack->end - stack->top) >= count)
        return;
    size_t depth = work_stack_depth(stack), capacity = (size_t)(stack->end - stack->memory);
    size_t needed = depth + size_max(size_max(depth, count), LEAST_GROWTH);
    Work *memory = stack->memory;
    if (stack->bottom != memory)
        memmove(memory, stack->bottom, depth * sizeof(Work));
    if (capacity < needed) {
        capacity = needed;
        memory = native_resize(MEMORY_COLLECTOR, memory, capacity * sizeof(Work));
    }
    *stack = (WorkStack){memory, memory + depth, memory + capacity, memory};
}

void work_stack_destroy(WorkStack *stack) { native_free(stack->memory); }

void work_stack_push_all(WorkStack *stack, const Work items[], size_t count) {
    work_stack_reserve(stack, count);
    for (size_t i = 0; i < count; i++)
        *stack->top++ = items[i];
}

void work_stack_adopt(WorkStack *stack, WorkStack *from) {
    if (work_stack_depth(from) > work_stack_depth(stack)) {
        WorkStack deeper = *from;
        *from = *stack;
        *stack = deeper;
    }
    work_stack_push_all(stack, from->bottom, work_stack_depth(from));
    work_stack_clear(from);
}
