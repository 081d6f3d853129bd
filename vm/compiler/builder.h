/* builder.h: turns register code into a graph, by running through it with a node in place of each register's value.
 * Methods are inlined, and tests are decided, on the way. What has never run is left to the interpreter. */
#pragma once

#include "vm/compiler/compilation.h"

/* A way to a place that has not been built yet. Its block has not ended. */
typedef struct Path {
    Block *block;
    Node **values;
    Memory memory;
} Path;

typedef struct Join {
    VECTOR(Path) paths;
    Block *header;    /* of a loop, once it has been begun */
    Node **at_header; /* its values there */
} Join;

/* One method that is being built: the one that is compiled, or one that is inlined in it. */
typedef struct Activation {
    struct Activation *caller;
    FrameState *caller_state;
    Method *method;
    const Outline *outline;
    Profile *profile;
    unsigned depth;
    size_t frame_bytes; /* with its callers' */
    float frequency;    /* of its entry */
    Node **values;      /* by register; NULL if it has none */
    Join *joins;        /* by span */
    Join returns;

    const Span *span;
    uint32_t index;
    FrameState *state_before; /* made when it is first needed */
} Activation;

typedef struct Builder {
    Compilation *c;
    Graph *g;
    Activation *top;        /* NULL in the code that stands in for a native method */
    Join *declined;         /* where an intrinsic that gives up goes on */
    const Node *checkpoint; /* the latest, unless the handlers may have changed since */
} Builder;

static inline const Instruction *builder_pc(const Builder *b) {
    return &b->top->method->code->instructions[b->top->index];
}
static inline Observation *builder_observation(const Builder *b) { return &b->top->profile->at[b->top->index]; }
static inline bool builder_has_trapped(const Builder *b, Trap trap) {
    return observation_has_trap(builder_observation(b), trap);
}

static inline bool builder_has_probes(const Builder *b) { return b->c->has_probes && b->top && !b->top->caller; }

/* The registers that the instruction names, as in the interpreter's machine.h. */
#define VALUE(name) (b->top->values[builder_pc(b)->name])

/* ---- build.c: methods, spans and branches ---- */

/* NULL if it cannot be compiled. */
const Outline *builder_outline(Builder *b, const Method *method);
/* Builds a callee in place. `arguments` are laid out as slots. Returns its result. */
Node *build_inlined(Builder *b, Method *method, Node *const *arguments);
void build_return(Builder *b, Node *result);

/* ---- build_paths.c: forks and joins, states, and the ways out ---- */

/* Leaves the current block for the join, with a copy of these values. */
void join_add(Builder *b, Join *join, Node *const *values, size_t count);
/* Goes on from all its paths, and returns their merged values. If `live` is given, the others are NULL. */
Node **join_resume(Builder *b, Join *join, size_t count, const BitWord *live);
/* The same two, for one value, which is NULL if there is none. */
void join_add_result(Builder *b, Join *join, Node *result);
Node *join_result(Builder *b, Join *join, Type type);

/* Goes on where the test holds, and returns the other way, for build_resume. */
Path build_fork(Builder *b, Test test, float probability);
void build_resume(Builder *b, const Path *path);

/* For the interpreter to repeat the instruction; to go on after it; and to start at another of this method's. */
FrameState *state_before(Builder *b);
FrameState *state_after(Builder *b, bool has_result);
FrameState *state_at(Builder *b, uint32_t instruction);

/* Before that instruction: makes sure that escape analysis has a state there, with which it could allocate. */
void build_checkpoint(Builder *b, uint32_t instruction);

/* Each leaves the instruction to the interpreter: the first unless the test holds. */
void build_guard(Builder *b, Test test, Trap trap);
void build_exit(Builder *b, Trap trap);

typedef enum Failure { FAILURE_NULL, FAILURE_BOUNDS, FAILURE_DIVISION, FAILURE_CAST, FAILURE_ARRAY_STORE } Failure;

/* Where the test fails, the instruction throws. Once that has happened, the code throws too, and does not exit. The
 * last two are for the message: an index and a length; or an object, and for a cast the class that it should have. */
void build_check(Builder *b, Test test, Failure failure, Node *first, Node *second);
void build_null_check(Builder *b, Node *object);
void build_throw(Builder *b, Leaf thrower, Node *first, Node *second);

/* Follows a CALL or a THROW, and leads to the handlers that have run. */
void build_landings(Builder *b, bool may_return);

/* Each gives up a shortcut or an intrinsic, unless the test holds. An intrinsic must have had no effect yet. */
void build_decline_unless(Builder *b, Test test, Trap trap);
static inline void build_require(Builder *b, Test test) { build_decline_unless(b, test, TRAP_INTRINSIC); }

/* ---- The instructions ---- */

/* build_arithmetic.c. False if the opcode is not one of its own. */
bool build_arithmetic(Builder *b, Opcode opcode);

/* build_objects.c, likewise. */
bool build_object_operation(Builder *b, Opcode opcode);
Node *build_field_load(Builder *b, Node *holder, size_t offset, Type type);
Node *build_referent_load(Builder *b, Node *reference, bool keeps_alive);
Node *build_new(Builder *b, Node *cls);
Node *build_new_array(Builder *b, Node *cls, Node *length);
/* In quick code, adds the object to the instruction's observation. */
void build_observation(Builder *b, Node *object);
/* In full code, guards that an object which is not null has the one class that has been observed, if there is one. */
void build_class_guess(Builder *b, Node *object);

/* build_unlinked.c. Returns the operation that is still to be built, or OP_jump for none. */
Opcode build_unlinked(Builder *b);

/* build_calls.c, likewise. */
bool build_call_operation(Builder *b, Opcode opcode);
/* An intrinsic, a shortcut, the method inlined or a call of it, whichever is best. Returns the result. */
Node *build_invocation(Builder *b, Method *method, Node **arguments);
/* The first two of those. Where they do the job, they add their result to `done`; the rest go on. */
void build_builtin(Builder *b, Method *method, Node **arguments, Join *done);
Node *build_shortcut(Builder *b, Leaf shortcut, Node **arguments, size_t count, Type result);
/* A call of the interpreter, even if the method has machine code. */
Node *build_interpreted_call(Builder *b, Method *method, Node **arguments);
/* A result or a parameter, from the 64 bits in which it is passed. */
Node *build_from_word(Builder *b, Node *word, Type type);

/* inlining.c */
bool should_inline(Builder *b, Method *callee);

/* intrinsics.c. The function returns the result, which for a void method is `nothing`; or NULL, having added no effect,
 * if it does not apply to these arguments. */
typedef Node *Intrinsic(Builder *b, const Method *method, Node **arguments);
Intrinsic *intrinsic_for(const Method *method);
/* intrinsics_unsafe.c */
Intrinsic *unsafe_intrinsic_for(const Method *method);
