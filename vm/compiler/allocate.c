/* allocate.c: see allocator.h. */
#include "vm/compiler/allocator.h"

#include "vm/compiler/settings.h"

#define MOST_FRAME_WORDS 2000
/* Liveness has a bit for each value in each block. */
#define MOST_LIVENESS_BITS (512 * MIB)
/* A loop that calls on this share of its rounds gains nothing from having values in registers at its head. */
#define OFTEN 0.3f
#define FAR (1u << 24)

static RegisterSet only(unsigned reg) { return (RegisterSet)1 << reg; }
static const BlockLife *block_life(const Allocator *a, const Block *block) {
    return &a->liveness.blocks[block->position];
}

/* ---- Words and registers ---- */

Location word_of(Allocator *a, const Node *value) {
    Life *life = life_of(a, value);
    if (!life->word) {
        size_t word = REDIRECTED_WORD + 1;
        while (word < a->word_ends.count && a->word_ends.items[word] >= life->start)
            word++;
        if (word == a->word_ends.count)
            LIST_PUSH(a->g->arena, &a->word_ends, 0);
        a->word_ends.items[word] = life->end;
        life->word = word;
    }
    return (Location){IN_FRAME, life->word};
}

Location location_of(Allocator *a, const Node *value) {
    return life_of(a, value)->reg == NO_REGISTER ? word_of(a, value) : in_register(life_of(a, value)->reg);
}

/* A constant has a register only for one node. */
static void hold(Allocator *a, unsigned reg, Node *value, bool is_stored) {
    a->now.values[reg] = value;
    a->now.occupied |= only(reg);
    a->now.stored = is_stored ? a->now.stored | only(reg) : a->now.stored & ~only(reg);
    if (node_is_value(value))
        life_of(a, value)->reg = (int8_t)reg;
}

static void release(Allocator *a, unsigned reg) {
    if (node_is_value(a->now.values[reg]))
        life_of(a, a->now.values[reg])->reg = NO_REGISTER;
    a->now.occupied &= ~only(reg);
}

static void store(Allocator *a, unsigned reg) {
    if (!(a->now.stored & only(reg)))
        add_move(a, (Move){word_of(a, a->now.values[reg]), in_register(reg)});
    a->now.stored |= only(reg);
}

static uint32_t next_use(const Allocator *a, Life *life) {
    while (life->uses && life->uses->position < a->position) {
        life->last_use = life->uses->position;
        life->uses = life->uses->next;
    }
    return life->uses ? life->uses->position : 2 * FAR;
}

/* In a loop, a use that lies behind comes again, and one that lies beyond its end is far off. */
static uint32_t distance_to_use(const Allocator *a, const Node *value) {
    Life *life = life_of(a, value);
    uint32_t next = next_use(a, life);
    const Block *header = block_life(a, a->block)->loop;
    if (!header || next <= block_life(a, block_life(a, header)->last_of_loop)->end)
        return next;
    uint32_t start = block_life(a, header)->start, end = block_life(a, block_life(a, header)->last_of_loop)->end;
    return life->last_use >= start && life->start < start ? end + life->last_use - start : next + FAR;
}

static int preferred_register(const Allocator *a, const Node *value) {
    if (!node_is_value(value))
        return NO_REGISTER;
    const Life *life = life_of(a, value);
    return life->phi && life_of(a, life->phi)->preferred_register != NO_REGISTER
               ? life_of(a, life->phi)->preferred_register
               : life->preferred_register;
}

/* NO_REGISTER if none of those is free. */
static int free_register(const Allocator *a, const Node *value, RegisterSet among) {
    RegisterSet free = a->usable[register_class_of(value)] & among & ~a->now.occupied;
    int preferred = preferred_register(a, value);
    if (preferred != NO_REGISTER && free & only(preferred))
        return preferred;
    return free ? 31 - __builtin_clz(free) : NO_REGISTER;
}

/* Evicts the value that is needed last, if it must. */
static unsigned take_register(Allocator *a, const Node *value, RegisterSet among) {
    int chosen = free_register(a, value, among);
    if (chosen != NO_REGISTER)
        return chosen;
    uint32_t furthest = 0;
    FOR_EACH_MEMBER(reg, a->usable[register_class_of(value)] & among) {
        uint32_t distance = distance_to_use(a, a->now.values[reg]);
        if (distance >= furthest) {
            furthest = distance;
            chosen = (int)reg;
        }
    }
    if (chosen == NO_REGISTER)
        fatal("a node needs more registers than there are");
    store(a, chosen);
    release(a, chosen);
    return chosen;
}

