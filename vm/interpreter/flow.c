#include "vm/interpreter/flow.h"

#define MOST_COPIED_INSTRUCTIONS (4 * MIB)
#define NO_LOCAL (-1)

/* One chain of jsr instructions, or none. */
typedef struct Subroutine {
    struct Subroutine *caller, *next;
    const Decoded *jsr;
    int32_t address_local; /* where it keeps its return address */
    Block **blocks;        /* by first instruction */
} Subroutine;

typedef struct Builder {
    Flow *flow;
    uint16_t *instruction_at; /* by bytecode index */
    bool *starts_block;       /* by instruction */
    Subroutine *last_subroutine;
    size_t copied_instructions;
    VECTOR(Block *) unfinished;
} Builder;

static bool uses_local(Bytecode code) {
    return (code >= BC_ILOAD && code <= BC_ALOAD) || bytecode_is_store(code) || code == BC_IINC || code == BC_RET;
}

static void decode_all(Builder *builder, const Method *method) {
    Flow *flow = builder->flow;
    Bytes bytecode = flow->code.bytecode;
    builder->instruction_at = ARENA_NEW(flow->arena, uint16_t, bytecode.length + 1);
    Register *register_of = ARENA_NEW(flow->arena, Register, flow->code.max_locals); /* plus one */
    flow->instructions = native_resize(MEMORY_RUNTIME, NULL, bytecode.length * sizeof(Decoded));
    flow->local_count = method->argument_slots;
    for (uint32_t at = 0; at < bytecode.length;) {
        builder->instruction_at[at] = flow->instruction_count;
        Decoded *decoded = &flow->instructions[flow->instruction_count++];
        if (!bytecode_decode(bytecode, at, decoded))
            fatal("illegal bytecode in %s.%s, which was not verified", class_name(method->holder), method->name->text);
        if (uses_local(decoded->code) && decoded->index >= method->argument_slots) {
            if (!register_of[decoded->index])
                register_of[decoded->index] = ++flow->local_count;
            decoded->index = register_of[decoded->index] - 1;
        }
        at = decoded->end;
    }
    builder->instruction_at[bytecode.length] = flow->instruction_count;
    flow->words = words_for(flow->local_count);
}

static void find_block_starts(Builder *builder) {
    const Flow *flow = builder->flow;
    bool *starts = builder->starts_block = ARENA_NEW(flow->arena, bool, flow->instruction_count + 1);
    starts[flow->instruction_count] = true;
    for (size_t i = 0; i < flow->instruction_count; i++) {
        const Decoded *decoded = &flow->instructions[i];
        starts[i + 1] |= bytecode_has_target(decoded->code) || !bytecode_falls_through(decoded->code);
        if (bytecode_has_target(decoded->code))
            starts[builder->instruction_at[decoded->number]] = true;
        for (size_t c = switch_case_count(decoded); c--;)
            starts[builder->instruction_at[switch_case(flow->code.bytecode, decoded, c).target]] = true;
    }
    for (size_t row = 0; row < flow->code.handlers.count; row++)
        for (size_t column = HANDLER_START; column <= HANDLER_TARGET; column++)
            starts[builder->instruction_at[table_cell(flow->code.handlers, row, column)]] = true;
}

/* ---- Blocks and edges ---- */

static Subroutine *add_subroutine(Builder *builder, Subroutine *caller, const Decoded *jsr) {
    Flow *flow = builder->flow;
    Subroutine *subroutine = ARENA_NEW(flow->arena, Subroutine, 1);
    const Decoded *first = jsr ? &flow->instructions[builder->instruction_at[jsr->number]] : NULL;
    *subroutine = (Subroutine){caller, NULL, jsr, first && first->code == BC_ASTORE ? first->index : NO_LOCAL,
                               ARENA_NEW(flow->arena, Block *, flow->instruction_count)};
    if (builder->last_subroutine)
        builder->last_subroutine->next = subroutine;
    builder->copied_instructions += flow->instruction_count;
    return builder->last_subroutine = subroutine;
}

static Block *block_at(Builder *builder, Subroutine *subroutine, uint32_t bytecode_index) {
    Flow *flow = builder->flow;
    size_t first = builder->instruction_at[bytecode_index], end = first + 1;
    if (subroutine->blocks[first])
        return subroutine->blocks[first];
    while (!builder->starts_block[end])
        end++;
    Block *block = subroutine->blocks[first] = ARENA_NEW(flow->arena, Block, 1);
    block->first = &flow->instructions[first];
    block->last = &flow->instructions[end - 1];
    block->subroutine = subroutine;
    block->live_in = ARENA_NEW(flow->arena, BitWord, 2 * flow->words);
    block->live_in_handlers = block->live_in + flow->words;
    VECTOR_PUSH(&builder->unfinished, block);
    return block;
}

/* Code may jump out of a subroutine and reach the same jsr again. That is no recursion: the earlier call is over. */
static Block *enter_subroutine(Builder *builder, Subroutine *from, const Decoded *jsr) {
    Subroutine *active = from;
    while (active && active->jsr != jsr)
        active = active->caller;
    return block_at(builder, active ? active : add_subroutine(builder, from, jsr), jsr->number);
}

static Block *leave_subroutine(Builder *builder, Subroutine *from, const Decoded *ret) {
    Subroutine *left = from;
    while (left->jsr && left->address_local != ret->index)
        left = left->caller;
    left = left->jsr ? left : from;
    return left->jsr ? block_at(builder, left->caller, left->jsr->end) : NULL;
}

