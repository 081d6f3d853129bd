/* emitter.h: writes the instructions for a graph whose registers have been allocated. */
#pragma once

#include "vm/compiler/compilation.h"
#include "vm/compiler/x86_64/assembler.h"

/* A guard's way out, which lies after all the blocks. */
typedef struct Exit {
    Label label;
    CodeSite *site;
} Exit;

typedef struct CodeEmitter {
    Compilation *c;
    Assembler as;
    Label *labels;     /* by block */
    const Block *next; /* in the layout */
    VECTOR(Exit *) exits;
    VECTOR(CodeSite *) sites;
} CodeEmitter;

static inline unsigned bytes_of_kind(Kind kind) { return kind == KIND_INT || kind == KIND_FLOAT ? 4 : 8; }

static inline Operand result_operand(const Node *node) {
    return register_operand(node->result_register, bytes_of_kind(node->kind));
}
static inline Operand scratch_operand(unsigned bytes) { return register_operand(TARGET_SCRATCH, bytes); }
static inline Operand input_operand(const Node *node, size_t input, unsigned bytes) {
    return node->input_registers[input] == NO_REGISTER ? immediate_operand(node->inputs[input]->number)
                                                       : register_operand(node->input_registers[input], bytes);
}

static inline Operand access_operand(const Node *node) {
    return memory_operand(node->input_registers[ACCESS_BASE], node->input_registers[ACCESS_INDEX], node->shift,
                          node->number, 1 << type_shift(node->type));
}

static inline Label *new_label(CodeEmitter *e) { return ARENA_NEW(&e->c->arena, Label, 1); }

/* The processor's conditions, each next to its negation, in the order of Comparison. */
typedef struct Flags {
    Comparison comparison;
    bool is_floating_equality; /* NaN sets the zero flag too, and is told by parity */
} Flags;

/* ---- emit_values.c ---- */

/* Of all 64 bits, between any two registers. */
void emit_register_move(CodeEmitter *e, unsigned to, unsigned from);
void emit_move(CodeEmitter *e, const Node *move);
void emit_computation(CodeEmitter *e, const Node *node);

/* Compares the node's first two inputs. */
Flags emit_comparison(CodeEmitter *e, const Node *node);
void emit_jump_if(CodeEmitter *e, Flags flags, bool holds, const Label *label);