static void vacate(Allocator *a, RegisterSet clobbered) {
    FOR_EACH_MEMBER(reg, a->now.occupied & clobbered) {
        Node *value = a->now.values[reg];
        int refuge = next_use(a, life_of(a, value)) < FAR ? free_register(a, value, ~clobbered) : NO_REGISTER;
        if (refuge == NO_REGISTER)
            store(a, reg);
        else
            add_move(a, (Move){in_register(refuge), in_register(reg)});
        release(a, reg);
        if (refuge != NO_REGISTER)
            hold(a, refuge, value, a->now.stored & only(reg));
    }
}

/* ---- Nodes ---- */

static int fixed_register(const Allocator *a, const Node *value) {
    return value == a->g->thread ? TARGET_THREAD : value == a->g->stack_pointer ? TARGET_STACK_POINTER : NO_REGISTER;
}

static Move move_to(Allocator *a, Location to, Node *value) {
    if (node_is_constant(value))
        return (Move){.to = to, .constant = value};
    return (Move){to, node_is_value(value) ? location_of(a, value) : in_register(fixed_register(a, value))};
}

/* Returns the registers that they are in. */
static RegisterSet load_inputs(Allocator *a, Node *node, RegisterSet clobbered) {
    RegisterSet pinned = 0;
    FOR_EACH_INPUT(input, node)
        if (node_is_value(*input) && life_of(a, *input)->reg != NO_REGISTER)
            pinned |= only(life_of(a, *input)->reg);
    for (size_t i = 0; i < node->input_count; i++) {
        Node *input = node->inputs[i];
        int reg = node_is_value(input) ? life_of(a, input)->reg : fixed_register(a, input);
        if (reg == NO_REGISTER && !(node_is_constant(input) && target_has_within(node, i))) {
            reg = (int)take_register(a, input, ~pinned & ~clobbered);
            add_move(a, move_to(a, in_register(reg), input));
            hold(a, reg, input, true);
            pinned |= only(reg);
        }
        node->input_registers[i] = (int8_t)reg;
    }
    return pinned;
}

static void release_dead(Allocator *a, const Node *node) {
    FOR_EACH(dead, &a->liveness.deaths[node->position]) {
        bit_assign(a->live, (*dead)->id, false);
        if (life_of(a, *dead)->reg != NO_REGISTER)
            release(a, life_of(a, *dead)->reg);
    }
}

static void release_constants(Allocator *a, RegisterSet pinned) {
    FOR_EACH_MEMBER(reg, pinned & a->now.occupied)
        if (node_is_constant(a->now.values[reg]))
            release(a, reg);
}

/* Most instructions overwrite their first operand, so that one's register is best, unless a phi wants another. */
static unsigned take_result_register(Allocator *a, Node *node, RegisterSet pinned) {
    Life *life = life_of(a, node);
    if (life->preferred_register == NO_REGISTER && node->input_count && node->input_registers[0] != NO_REGISTER)
        life->preferred_register = node->input_registers[0];
    RegisterSet among = ~(pinned & a->now.occupied);
    unsigned reg = take_register(a, node, a->usable[register_class_of(node)] & among ? among : ~(RegisterSet)0);
    if (life->phi && life_of(a, life->phi)->preferred_register == NO_REGISTER)
        life_of(a, life->phi)->preferred_register = (int8_t)reg;
    return reg;
}

static void define(Allocator *a, Node *node) {
    LIST_PUSH(a->g->arena, &a->output, node);
    if (!node->is_used)
        return;
    hold(a, node->result_register, node, false);
    bit_assign(a->live, node->id, true);
}

/* A node with a site keeps its inputs and its state until it is over. Any other may reuse a dead input's register. */
static void allocate_node(Allocator *a, Node *node) {
    RegisterSet clobbered = target_clobbers(node);
    vacate(a, clobbered);
    RegisterSet pinned = load_inputs(a, node, clobbered);
    bool has_site = node->state ? node->operation != NODE_KEEP_ALIVE : node->operation == NODE_CALL_RUNTIME;
    if (!has_site && node->operation != NODE_JUMP)
        release_dead(a, node);
    if (!has_site)
        release_constants(a, pinned);
    node->result_register = (int8_t)target_result_register(node);
    if (node_is_value(node) && node->result_register == NO_REGISTER)
        node->result_register = (int8_t)take_result_register(a, node, pinned);
    if (has_site) {
        release_constants(a, pinned);
        node->site = describe_site(a, node);
        release_dead(a, node);
    }
    if (node->operation == NODE_CALL_LEAF || node->operation == NODE_CALL_RUNTIME)
        node->type = a->now.occupied & a->usable[FLOATING_REGISTERS] ? TYPE_DOUBLE : TYPE_LONG; /* what must be saved */
    define(a, node);
}

