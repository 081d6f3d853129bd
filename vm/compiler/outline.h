/* outline.h: the shape of a method's register code: its spans, their loops, and which registers are live. */
#pragma once

#include "vm/compiler/lists.h"
#include "vm/interpreter/code.h"

/* Instructions that run one after another, under the same handlers. */
typedef struct Span {
    uint32_t start, end;
    /* First where it branches to: a taken branch's target and then the next span, or a switch's default and then its
     * cases. The rest are its handlers. */
    VECTOR(struct Span *) successors;
    uint32_t branch_count;
    VECTOR(struct Span *) predecessors;
    VECTOR(struct Span *) side_entries; /* a header's: the spans outside its loop that lead into the middle of it */

    uint32_t position; /* in the outline's order */
    struct Span *loop; /* the header of the innermost loop that it is in, but for its own if it is a header */
    BitWord *assigned; /* only a loop's header has this: the registers that the loop writes */
    uint8_t depth, visit;
} Span;

typedef struct Outline {
    const Method *method;
    uint32_t entry;
    const Type *entry_types; /* of each live register, unless the entry is 0 */
    Opcode *opcodes;         /* as they were at one moment: other threads may link more */
    /* Each comes before its successors, but for a loop's header, and a loop's spans lie together if they can. */
    VECTOR(Span *) spans;
    bool has_side_entries; /* only while it is being made: some loop can be entered other than at its header */
    size_t register_count, words;
    BitWord *live; /* before each instruction: what it, a later one or a handler may read */
} Outline;

/* Starts at the instruction `entry`. Wherever a loop is entered in the middle, the rest of that round is a copy outside
 * it. NULL if the method is past a limit of size. */
Outline *outline_make(Arena *arena, const Method *method, uint32_t entry);

static inline const BitWord *outline_live_before(const Outline *outline, uint32_t instruction) {
    return &outline->live[instruction * outline->words];
}

/* What must outlast the instruction, whether it returns or throws. Its own result is not among that. */
void outline_live_across(const Outline *outline, const Span *span, uint32_t instruction, BitWord *live);

static inline uint32_t branch_target(const Code *code, uint32_t instruction) {
    return instruction + code->instructions[instruction].number / (int32_t)sizeof(Instruction);
}

/* The bytecode that an instruction comes from, in the form in which the class file has it. */
static inline uint8_t bytecode_of(const Code *code, uint32_t instruction) {
    return code->bytecode.data[code->sites[instruction].bytecode_index];
}

/* The constant that a field's or a call's instruction names. */
static inline ConstantIndex constant_index_of(const Code *code, uint32_t instruction) {
    return u2_at(&code->bytecode.data[code->sites[instruction].bytecode_index + 1]);
}

/* The register code does not tell a float from an int. Not for a move or a constant. */
Type instruction_result_type(const Method *method, uint32_t index);

/* How many registers it fills, from `a` up, and where each comes from. */
static inline size_t move_count(Opcode opcode) {
    return opcode >= OP_move && opcode <= OP_move3 ? 1 + opcode - OP_move : 0;
}
static inline Register move_source(const Instruction *pc, size_t which) {
    return which == 0 ? pc->b : which == 1 ? pc->c : pc->d;
}

static inline bool opcode_is_conditional(Opcode opcode) { return opcode >= OP_if_eq && opcode <= OP_if_not_null; }
static inline bool opcode_is_switch(Opcode opcode) { return opcode == OP_table_switch || opcode == OP_lookup_switch; }
