/* upcalls.h: every call from a lower folder to a higher one. Start-up fills these in before anything runs. */
#pragma once

#include <midden/base.h>

struct Instruction;
struct Method;
struct RootBatch;
struct Thread;
union Value;

typedef struct Upcalls {
    /* The loader runs Java code: class loaders, initialisers, exceptions' constructors. */
    union Value (*call_java)(struct Thread *thread, struct Method *method, const union Value *arguments);
    /* The loader makes this every new method's entry. */
    const struct Instruction *first_call;
    /* The heap asks for the roots in a thread's frames. */
    void (*visit_frames)(struct Thread *thread, struct RootBatch *batch);
    /* The heap, when full, makes the error pending; or does not return, if the VM is to exit. */
    void (*throw_out_of_memory)(struct Thread *thread);
    /* The loader, when its own recursion has used up the native stack. */
    void (*throw_stack_overflow)(struct Thread *thread);
} Upcalls;

extern Upcalls upcalls;
