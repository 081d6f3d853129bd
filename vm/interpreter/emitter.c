/* emitter.c: see emitter.h. */
#include "vm/interpreter/emitter.h"

#define MOST_UNSETTLED_OPERANDS 64

/* ---- Instructions and maps ---- */

Instruction *emit(Emitter *emitter, Opcode opcode, Register a, Register b) {
    Emitted *emitted = VECTOR_EXTEND(&emitter->emitted, 1);
    *emitted =
        (Emitted){.instruction = {.a = a, .b = b}, .site = {.bytecode_index = emitter->bytecode->at, .opcode = opcode}};
    return &emitted->instruction;
}

static uint32_t settled_below(const Emitter *emitter, uint32_t depth) {
    return size_min(emitter->settled_depth, depth);
}

/* One word of the map of the settled operands below `depth`. */
static BitWord settled_word(const Emitter *emitter, size_t word, uint32_t depth) {
    size_t end = stack_register(emitter, settled_below(emitter, depth));
    if (word != end / WORD_BITS)
        return word < end / WORD_BITS ? emitter->settled_map[word] : 0;
    return emitter->settled_map[word] & (((BitWord)1 << end % WORD_BITS) - 1);
}

/* Has `locals`, and what `more` needs on entry if it is given. Neighbours mostly have the same map, and then share it.
 */
static uint32_t add_map(Emitter *emitter, const BitWord *locals, const FlowBlock *more, uint32_t depth) {
    size_t words = emitter->map_words;
    BitWord *map = VECTOR_EXTEND(&emitter->maps, words);
    for (size_t i = 0; i < words; i++)
        map[i] = settled_word(emitter, i, depth);
    for (size_t i = 0; i < emitter->flow.words; i++)
        map[i] |= locals[i] | (more ? more->live_in[i] : 0);
    for (const Operand *operand = emitter->stack + settled_below(emitter, depth); operand < emitter->stack + depth;
         operand++)
        if (operand->kind == OPERAND_REGISTER && operand->is_reference)
            bit_assign(map, operand->reg, true);
    if (emitter_is_synchronized(emitter))
        bit_assign(map, lock_register(emitter), true);
    if (map > emitter->maps.items && memcmp(map - words, map, words * sizeof *map) == 0)
        emitter->maps.count -= words;
    return emitter->maps.count - words;
}

static Emitted *emitted_of(Instruction *instruction) { return CONTAINER_OF(instruction, Emitted, instruction); }

Instruction *emit_with_map(Emitter *emitter, Opcode opcode, Register a, Register b) {
    Instruction *instruction = emit(emitter, opcode, a, b);
    emitted_of(instruction)->site.map =
        add_map(emitter, emitter->live_locals, emitter->block->cover, emitter->depth_before);
    return instruction;
}

Instruction *emit_link(Emitter *emitter, Register a, Register b, uint8_t input_count) {
    Instruction *instruction = emit_with_map(emitter, OP_link, a, b);
    emitted_of(instruction)->site.input_count = input_count;
    return instruction;
}

static void enqueue(Emitter *emitter, FlowBlock *block) {
    if (!block->is_queued)
        VECTOR_PUSH(&emitter->queue, block);
    block->is_queued = true;
}

/* Takes the settled stack to the block. A position there is a reference only if it is one on every path: the verifier
 * lets unusable values differ. */
static void reach(Emitter *emitter, FlowBlock *block) {
    size_t words = words_for(stack_register(emitter, emitter->depth));
    bool is_new = !block->stack_references, changed = is_new;
    if (is_new) {
        block->stack_references = ARENA_NEW(emitter->flow.arena, BitWord, words);
        block->stack_depth = emitter->depth;
    }
    for (size_t i = 0; i < words; i++) {
        BitWord before = is_new ? ~(BitWord)0 : block->stack_references[i];
        block->stack_references[i] = before & settled_word(emitter, i, emitter->depth);
        changed |= block->stack_references[i] != before;
    }
    if (changed)
        enqueue(emitter, block);
}

