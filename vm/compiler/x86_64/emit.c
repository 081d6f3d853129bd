/* emit.c: lays the blocks out, and emits their accesses to memory, calls and jumps. See emitter.h. */
#include "vm/compiler/x86_64/emitter.h"

#include "vm/code/code_cache.h"

#define LOOP_ALIGNMENT 16

static void add_site(CodeEmitter *e, CodeSite *site, uint32_t offset) {
    site->offset = offset;
    LIST_PUSH(&e->c->arena, &e->sites, site);
}

static void call_stub(CodeEmitter *e, Stub stub, CodeSite *site) {
    assemble_call(&e->as, stub_address(stub));
    if (site)
        add_site(e, site, assembler_offset(&e->as));
}

/* ---- Memory ---- */

static Operand accessed_memory(CodeEmitter *e, const Node *node) {
    if (node->site)
        add_site(e, node->site, assembler_offset(&e->as) + 1); /* see target_recover_from_fault */
    return access_operand(node);
}

static ZydisMnemonic move_for(Type type) {
    switch (type) {
    case TYPE_FLOAT: return ZYDIS_MNEMONIC_VMOVSS;
    case TYPE_DOUBLE: return ZYDIS_MNEMONIC_VMOVSD;
    default: return ZYDIS_MNEMONIC_MOV;
    }
}

static ZydisMnemonic load_for(Type type) {
    if (type == TYPE_BYTE || type == TYPE_SHORT)
        return ZYDIS_MNEMONIC_MOVSX;
    return type == TYPE_BOOLEAN || type == TYPE_CHAR ? ZYDIS_MNEMONIC_MOVZX : move_for(type);
}

static void emit_load(CodeEmitter *e, const Node *node) {
    ASSEMBLE_AS(&e->as, load_for(node->type), result_operand(node), accessed_memory(e, node));
}