static bool is_in_state(const Node *value, const FrameState *state) {
    for (; state; state = state->caller)
        for (size_t i = 0; i < state->count; i++)
            if (state->values[i] == value)
                return true;
    return false;
}

/* For a CALL and a RETURN. An argument that dies here is the callee's to keep alive. */
static void allocate_transfer(Allocator *a, Node *node) {
    Moves moves = {0};
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i] != a->g->nothing)
            LIST_PUSH(a->g->arena, &moves,
                      move_to(a, in_register(i ? target_argument_registers[i - 1] : TARGET_RESULT), node->inputs[i]));
    FOR_EACH(dead, &a->liveness.deaths[node->position])
        bit_assign(a->live, (*dead)->id, is_in_state(*dead, node->state));
    FOR_EACH_MEMBER(reg, a->now.occupied) {
        if (bit_test(a->live, a->now.values[reg]->id))
            store(a, reg);
        release(a, reg);
    }
    add_parallel_moves(a, &moves);
    if (node->operation == NODE_CALL)
        node->site = describe_site(a, node);
    release_dead(a, node);
    node->result_register = TARGET_RESULT;
    define(a, node);
}

/* ---- Blocks ---- */

static void adopt_holdings(Allocator *a, const Holdings *holdings, const BitWord *live) {
    FOR_EACH_MEMBER(reg, a->now.occupied)
        release(a, reg);
    FOR_EACH_MEMBER(reg, holdings->occupied)
        if (bit_test(live, holdings->values[reg]->id))
            hold(a, reg, holdings->values[reg], holdings->stored & only(reg));
}

static float weight_of(const Block *block) { return block->is_cold ? 0 : block->frequency + 1e-9f; }

static const Block *hottest_predecessor(const Block *block) {
    const Block *hottest = block->predecessors.items[0];
    FOR_EACH(other, &block->predecessors)
        if ((*other)->position < block->position && weight_of(*other) > weight_of(hottest))
            hottest = *other;
    return hottest;
}

/* So that no warm edge has to store a value only because the hottest has. */
static void forget_unshared_stores(Allocator *a, const Block *block) {
    FOR_EACH(other, &block->predecessors) {
        const Holdings *theirs = &a->at_exit[(*other)->position];
        FOR_EACH_MEMBER(reg, (*other)->is_cold ? 0 : theirs->occupied & ~theirs->stored)
            if (life_of(a, theirs->values[reg])->reg != NO_REGISTER)
                a->now.stored &= ~only(life_of(a, theirs->values[reg])->reg);
    }
}

/* Takes out of registers, before the loop, what the loop would take out each time round. */
static void make_room_for_loop(Allocator *a, const Block *header, uint32_t end) {
    int32_t spare[REGISTER_CLASS_COUNT];
    bool calls_often = false;
    for (RegisterClass which = 0; which < REGISTER_CLASS_COUNT; which++) {
        uint32_t pressure = 0;
        for (size_t i = header->position; i <= block_life(a, header)->last_of_loop->position; i++) {
            const Block *block = a->g->blocks.items[i];
            pressure = block->is_cold ? pressure : size_max(pressure, block_life(a, block)->pressure[which]);
            calls_often |= block_life(a, block)->has_call && weight_of(block) >= OFTEN * header->frequency;
        }
        spare[which] = __builtin_popcount(a->usable[which]) - (int32_t)pressure;
    }
    FOR_EACH_BIT(id, a->live, a->liveness.words)
        spare[bit_test(a->liveness.floats, id)] += next_use(a, &a->liveness.lives[id]) > end;
    FOR_EACH_MEMBER(reg, a->now.occupied) {
        const Node *value = a->now.values[reg];
        if (calls_often || (next_use(a, life_of(a, value)) > end && --spare[register_class_of(value)] < 1))
            release(a, reg);
        else if (spare[register_class_of(value)] < 0)
            a->now.stored |= only(reg);
    }
}

