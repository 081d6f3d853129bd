/* assemble.c: puts a method's translated blocks in order, and makes its Code. */
#include "vm/interpreter/emitter.h"

static bool is_emitted(const Block *block) { return block->emitted_end != 0; }

/* Every block ends in a jump, a return or a throw. A jump to the very next instruction is dropped. */
static void drop_jump_to(const Emitter *emitter, uint32_t *end, const Block *next, uint32_t *position) {
    const Emitted *last = &emitter->emitted.items[*end - 1];
    if (last->site.opcode == OP_jump && last->target == next) {
        --*end;
        --*position;
    }
}

static uint32_t place_blocks(Emitter *emitter) {
    uint32_t position = emitter->prologue_length, *previous_end = &emitter->prologue_length;
    FOR_EACH(entry, &emitter->flow.blocks) {
        Block *block = *entry;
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

static void list_catches(const Emitter *emitter, Code *code) {
    const Class *holder = emitter->method->holder;
    VECTOR(Catch) catches = {0};
    const Block *previous = NULL;
    FOR_EACH(entry, &emitter->flow.blocks) {
        const Block *block = *entry;
        if (!is_emitted(block))
            continue;
        if (!previous || !blocks_have_same_catches(previous, block))
            for (const BlockCatch *catch = block->catches; catch != block->catches + block->catch_count; catch ++)
                VECTOR_PUSH(&catches, (Catch){block->position, 0, catch->target->position,
                                              catch->type ? constant_text(holder->file, catch->type) : NULL});
        for (size_t i = catches.count - block->catch_count; i < catches.count; i++)
            catches.items[i].end = block->position + block->emitted_end - block->emitted_start;
        previous = block;
    }
    code->catches =
        catches.count ? metaspace_copy(holder->metaspace, catches.items, catches.count * sizeof(Catch)) : NULL;
    code->catch_count = catches.count;
    VECTOR_FREE(&catches);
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
    list_catches(emitter, code);
    for (size_t i = 0; i < count; i++)
        code_install(code, i);
    return code;
}
