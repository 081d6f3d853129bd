/* racy.c: the first example collector, but two threads can take the same memory. */
#include "kit/space.h"

static char *allocate_racily(Space *space, size_t bytes) {
    char *memory = space->top;
    if (bytes > (size_t)(space->limit - memory))
        return space_allocate(space, bytes);
    space->top = memory + bytes;
    return memory;
}

#define space_allocate allocate_racily
#include "examples/copying.c"