Instruction *emit_branch(Emitter *emitter, Opcode opcode, FlowBlock *target) {
    reach(emitter, target);
    Instruction *instruction = emit(emitter, opcode, 0, 0);
    emitted_of(instruction)->target = target;
    emitted_of(instruction)->site.map = add_map(emitter, target->live_in, NULL, emitter->depth);
    return instruction;
}

void emit_copy(Emitter *emitter, Register to, Operand from) {
    if (from.kind == OPERAND_REGISTER && from.reg != to)
        emit(emitter, OP_move, to, from.reg);
    if (from.kind != OPERAND_CONSTANT)
        return;
    emit(emitter, OP_const, to, from.type)->number = (int32_t)from.bits;
    if (from.bits != (int32_t)from.bits)
        emit(emitter, OP_const_high, to, 0)->number = (int32_t)(from.bits >> 32);
}

/* ---- Starting ---- */

/* Makes the operands from this position up settled ones, which are references if `settled_map` says so. */
static void assume_settled(Emitter *emitter, uint32_t position) {
    for (; position < emitter->depth; position++) {
        Register own = stack_register(emitter, position);
        emitter->stack[position] =
            (Operand){.kind = OPERAND_REGISTER, .is_reference = bit_test(emitter->settled_map, own), .reg = own};
    }
    emitter->settled_depth = emitter->depth;
}

static void reach_handlers(Emitter *emitter, FlowBlock *cover) {
    if (!cover || cover->is_queued)
        return;
    cover->is_queued = true;
    emitter->depth = 1;
    bit_assign(emitter->settled_map, stack_register(emitter, 0), true);
    assume_settled(emitter, 0);
    for (size_t i = 0; i < cover->successor_count; i++)
        reach(emitter, cover->successors[i]);
    reach_handlers(emitter, cover->cover);
}

/* The previous block's operands stay, as far up as they are already right. */
void emitter_begin_block(Emitter *emitter, FlowBlock *block) {
    reach_handlers(emitter, block->cover);
    block->is_queued = false;
    emitter->depth = block->stack_depth;
    size_t words = words_for(stack_register(emitter, emitter->depth)), same = 0;
    while (same < words && emitter->settled_map[same] == block->stack_references[same])
        same++;
    memcpy(emitter->settled_map, block->stack_references, words * sizeof(BitWord));
    assume_settled(emitter,
                   settled_below(emitter, size_max(same * WORD_BITS, emitter->stack_base) - emitter->stack_base));
}

void emitter_begin_bytecode(Emitter *emitter, const Decoded *bytecode) {
    emitter->bytecode = bytecode;
    emitter->depth_before = emitter->depth;
    if (emitter->depth > emitter->settled_depth + MOST_UNSETTLED_OPERANDS)
        settle_from(emitter, 0);
}

/* ---- The operand stack ---- */

static void push(Emitter *emitter, Type type, Operand operand) {
    emitter->settled_depth = settled_below(emitter, emitter->depth);
    operand.is_reference = type == TYPE_REFERENCE;
    if (type_slots(type) > 0)
        emitter->stack[emitter->depth++] = operand;
    if (type_slots(type) > 1)
        emitter->stack[emitter->depth++] = (Operand){.kind = OPERAND_UPPER_HALF};
}

void push_register(Emitter *emitter, Type type, Register reg) {
    push(emitter, type, (Operand){.kind = OPERAND_REGISTER, .reg = reg});
}
void push_constant(Emitter *emitter, Type type, int64_t bits) {
    push(emitter, type, (Operand){.kind = OPERAND_CONSTANT, .type = type, .bits = bits});
}

Operand *pop(Emitter *emitter, Type type) { return &emitter->stack[emitter->depth -= type_slots(type)]; }

