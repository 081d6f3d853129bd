/* moves.c: the moves that the allocator adds. See allocator.h. */
#include "vm/compiler/allocator.h"

static bool are_same(Location a, Location b) { return a.kind == b.kind && a.index == b.index; }

void add_move(Allocator *a, Move move) {
    Node pattern = {NODE_MOVE, .from = move.from, .to = move.to, .inputs = &move.constant,
                    .input_count = move.constant != NULL};
    LIST_PUSH(a->g->arena, &a->output, graph_node(a->g, &pattern));
}

static bool is_read_by_any(const Moves *moves, Location location) {
    FOR_EACH(move, moves)
        if (!move->constant && are_same(move->from, location))
            return true;
    return false;
}

/* True if it made the move. One from a constant may need the scratch register, and so waits until the end. */
static bool try_move(Allocator *a, const Moves *moves, Move *move) {
    if (move->constant || is_read_by_any(moves, move->to))
        return false;
    add_move(a, *move);
    *move = moves->items[moves->count - 1];
    return true;
}

/* What is left is cycles. One value waits in the scratch register, and then its cycle unwinds. */
static bool break_cycle(Allocator *a, Moves *moves) {
    Move *first = moves->items;
    while (first != moves->items + moves->count && first->constant)
        first++;
    if (first == moves->items + moves->count)
        return false;
    add_move(a, (Move){in_register(TARGET_SCRATCH), first->from});
    first->from = in_register(TARGET_SCRATCH);
    return true;
}

void add_parallel_moves(Allocator *a, Moves *moves) {
    VECTOR_REMOVE_IF(moves, move, !move->constant && are_same(move->from, move->to));
    do {
        for (size_t i = 0; i < moves->count;) {
            bool is_made = try_move(a, moves, &moves->items[i]);
            moves->count -= is_made;
            i = is_made ? 0 : i + 1;
        }
    } while (break_cycle(a, moves));
    FOR_EACH(move, moves)
        add_move(a, *move);
}

/* ---- Edges ---- */

static int register_among(const Holdings *holdings, const Node *value) {
    FOR_EACH_MEMBER(reg, holdings->occupied)
        if (holdings->values[reg] == value)
            return (int)reg;
    return NO_REGISTER;
}

static Location location_among(Allocator *a, const Holdings *holdings, const Node *value) {
    int reg = register_among(holdings, value);
    return reg == NO_REGISTER ? word_of(a, value) : in_register(reg);
}

void resolve_edge(Allocator *a, Block *from, const Block *to) {
    const Holdings *before = &a->at_exit[from->position], *after = &a->at_entry[to->position];
    const BitWord *live = a->liveness.blocks[to->position].live_in;
    Moves moves = {0};
    FOR_EACH_MEMBER(reg, before->occupied & ~before->stored) {
        const Node *value = before->values[reg];
        int later = register_among(after, value);
        if (bit_test(live, value->id) && (later == NO_REGISTER || after->stored >> later & 1))
            LIST_PUSH(a->g->arena, &moves, (Move){word_of(a, value), in_register(reg)});
    }
    FOR_EACH_MEMBER(reg, after->occupied)
        if (bit_test(live, after->values[reg]->id))
            LIST_PUSH(a->g->arena, &moves, (Move){in_register(reg), location_among(a, before, after->values[reg])});
    FOR_EACH(phi, &to->phis) {
        Node *input = (*phi)->inputs[block_predecessor_index(to, from)];
        Move move = {location_among(a, after, *phi), .constant = node_is_constant(input) ? input : NULL};
        if (!move.constant)
            move.from = location_among(a, before, input);
        LIST_PUSH(a->g->arena, &moves, move);
    }
    Node *jump = block_terminator(from);
    a->output = from->nodes;
    a->output.count--;
    add_parallel_moves(a, &moves);
    LIST_PUSH(a->g->arena, &a->output, jump);
    from->nodes = a->output;
}