static bool connect(Builder *builder, Block *block) {
    Flow *flow = builder->flow;
    const Decoded *last = block->last;
    Subroutine *subroutine = block->subroutine;
    size_t case_count = switch_case_count(last);
    Block **next = block->successors = ARENA_NEW(flow->arena, Block *, 2 + case_count);
    if (last->code == BC_JSR)
        *next++ = enter_subroutine(builder, subroutine, last);
    else if (last->code == BC_RET)
        *next++ = leave_subroutine(builder, subroutine, last);
    else if (bytecode_has_target(last->code))
        *next++ = block_at(builder, subroutine, last->number);
    for (size_t i = 0; i < case_count; i++)
        *next++ = block_at(builder, subroutine, switch_case(flow->code.bytecode, last, i).target);
    if (bytecode_falls_through(last->code))
        *next++ = block_at(builder, subroutine, last->end);
    block->successor_count = next - block->successors;
    return (!block->successor_count || block->successors[0]) &&
           builder->copied_instructions <= MOST_COPIED_INSTRUCTIONS;
}

static bool handler_covers(Table handlers, size_t row, const Block *block) {
    return table_cell(handlers, row, HANDLER_START) <= block->first->at &&
           block->first->at < table_cell(handlers, row, HANDLER_END);
}

static void connect_handlers(Builder *builder, Block *block) {
    Table handlers = builder->flow->code.handlers;
    size_t count = 0;
    for (size_t row = 0; row < handlers.count; row++)
        count += handler_covers(handlers, row, block);
    if (!count)
        return;
    block->catches = ARENA_NEW(builder->flow->arena, BlockCatch, count);
    for (size_t row = 0; row < handlers.count; row++)
        if (handler_covers(handlers, row, block))
            block->catches[block->catch_count++] =
                (BlockCatch){block_at(builder, block->subroutine, table_cell(handlers, row, HANDLER_TARGET)),
                             table_cell(handlers, row, HANDLER_TYPE)};
}

bool blocks_have_same_catches(const Block *a, const Block *b) {
    bool same = a->catch_count == b->catch_count;
    for (size_t i = 0; same && i < a->catch_count; i++)
        same = a->catches[i].target == b->catches[i].target && a->catches[i].type == b->catches[i].type;
    return same;
}

/* ---- Liveness ---- */

static void add_bits(BitWord *to, const BitWord *from, size_t words) {
    for (size_t i = 0; i < words; i++)
        to[i] |= from[i];
}

/* Leaves in `live` what the block's own paths need on entry. `live_after` is optional. */
static void walk_backwards(const Flow *flow, const Block *block, BitWord *live, bool *live_after) {
    memset(live, 0, flow->words * sizeof *live);
    for (size_t i = 0; i < block->successor_count; i++)
        add_bits(live, block->successors[i]->live_in, flow->words);
    for (size_t i = block->last - block->first + 1; i--;) {
        const Decoded *decoded = &block->first[i];
        if (decoded->code != BC_ALOAD && decoded->code != BC_ASTORE)
            continue;
        if (live_after)
            live_after[i] = bit_test(live, decoded->index);
        bit_assign(live, decoded->index, decoded->code == BC_ALOAD);
    }
}

void flow_liveness_within(const Flow *flow, const Block *block, bool *live_after) {
    BitWord live[flow->words];
    walk_backwards(flow, block, live, live_after);
}

static bool update_liveness(const Flow *flow, Block *block) {
    BitWord live[flow->words];
    walk_backwards(flow, block, live, NULL);
    for (size_t i = 0; i < block->catch_count; i++)
        add_bits(block->live_in_handlers, block->catches[i].target->live_in, flow->words);
    add_bits(live, block->live_in_handlers, flow->words);
    bool changed = memcmp(block->live_in, live, sizeof live) != 0;
    memcpy(block->live_in, live, sizeof live);
    return changed;
}

static bool points_backwards(const Block *block) {
    bool found = block->subroutine->jsr != NULL;
    for (size_t i = 0; i < block->successor_count; i++)
        found |= block->successors[i]->first <= block->first;
    for (size_t i = 0; i < block->catch_count; i++)
        found |= block->catches[i].target->first <= block->first;
    return found;
}

static void compute_liveness(const Flow *flow) {
    bool has_loops = false;
    FOR_EACH(block, &flow->blocks)
        has_loops |= points_backwards(*block);
    for (bool changed = true; changed; changed &= has_loops) {
        changed = false;
        for (size_t i = flow->blocks.count; i--;)
            changed |= update_liveness(flow, flow->blocks.items[i]);
    }
}

bool flow_analyze(Flow *flow, const Method *method, Arena *arena) {
    *flow = (Flow){.arena = arena, .code = method_code(method)};
    Builder builder = {.flow = flow};
    decode_all(&builder, method);
    find_block_starts(&builder);
    Subroutine *body = add_subroutine(&builder, NULL, NULL);
    block_at(&builder, body, 0);
    bool connected = true;
    while (connected && builder.unfinished.count) {
        Block *block = builder.unfinished.items[--builder.unfinished.count];
        connect_handlers(&builder, block);
        connected = connect(&builder, block);
    }
    VECTOR_FREE(&builder.unfinished);
    if (!connected)
        return false;
    for (Subroutine *subroutine = body; subroutine; subroutine = subroutine->next)
        for (size_t i = 0; i < flow->instruction_count; i++)
            if (subroutine->blocks[i])
                VECTOR_PUSH(&flow->blocks, subroutine->blocks[i]);
    compute_liveness(flow);
    return true;
}

void flow_free(Flow *flow) {
    native_free(flow->instructions);
    VECTOR_FREE(&flow->blocks);
}
