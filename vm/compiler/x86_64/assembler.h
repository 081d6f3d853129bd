/* assembler.h: a buffer of instructions, which Zydis encodes, with labels. It can be put anywhere in the cache. */
#pragma once

#include "vm/compiler/x86_64/target.h"

#include <Zydis/Zydis.h>

typedef ZydisEncoderOperand Operand;

typedef struct Label {
    uint32_t offset;
    bool is_bound;
} Label;

/* A field that is filled in once the code has its address. */
typedef struct Fixup {
    uint32_t end; /* of the field */
    const Label *label;
    const uint8_t *outside; /* instead of a label */
    bool is_absolute;       /* 8 bytes; otherwise 4, that count from the field's end */
} Fixup;

typedef struct Assembler {
    Arena *arena;
    VECTOR(uint8_t) bytes; /* not in the arena */
    VECTOR(Fixup) fixups;
    bool has_failed; /* it was asked for an instruction that the processor does not have */
} Assembler;

/* `reg` is one of target.h's. `bytes` says which part of an integer register, and does not matter for the others. */
Operand register_operand(unsigned reg, unsigned bytes);
Operand immediate_operand(int64_t value);
/* Either register may be NO_REGISTER. If both are, the offset is any address that target_can_reach. */
Operand memory_operand(int base, int index, unsigned shift, int64_t offset, unsigned bytes);

void assemble(Assembler *as, ZydisMnemonic mnemonic, ZydisInstructionAttributes prefixes, const Operand operands[],
              size_t count);

#define OPERANDS(...) (const Operand[]){__VA_ARGS__}, sizeof((const Operand[]){__VA_ARGS__}) / sizeof(Operand)
#define ASSEMBLE_AS(as, mnemonic, ...) assemble(as, mnemonic, 0, OPERANDS(__VA_ARGS__))
#define ASSEMBLE(as, NAME, ...) ASSEMBLE_AS(as, ZYDIS_MNEMONIC_##NAME, __VA_ARGS__)
#define ASSEMBLE_LOCKED(as, NAME, ...) assemble(as, ZYDIS_MNEMONIC_##NAME, ZYDIS_ATTRIB_HAS_LOCK, OPERANDS(__VA_ARGS__))
#define ASSEMBLE_BARE(as, NAME) assemble(as, ZYDIS_MNEMONIC_##NAME, 0, NULL, 0)

/* The label must last until assembler_finish. */
void assembler_bind(Assembler *as, Label *label);
void assemble_jump(Assembler *as, ZydisMnemonic mnemonic, const Label *label);
void assemble_call(Assembler *as, const uint8_t *address);
void assemble_address_of(Assembler *as, unsigned reg, const Label *label);
/* Data: the label's address. */
void assemble_pointer_to(Assembler *as, const Label *label);
/* With instructions that do nothing. */
void assembler_align(Assembler *as, size_t alignment);

static inline uint32_t assembler_offset(const Assembler *as) { return as->bytes.count; }

/* Copies the code to `start`, unless that is NULL, and frees the buffer. */
void assembler_finish(Assembler *as, uint8_t *start);
