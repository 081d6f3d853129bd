/* emitter.h: the translator's operand stack, and its output.
 *
 * Pushing a local or a constant emits nothing: the operand only records where its value is. It is "settled", moved to
 * the register of its own stack position, only when it has to be: as an argument, at the end of a block, or before its
 * local is overwritten. An operand in another's stack register is always above that one, which is settled.
 *
 * A stack may be thousands deep, so nothing walks all of it: the bottom is known to be settled, and has a map ready. */
#pragma once

#include "vm/interpreter/flow.h"

typedef enum __attribute__((packed)) OperandKind {
    OPERAND_REGISTER,
    OPERAND_CONSTANT,
    OPERAND_UPPER_HALF, /* of a long or a double: holds nothing */
} OperandKind;

typedef struct Operand {
    OperandKind kind;
    bool is_reference;
    Type type; /* of a constant */
    Register reg;
    int64_t bits;
} Operand;

typedef struct Emitted {
    Instruction instruction;
    Site site;
    FlowBlock *target; /* of a branch */
} Emitted;

/* Where a frame that is at one bytecode keeps its locals, and the operands below those that the bytecode takes. */
typedef struct FrameLayout {
    uint32_t bytecode_index;
    Operand *locals, *operands;
    size_t local_count, operand_count;
} FrameLayout;

/* Translates once more a method that has a frame, since Code does not keep this. The result lies in the arena. */
FrameLayout translate_for_layout(Method *method, uint32_t bytecode_index, Arena *arena);

typedef struct Emitter {
    Method *method;
    Flow flow;
    Register stack_base;
    size_t map_words;

    Operand *stack;
    uint32_t depth;
    uint32_t depth_before;  /* operands that this bytecode has popped stay in its maps */
    uint32_t settled_depth; /* may exceed `depth`, until the next push */
    BitWord *settled_map;   /* of the operands below `settled_depth`; its higher bits mean nothing */
    BitWord *live_locals;
    const FlowBlock *block;
    const Decoded *bytecode;

    VECTOR(Emitted) emitted;
    VECTOR(BitWord) maps;
    VECTOR(FlowBlock *) queue; /* blocks to translate, or to translate again */
    uint32_t prologue_length;
    bool has_dynamic_calls;
    FrameLayout *wanted_layout; /* usually NULL */
} Emitter;

static inline bool emitter_is_synchronized(const Emitter *emitter) { return emitter->method->flags & ACC_SYNCHRONIZED; }
static inline Register lock_register(const Emitter *emitter) { return emitter->stack_base - 1; }
static inline Register stack_register(const Emitter *emitter, size_t position) {
    return emitter->stack_base + position;
}

/* Only an instruction that may reach a safepoint or throw needs a map. Both results last until the next emission. */
Instruction *emit(Emitter *emitter, Opcode opcode, Register a, Register b);
Instruction *emit_with_map(Emitter *emitter, Opcode opcode, Register a, Register b);

/* With a map. It will read `input_count` registers from `b` up. */
Instruction *emit_link(Emitter *emitter, Register a, Register b, uint8_t input_count);

/* Requires a settled stack. Also queues the target. */
Instruction *emit_branch(Emitter *emitter, Opcode opcode, FlowBlock *target);

void emit_copy(Emitter *emitter, Register to, Operand from);

void push_register(Emitter *emitter, Type type, Register reg);
void push_constant(Emitter *emitter, Type type, int64_t bits);

/* The result stays valid until the next push. */
Operand *pop(Emitter *emitter, Type type);

/* Where the operand is, settling it if it is a constant. */
Register operand_register(Emitter *emitter, Operand *operand);
static inline Register pop_register(Emitter *emitter, Type type) {
    return operand_register(emitter, pop(emitter, type));
}

/* Where this bytecode should put its result: straight in a local, if the next one would store it there. */
Register result_register(Emitter *emitter);

/* Settles the operands from this position up. */
void settle_from(Emitter *emitter, uint32_t position);
void settle_copies_of(Emitter *emitter, Register local);

/* The dup family: copies the top `count` positions to below `skipped` more. */
void duplicate(Emitter *emitter, uint32_t count, uint32_t skipped);

void emitter_begin_bytecode(Emitter *emitter, const Decoded *bytecode);

/* Starts a block from its recorded stack, and queues its handlers. */
void emitter_begin_block(Emitter *emitter, FlowBlock *block);

/* Such a call becomes OP_construct. */
bool calls_object_constructor(const ClassFile *file, const Decoded *bytecode);

/* Lays the blocks out in the class's metaspace. */
Code *emitter_assemble(Emitter *emitter);
