/* compilation.h: one method on its way to machine code, and the passes that take it there.
 *
 * The compiling thread is safe, and so delays no pause, but for the moments in which it reads the heap. It has a handle
 * for each object that it has read, and for the mirror of each class that it has met and that could be unloaded. */
#pragma once

#include "vm/compiler/graph.h"
#include "vm/compiler/outline.h"
#include "vm/compiler/profile.h"
#include "vm/thread/safepoint.h"

typedef struct Compilation {
    Thread *thread;
    Arena arena;
    Method *method;
    Gate *gate;
    Tier tier;
    bool has_probes;      /* it keeps the profile up, for the full setting */
    bool speculates;      /* it leaves out what the profile has never seen */
    bool has_checkpoints; /* it has met an allocation that escape analysis may remove */
    Graph graph;
    Compiled *code;
    VECTOR(KnownObject *) objects;
    VECTOR(Outline *) outlines;
    VECTOR(uint64_t) constants;
    size_t bytecode_bytes; /* inlined ones included */
    unsigned deepest_scope;
    const char *failure; /* NULL while all is well */
} Compilation;

/* All the frames that one compiled frame stands for fit in this much of the Java stack. */
#define MOST_REBUILT_BYTES (8 * KIB)

static inline Thread *heap_visit_begin(Thread *thread) {
    thread_leave_safe(thread);
    return thread;
}
static inline void heap_visit_end(Thread *const *thread) { thread_enter_safe(*thread); }

/* For the rest of the enclosing block, which does not nest, the compiling thread runs as a mutator does. */
#define VISIT_HEAP(c) \
    __attribute__((cleanup(heap_visit_end), unused)) Thread *const visitor = heap_visit_begin((c)->thread)

/* The passes, in order. Each may set `failure`. */
void build_graph(Compilation *c);
void remove_allocations(Compilation *c);
void improve_loops(Compilation *c);
void convert_branches(Compilation *c);
void find_fresh_stores(Compilation *c);
void lower_graph(Compilation *c);
void select_instructions(Compilation *c);
void allocate_registers(Compilation *c);
void emit_code(Compilation *c);

/* ---- constants.c: what the compiler reads from the heap ---- */

/* Notes that the code depends on the class, and keeps it loaded. Requires that something else does so now. */
void constant_name_class(Compilation *c, Class *cls);
/* One of those that an instruction has seen, which is then named. NULL if there is none, or it has died. */
Class *constant_observed_class(Compilation *c, const Observation *observation, size_t index);

Node *constant_mirror(Compilation *c, Class *cls);
/* One of the objects that a class's code refers to. */
Node *constant_of_class(Compilation *c, Class *cls, int32_t index);

/* Each is NULL unless the holder is a constant, and the place will keep the value that it has. */
Node *constant_field(Compilation *c, const Node *holder, size_t offset, Type type);
Node *constant_element(Compilation *c, const Node *array, const Node *index, Type type);
Node *constant_length(Compilation *c, const Node *array);

/* What a MemberName names, and what a method handle runs. NULL unless the node is a constant. */
Method *constant_member_method(Compilation *c, const Node *member_name);
Method *constant_handle_method(Compilation *c, const Node *handle);

/* Where the code will find the object. */
Root *constant_root(Compilation *c, KnownObject *object);
