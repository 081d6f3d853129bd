/* assemble.c: puts a method's translated blocks in order, and makes its Code. */
#include "vm/interpreter/emitter.h"

static bool is_emitted(const FlowBlock *block) { return block->emitted_end != 0; }

/* Every block ends in a jump, a return or a throw. A jump to the very next instruction is dropped. */
static void drop_jump_to(const Emitter *emitter, uint32_t *end, const FlowBlock *next, uint32_t *position) {
    const Emitted *last = &emitter->emitted.items[*end - 1];
    if (last->site.opcode == OP_jump && last->target == next) {
        --*end;
        --*position;
    }
}

static uint32_t place_blocks(Emitter *emitter) {
    uint32_t position = emitter->prologue_length, *previous_end = &emitter->prologue_length;
    FOR_EACH(entry, &emitter->flow.blocks) {
        FlowBlock *block = *entry;
        if (!is_emitted(block))
            continue;
        if (previous_end)
            drop_jump_to(emitter, previous_end, block, &position);
        block->position = position;
        position += block->emitted_end - block->emitted_start;
        previous_end = bytecode_is_switch(block->last->code) ? NULL : &block->emitted_end; /* its jumps are a table */
    }
    return position;
}

static void copy_out(const Emitter *emitter, const Code *code, uint32_t start, uint32_t end, uint32_t position) {
    for (const Emitted *emitted = &emitter->emitted.items[start]; start < end; start++, emitted++, position++) {
        Instruction *instruction = &code->instructions[position];
        instruction->key = emitted->instruction.key;
        instruction->number = emitted->instruction.number;
        if (emitted->target)
            instruction->number =
                ((int32_t)emitted->target->position - (int32_t)position) * (int32_t)sizeof *instruction;
        code->sites[position] = emitted->site;
    }
}

/* The blocks under one cover lie together, because each copy's are in the order of the bytecode. */
static void measure_covers(const Flow *flow) {
    FOR_EACH(entry, &flow->blocks) {
        const FlowBlock *block = *entry;
        for (FlowBlock *cover = block->cover; cover && is_emitted(block); cover = cover->cover) {
            cover->position = cover->end_position ? cover->position : block->position;
            cover->end_position = block->position + block->emitted_end - block->emitted_start;
        }
    }
}

/* Sorts by counting: a handler comes before those of later rows, wherever its pieces lie. */
static void list_catches(const Emitter *emitter, Code *code) {
    const Flow *flow = &emitter->flow;
    const Class *holder = emitter->method->holder;
    uint32_t *row_end = ARENA_NEW(flow->arena, uint32_t, flow->code.handlers.count);
    measure_covers(flow);
    FOR_EACH(cover, &flow->covers)
        for (size_t i = 0; i < (*cover)->successor_count; i++)
            row_end[(*cover)->rows[i]]++;
    for (size_t row = 0; row < flow->code.handlers.count; row++)
        row_end[row] = code->catch_count += row_end[row];
    Catch *catches = METASPACE_NEW(holder->metaspace, Catch, code->catch_count);
    FOR_EACH(entry, &flow->covers) {
        const FlowBlock *cover = *entry;
        for (size_t i = 0; i < cover->successor_count; i++) {
            ConstantIndex type = table_cell(flow->code.handlers, cover->rows[i], HANDLER_TYPE);
            catches[--row_end[cover->rows[i]]] =
                (Catch){cover->position, cover->end_position, cover->successors[i]->position,
                        type ? constant_text(holder->file, type) : NULL, false};
        }
    }
    code->catches = catches;
}

Code *emitter_assemble(Emitter *emitter) {
    Metaspace *metaspace = emitter->method->holder->metaspace;
    uint32_t count = place_blocks(emitter);
    Code *code = METASPACE_NEW(metaspace, Code, 1);
    *code = (Code){
        .instructions = METASPACE_NEW(metaspace, Instruction, count),
        .sites = METASPACE_NEW(metaspace, Site, count),
        .maps = metaspace_copy(metaspace, emitter->maps.items, emitter->maps.count * sizeof(BitWord)),
        .bytecode = emitter->flow.code.bytecode,
        .instruction_count = count,
        .map_words = emitter->map_words,
        .locked_from = emitter->prologue_length,
        .stack_base = emitter->stack_base,
    };
    if (emitter->has_dynamic_calls)
        code->call_sites = METASPACE_NEW(metaspace, _Atomic Resolution, code->bytecode.length / INVOKEDYNAMIC_BYTES);
    copy_out(emitter, code, 0, emitter->prologue_length, 0);
    FOR_EACH(block, &emitter->flow.blocks)
        copy_out(emitter, code, (*block)->emitted_start, (*block)->emitted_end, (*block)->position);
    if (emitter->flow.covers.count)
        list_catches(emitter, code);
    for (size_t i = 0; i < count; i++)
        code_install(code, i);
    return code;
}
