/* upcalls.h: every call from a lower folder to a higher one. Start-up fills these in before anything runs. */
#pragma once

#include <midden/base.h>

struct Class;
struct Instruction;
struct Method;
struct MirrorList;
struct RootBatch;
struct Thread;
union Value;

/* What an OutOfMemoryError is about. */
typedef enum Exhaustion {
    EXHAUSTED_HEAP,
    EXHAUSTED_GC_OVERHEAD,
    EXHAUSTED_METASPACE,
    EXHAUSTED_CLASS_SPACE,
    EXHAUSTED_ARRAY_LENGTH,
    EXHAUSTED_HANDLES, /* throwing this one reaches no safepoint */
    EXHAUSTION_COUNT,
} Exhaustion;

typedef struct MetadataTotals {
    size_t bytes, unloaded_classes;
} MetadataTotals;

typedef struct Upcalls {
    /* The loader runs Java code: class loaders, initialisers, exceptions' constructors. */
    union Value (*call_java)(struct Thread *thread, struct Method *method, const union Value *arguments);
    /* The loader makes this every new method's entry. */
    const struct Instruction *first_call;
    const uint8_t *first_machine_entry;
    /* The loader, before anything else can use a new class. */
    void (*admit_class)(struct Thread *thread, struct Class *cls);
    /* The interpreter, when a counter has run out, and to run a method's machine code. Each returns where to go on in
     * what is then the thread's top frame. */
    const struct Instruction *(*note_hot)(struct Thread *thread);
    const struct Instruction *(*run_compiled)(struct Thread *thread);
    /* The heap asks for the roots in a thread's frames. */
    void (*visit_frames)(struct Thread *thread, struct RootBatch *batch);
    /* The heap, before it unloads classes, asks which have frames; and afterwards has the dead ones freed. */
    void (*list_running_classes)(struct Thread *thread, struct MirrorList *mirrors);
    void (*unlink_dead_classes)(void);
    void (*free_dead_classes)(void);
    /* The heap notes how much class metadata there is around each collection. */
    MetadataTotals (*metadata_totals)(void);
    /* The heap or the loader, when full, makes the error pending; or does not return, if the VM is to exit. */
    void (*throw_out_of_memory)(struct Thread *thread, Exhaustion what);
    /* The loader, when its own recursion has used up the native stack. */
    void (*throw_stack_overflow)(struct Thread *thread);
} Upcalls;

extern Upcalls upcalls;