static Register own_register(const Emitter *emitter, const Operand *operand) {
    return stack_register(emitter, operand - emitter->stack);
}

static bool is_elsewhere(const Emitter *emitter, const Operand *operand) {
    return operand->kind == OPERAND_REGISTER && operand->reg != own_register(emitter, operand);
}

/* Records that the operand is about to be settled, and returns the register to copy it from. */
static Register mark_settled(const Emitter *emitter, Operand *operand) {
    Register own = own_register(emitter, operand), source = operand->kind == OPERAND_REGISTER ? operand->reg : own;
    operand->kind = OPERAND_REGISTER;
    operand->reg = own;
    return source;
}

static void settle(Emitter *emitter, Operand *operand) {
    emit_copy(emitter, own_register(emitter, operand), *operand);
    mark_settled(emitter, operand);
}

Register operand_register(Emitter *emitter, Operand *operand) {
    if (operand->kind != OPERAND_REGISTER)
        settle(emitter, operand);
    return operand->reg;
}

/* Constants go first, so that the moves, three at a time, come right before the call that they can fuse with. */
void settle_from(Emitter *emitter, uint32_t position) {
    uint32_t settled = settled_below(emitter, emitter->depth);
    Operand *start = emitter->stack + size_max(position, settled), *end = emitter->stack + emitter->depth;
    for (Operand *operand = start; operand < end; operand++)
        if (operand->kind == OPERAND_CONSTANT)
            settle(emitter, operand);
    for (Operand *operand = start; operand < end; operand++) {
        if (!is_elsewhere(emitter, operand))
            continue;
        size_t count = size_min(end - operand, 3);
        while (!is_elsewhere(emitter, &operand[count - 1]))
            count--;
        Instruction *move =
            emit(emitter, OP_move + count - 1, own_register(emitter, operand), mark_settled(emitter, operand));
        move->c = count > 1 ? mark_settled(emitter, &operand[1]) : 0;
        move->d = count > 2 ? mark_settled(emitter, &operand[2]) : 0;
    }
    if (position > settled)
        return;
    for (const Operand *operand = start; operand < end; operand++)
        bit_assign(emitter->settled_map, own_register(emitter, operand), operand->is_reference);
    assume_settled(emitter, settled);
}

void settle_copies_of(Emitter *emitter, Register local) {
    Operand *end = emitter->stack + emitter->depth;
    for (Operand *operand = emitter->stack + settled_below(emitter, emitter->depth); operand < end; operand++)
        if (operand->kind == OPERAND_REGISTER && operand->reg == local)
            settle(emitter, operand);
}

Register result_register(Emitter *emitter) {
    const Decoded *next = emitter->bytecode + 1, *last = emitter->block->last;
    if (next < last && next->code == BC_DUP)
        next++;
    if (next > last || !bytecode_is_store(next->code))
        return stack_register(emitter, emitter->depth);
    settle_copies_of(emitter, next->index);
    return next->index;
}

/* An operand that lies at or above `base` moves with its position; any other only records where it is. */
static void relocate(Emitter *emitter, uint32_t to, uint32_t from, uint32_t base) {
    Operand *operand = &emitter->stack[to];
    *operand = emitter->stack[from];
    if (operand->kind == OPERAND_REGISTER && operand->reg >= stack_register(emitter, base))
        settle(emitter, operand);
}

void duplicate(Emitter *emitter, uint32_t count, uint32_t skipped) {
    uint32_t top = emitter->depth, base = top - count - skipped;
    emitter->settled_depth = settled_below(emitter, skipped ? base : top);
    emitter->depth += count;
    if (!skipped) {
        memcpy(&emitter->stack[top], &emitter->stack[base], count * sizeof(Operand));
        return;
    }
    for (uint32_t position = top; position-- > base;)
        relocate(emitter, position + count, position, base);
    for (uint32_t i = 0; i < count; i++)
        relocate(emitter, base + i, top + i, base);
}