static void emit_store(CodeEmitter *e, const Node *node) {
    unsigned bytes = 1 << type_shift(node->type);
    Operand value = input_operand(node, ACCESS_VALUE, bytes);
    if (value.type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        value.imm.s = bytes == 1 ? (int8_t)value.imm.s : bytes == 2 ? (int16_t)value.imm.s : value.imm.s;
    ASSEMBLE_AS(&e->as, move_for(node->type), accessed_memory(e, node), value);
}

static void emit_atomic(CodeEmitter *e, const Node *node) {
    unsigned bytes = bytes_of_kind(node->kind);
    if (node->operation == NODE_EXCHANGE) {
        emit_register_move(e, RAX, node->input_registers[ACCESS_EXPECTED]);
        ASSEMBLE_LOCKED(&e->as, CMPXCHG, accessed_memory(e, node), input_operand(node, ACCESS_VALUE, bytes));
        return;
    }
    emit_register_move(e, TARGET_SCRATCH, node->input_registers[ACCESS_VALUE]);
    ASSEMBLE_LOCKED(&e->as, XADD, accessed_memory(e, node), scratch_operand(bytes));
    emit_register_move(e, node->result_register, TARGET_SCRATCH);
}

/* ---- Calls ---- */

static Operand thread_member(size_t offset, unsigned bytes) {
    return memory_operand(TARGET_THREAD, NO_REGISTER, 0, (int64_t)offset, bytes);
}

static void call_far(CodeEmitter *e, int64_t address) {
    if (address != (int32_t)address && target_can_reach(address)) {
        assemble_call(&e->as, (const uint8_t *)address);
        return;
    }
    ASSEMBLE(&e->as, MOV, scratch_operand(8), immediate_operand(address));
    ASSEMBLE(&e->as, CALL, scratch_operand(8));
}

static void emit_java_call(CodeEmitter *e, const Node *node) {
    if (node->number)
        call_far(e, (intptr_t)stub_call_interpreter);
    else
        ASSEMBLE(&e->as, CALL, memory_operand(TARGET_RESULT, NO_REGISTER, 0, offsetof(Method, machine_entry), 8));
    add_site(e, node->site, assembler_offset(&e->as));
}

/* An Answer comes back in two registers. */
static void emit_shortcut_call(CodeEmitter *e, const Node *node) {
    ASSEMBLE(&e->as, LEA, register_operand(RDI, 8), thread_member(offsetof(Thread, arguments), 8));
    call_far(e, node->number);
    ASSEMBLE(&e->as, MOV, thread_member(offsetof(Thread, shortcut_has_answered), 1), register_operand(RDX, 1));
}

static void emit_saving_call(CodeEmitter *e, const Node *node) {
    ASSEMBLE(&e->as, MOV, scratch_operand(8), immediate_operand(node->number));
    call_stub(e, (node->operation == NODE_CALL_LEAF ? STUB_LEAF : STUB_RUNTIME) + (node->type == TYPE_DOUBLE),
              node->site);
    if (node->is_used)
        ASSEMBLE(&e->as, MOV, result_operand(node), scratch_operand(bytes_of_kind(node->kind)));
}

static void adjust_stack(CodeEmitter *e, ZydisMnemonic mnemonic) {
    if (e->c->code->frame_words)
        ASSEMBLE_AS(&e->as, mnemonic, register_operand(RSP, 8),
                    immediate_operand((int64_t)(e->c->code->frame_words * sizeof(uintptr_t))));
}

/* ---- Control ---- */

static bool only_jumps(const Block *block) {
    return block->nodes.count == 1 && block->nodes.items[0]->operation == NODE_JUMP && block->predecessors.count;
}

/* Every loop has a poll, so this ends. */
static const Block *destination(const Block *block) {
    while (only_jumps(block))
        block = block->successors.items[0];
    return block;
}

static Label *label_of(const CodeEmitter *e, const Block *block) { return &e->labels[destination(block)->position]; }

static void go_to(CodeEmitter *e, const Block *block) {
    if (destination(block) != e->next)
        assemble_jump(&e->as, ZYDIS_MNEMONIC_JMP, label_of(e, block));
}

static void emit_branch(CodeEmitter *e, const Node *node, Block *const ways[]) {
    bool jumps_if_true =
        destination(ways[1]) == e->next || (destination(ways[0]) != e->next && ways[0]->frequency > ways[1]->frequency);
    emit_jump_if(e, emit_comparison(e, node), jumps_if_true, label_of(e, ways[!jumps_if_true]));
    go_to(e, ways[jumps_if_true]);
}

static void emit_switch(CodeEmitter *e, const Node *node, Block *const ways[]) {
    const uint32_t *table = (const uint32_t *)node->number;
    Label *pointers = new_label(e);
    assemble_address_of(&e->as, TARGET_SCRATCH, pointers);
    ASSEMBLE(&e->as, JMP, memory_operand(TARGET_SCRATCH, node->input_registers[0], 3, 0, 8));
    assembler_align(&e->as, sizeof(uint8_t *));
    assembler_bind(&e->as, pointers);
    for (size_t i = 1; i <= table[0]; i++)
        assemble_pointer_to(&e->as, label_of(e, ways[table[i]]));
}

static void emit_guard(CodeEmitter *e, const Node *node) {
    Exit *exit = ARENA_COPY(&e->c->arena, Exit, .site = node->site);
    LIST_PUSH(&e->c->arena, &e->exits, exit);
    emit_jump_if(e, emit_comparison(e, node), false, &exit->label);
}

static void emit_node(CodeEmitter *e, const Block *block, const Node *node) {
    Block *const *ways = block->successors.items;
    switch ((unsigned)node->operation) {
    case NODE_PARAMETER:
    case NODE_KEEP_ALIVE: break;
    case NODE_MOVE: emit_move(e, node); break;
    case NODE_LOAD: emit_load(e, node); break;
    case NODE_STORE: emit_store(e, node); break;
    case NODE_EXCHANGE ... NODE_FETCH_ADD: emit_atomic(e, node); break;
    case NODE_INCREMENT: ASSEMBLE(&e->as, INC, memory_operand(NO_REGISTER, NO_REGISTER, 0, node->number, 4)); break;
    case NODE_FENCE:
        ASSEMBLE_LOCKED(&e->as, ADD, memory_operand(RSP, NO_REGISTER, 0, -CACHE_LINE_BYTES, 4), immediate_operand(0));
        break;
    case NODE_GUARD: emit_guard(e, node); break;
    case NODE_CALL: emit_java_call(e, node); break;
    case NODE_CALL_SHORTCUT: emit_shortcut_call(e, node); break;
    case NODE_CALL_LEAF ... NODE_THROW: emit_saving_call(e, node); break;
    case NODE_JUMP: go_to(e, ways[0]); break;
    case NODE_BRANCH: emit_branch(e, node, ways); break;
    case NODE_SWITCH: emit_switch(e, node, ways); break;
    case NODE_DEOPTIMIZE: call_stub(e, STUB_EXIT, node->site); break;
    case NODE_CATCH:
        if (block->successors.count && !ways[0]->landing.catch)
            go_to(e, ways[0]);
        break;
    case NODE_RETURN:
        adjust_stack(e, ZYDIS_MNEMONIC_ADD);
        ASSEMBLE_BARE(&e->as, RET);
        break;
    default: emit_computation(e, node);
    }
}

/* ---- The whole method ---- */

static bool needs_frame(const Graph *g) {
    FOR_EACH(block, &g->blocks)
        FOR_EACH(entry, &(*block)->nodes) {
            const Node *node = *entry;
            if (node->site || (node->operation >= NODE_CALL && node->operation <= NODE_THROW) ||
                (node->operation == NODE_MOVE && node->to.kind == IN_FRAME))
                return true;
        }
    return false;
}

static BlockList lay_out(const Graph *g) {
    BlockList layout = {0};
    for (int is_cold = false; is_cold <= true; is_cold++)
        FOR_EACH(block, &g->blocks)
            if ((*block)->is_cold == is_cold && !only_jumps(*block))
                LIST_PUSH(g->arena, &layout, *block);
    return layout;
}

static void list_landings(const CodeEmitter *e, const Block *block) {
    CodeSite *site = block->nodes.items[block->nodes.count - 2]->site;
    site->landings = ARENA_NEW(&e->c->code->arena, Landing, block->successors.count);
    FOR_EACH(way, &block->successors)
        if ((*way)->landing.catch)
            site->landings[site->landing_count++] =
                (Landing){(*way)->landing.catch, (*way)->landing.depth, label_of(e, *way)->offset};
}

static void finish(CodeEmitter *e) {
    Compiled *code = e->c->code;
    FOR_EACH(block, &e->c->graph.blocks)
        if (block_terminator(*block)->operation == NODE_CATCH && (*block)->successors.count)
            list_landings(e, *block);
    code->constants = arena_copy(&code->arena, e->c->constants.items, e->c->constants.count * sizeof(uint64_t));
    code->bytes = assembler_offset(&e->as);
    compiled_set_sites(code, e->sites.items, e->sites.count);
    if (e->as.has_failed)
        e->c->failure = "an instruction cannot be encoded";
    else
        code->start = code_cache_allocate(code->bytes, code);
    assembler_finish(&e->as, code->start);
}

void emit_code(Compilation *c) {
    const Graph *g = &c->graph;
    CodeEmitter e = {c, {&c->arena}, ARENA_NEW(&c->arena, Label, g->blocks.count)};
    if (!needs_frame(g))
        c->code->frame_words = 0;
    adjust_stack(&e, ZYDIS_MNEMONIC_SUB);
    BlockList layout = lay_out(g);
    for (size_t i = 0; i < layout.count; i++) {
        const Block *block = layout.items[i];
        e.next = i + 1 < layout.count ? layout.items[i + 1] : NULL;
        if (block_heads_loop(block) && !block->is_cold)
            assembler_align(&e.as, LOOP_ALIGNMENT);
        assembler_bind(&e.as, label_of(&e, block));
        FOR_EACH(node, &block->nodes)
            emit_node(&e, block, *node);
    }
    FOR_EACH(exit, &e.exits) {
        assembler_bind(&e.as, &(*exit)->label);
        call_stub(&e, STUB_EXIT, (*exit)->site);
    }
    finish(&e);
}
