/* checker.h: the type checker (JVMS 4.10.1), which makes one pass over each method. Private to this folder.
 *
 * Failure is sticky. The first rejection is the one that is kept; after it every function here is still safe to call,
 * yields KIND_TOP and loads nothing. So a rule reads straight through, and the pass looks once per instruction. */
#pragma once

#include "vm/base/vector.h"
#include "vm/classfile/bytecode.h"
#include "vm/loader/verifier/types.h"
#include "vm/thread/thread.h"

typedef enum RejectionKind {
    REJECTED_CODE,      /* a VerifyError */
    REJECTED_TABLE,     /* a ClassFormatError: some table does not fit the code */
    REJECTED_STACK_MAP, /* a ClassFormatError that even a class of version 50 is not forgiven */
} RejectionKind;

typedef struct Rejection {
    RejectionKind kind;
    char *message; /* the caller frees it; NULL if the class passed, or an exception is pending */
} Rejection;

/* The usable locals of a stack map frame, from the highest down. Frames share tails, so that a table takes memory in
 * proportion to its bytes. */
typedef struct Local {
    SlotType type;
    uint16_t index;
    const struct Local *below;
} Local;

/* Shared by consecutive frames with the same locals, and so is the work of matching them. */
typedef struct MapLocals {
    const Local *highest;
    uint32_t size; /* in slots, unusable ones included */
    bool this_is_uninitialized;
    uint64_t matched_version; /* the last version of the checker's locals that was found to fit */
    uint32_t guards_until;    /* the end of the furthest-reaching handler, so far, whose frame has these */
    uint32_t guard_target;
} MapLocals;

typedef struct MapFrame {
    MapLocals *locals;
    const SlotType *stack;
    uint32_t depth;
} MapFrame;

/* What is known about one bytecode index. */
typedef struct Position {
    const MapFrame *frame;
    uint16_t first_handler; /* 1 + the first row of the exception table that starts here */
    bool starts_instruction;
} Position;

typedef struct Checker {
    Thread *thread;
    Class *cls;
    SlotType this_type;
    bool failed;
    Rejection rejection;

    /* The method. */
    const Method *method;
    CodeAttribute code;
    Arena arena;
    Position *positions;
    uint16_t *next_handler; /* by row: continues `first_handler` */
    VECTOR(Decoded) instructions;
    VECTOR(MapLocals *) guards; /* of the handlers that cover the instruction, and perhaps of some that have ended */
    uint64_t guarded_version;

    /* The frame before the instruction, then after it. */
    const Decoded *instruction;
    SlotType *stack, *locals; /* with room for any method of the class */
    uint32_t depth;
    bool this_is_uninitialized;
    VECTOR(uint16_t) used_locals; /* all the others are KIND_TOP */
    uint64_t version;             /* changes whenever the locals do */
    const MapLocals *adopted;     /* what the locals still equal, if anything */

    /* Scratch. */
    VECTOR(SlotType) parameters;
    VECTOR(const Local *) differing;
} Checker;

/* ---- method.c ---- */

Rejection check_methods(Thread *thread, Class *cls);

/* That the present locals suit every handler that covers the instruction. */
void check_guards(Checker *checker);

/* ---- rejection.c: each returns false ---- */

bool reject(Checker *checker, const char *format, ...) PRINTF_LIKE(2);
bool reject_table(Checker *checker, const char *format, ...) PRINTF_LIKE(2);
bool reject_stack_map(Checker *checker, const char *problem);

/* Why a rejection happens: `found` does not suit `wanted`. */
typedef struct Mismatch {
    const char *place; /* "stack" or "locals"; NULL if the frames differ other than by a type */
    uint32_t index;
    SlotType found, wanted;
} Mismatch;
bool reject_mismatch(Checker *checker, const Mismatch *mismatch, const char *format, ...) PRINTF_LIKE(3);

/* ---- types.c ---- */

typedef uint32_t ConstantTags;
#define TAG_BIT(tag) ((ConstantTags)1 << (tag))

bool require_constant(Checker *checker, ConstantIndex index, ConstantTags allowed);
SlotType class_constant_type(Checker *checker, ConstantIndex index);

/* Requires a class's type, not an array's. */
Class *load_type(Checker *checker, SlotType type);

bool is_assignable_slowly(Checker *checker, SlotType from, SlotType to);
static inline bool is_assignable(Checker *checker, SlotType from, SlotType to) {
    return types_equal(from, to) || is_assignable_slowly(checker, from, to);
}

/* ---- stack_map.c ---- */

/* Puts the table's frames at their positions, and returns the frame on entry. */
MapFrame read_stack_map(Checker *checker);

/* ---- frame.c ---- */

void push_type(Checker *checker, SlotType type);
/* Returns what was there, which may be more precise than what was wanted. */
SlotType pop_type(Checker *checker, SlotType wanted);

/* Pops this many slots, which must hold whole values. They stay readable above the stack. */
void pop_slots(Checker *checker, uint32_t count);
void push_slots(Checker *checker, const SlotType *slots, uint32_t count);

SlotType load_local(Checker *checker, uint32_t index, SlotType wanted);
void store_local(Checker *checker, uint32_t index, SlotType type);

/* A constructor has run: every copy of `from` becomes `to`. */
void replace_type(Checker *checker, SlotType from, SlotType to);
void mark_this_initialized(Checker *checker);

void adopt_frame(Checker *checker, const MapFrame *frame);

/* These describe any difference in `mismatch`, and do not reject. */
bool locals_match(Checker *checker, MapLocals *target, Mismatch *mismatch);
bool frame_matches(Checker *checker, const SlotType *stack, uint32_t depth, const MapFrame *target, Mismatch *mismatch);

/* The frame at a branch's or a handler's target. Rejects if there is none. */
const MapFrame *frame_at_target(Checker *checker, int32_t target);
void check_branch(Checker *checker, int32_t target);

/* ---- instructions.c and members.c: each takes the frame over the present instruction ---- */

void check_instruction(Checker *checker);
void check_field_use(Checker *checker);
void check_invocation(Checker *checker);