static void place_phi(Allocator *a, Node *phi, const Holdings *before, const Node *input) {
    int reg = NO_REGISTER;
    FOR_EACH_MEMBER(held, before->occupied & ~a->now.occupied & a->usable[register_class_of(phi)])
        reg = before->values[held] == input ? (int)held : reg;
    if (reg == NO_REGISTER && next_use(a, life_of(a, phi)) < FAR)
        reg = free_register(a, phi, ~(RegisterSet)0);
    if (reg != NO_REGISTER)
        hold(a, reg, phi, false);
    life_of(a, phi)->preferred_register = (int8_t)reg;
    bit_assign(a->live, phi->id, true);
}

static void load_for_loop(Allocator *a, const Block *header, uint32_t end) {
    for (size_t i = header->position; i <= block_life(a, header)->last_of_loop->position; i++)
        if (a->liveness.blocks[i].has_call && !a->g->blocks.items[i]->is_cold)
            return;
    FOR_EACH_BIT(id, block_life(a, header)->live_in, a->liveness.words) {
        Life *life = &a->liveness.lives[id];
        bool has_room = __builtin_popcount(a->usable[register_class_of(life->node)] & ~a->now.occupied) > 2;
        if (life->reg == NO_REGISTER && has_room && next_use(a, life) <= end)
            hold(a, take_register(a, life->node, ~(RegisterSet)0), life->node, true);
    }
}

static void enter_block(Allocator *a, Block *block) {
    const BlockLife *life = block_life(a, block);
    a->block = block;
    a->position = life->start;
    memcpy(a->live, life->live_in, a->liveness.words * sizeof(BitWord));
    if (!block->predecessors.count)
        return;
    const Block *hottest = hottest_predecessor(block);
    const Holdings *before = &a->at_exit[hottest->position];
    uint32_t loop_end = life->last_of_loop ? block_life(a, life->last_of_loop)->end : 0;
    adopt_holdings(a, before, a->live);
    if (block->predecessors.count > 1)
        forget_unshared_stores(a, block);
    if (loop_end)
        make_room_for_loop(a, block, loop_end);
    FOR_EACH(phi, &block->phis)
        place_phi(a, *phi, before, (*phi)->inputs[block_predecessor_index(block, hottest)]);
    if (loop_end)
        load_for_loop(a, block, loop_end);
    a->at_entry[block->position] = a->now;
}

static void prefer_argument_registers(Allocator *a, const Block *block) {
    FOR_EACH(entry, &block->nodes) {
        const Node *node = *entry;
        for (size_t i = 0; (node->operation == NODE_CALL || node->operation == NODE_RETURN) && i < node->input_count;
             i++)
            if (node_is_value(node->inputs[i]) && life_of(a, node->inputs[i])->preferred_register == NO_REGISTER)
                life_of(a, node->inputs[i])->preferred_register =
                    (int8_t)(i ? target_argument_registers[i - 1] : TARGET_RESULT);
    }
}

static void allocate_block(Allocator *a, Block *block) {
    enter_block(a, block);
    prefer_argument_registers(a, block);
    a->output = (NodeList){0};
    FOR_EACH(node, &block->nodes) {
        a->position = (*node)->position;
        if ((*node)->operation == NODE_CALL || (*node)->operation == NODE_RETURN)
            allocate_transfer(a, *node);
        else
            allocate_node(a, *node);
    }
    block->nodes = a->output;
    a->at_exit[block->position] = a->now;
}

void allocate_registers(Compilation *c) {
    Graph *g = &c->graph;
    if (g->blocks.count * g->node_count > MOST_LIVENESS_BITS) {
        c->failure = "it is too large";
        return;
    }
    Allocator a = {c,
                   g,
                   liveness_of(g),
                   {target_usable_registers(false, settings.register_limit),
                    target_usable_registers(true, settings.register_limit)}};
    a.at_entry = ARENA_NEW(g->arena, Holdings, g->blocks.count);
    a.at_exit = ARENA_NEW(g->arena, Holdings, g->blocks.count);
    a.live = ARENA_NEW(g->arena, BitWord, a.liveness.words);
    LIST_PUSH(g->arena, &a.word_ends, 0);
    FOR_EACH(block, &g->blocks)
        allocate_block(&a, *block);
    FOR_EACH(block, &g->blocks)
        if ((*block)->predecessors.count > 1)
            FOR_EACH(predecessor, &(*block)->predecessors)
                resolve_edge(&a, *predecessor, *block);
    /* An odd number, which with the return address keeps the stack aligned. */
    c->code->frame_words = size_max(a.word_ends.count, c->deepest_scope / sizeof(uintptr_t) + 1) | 1;
    if (c->code->frame_words > MOST_FRAME_WORDS || c->constants.count > MOST_LOCATIONS)
        c->failure = "it has too many values";
}
