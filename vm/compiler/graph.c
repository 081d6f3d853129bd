/* graph.c: see graph.h. */
#include "vm/compiler/graph.h"

/* An edge that is taken less often than this leads to cold code, which is laid out apart and gets no registers kept. */
#define COLD_PROBABILITY 0.02f

Kind kind_of_type(Type type) {
    switch (type) {
    case TYPE_VOID: return KIND_VOID;
    case TYPE_LONG: return KIND_LONG;
    case TYPE_FLOAT: return KIND_FLOAT;
    case TYPE_DOUBLE: return KIND_DOUBLE;
    case TYPE_REFERENCE: return KIND_REFERENCE;
    default: return KIND_INT;
    }
}

void graph_start(Graph *g, Arena *arena) {
    *g = (Graph){.arena = arena, .reuses_values = true};
    g->nothing = graph_constant(g, KIND_VOID, 0);
    g->thread = graph_node(g, &(Node){NODE_THREAD, KIND_LONG});
    g->stack_pointer = graph_node(g, &(Node){NODE_STACK_POINTER, KIND_LONG});
    graph_doubt_memory(g);
    graph_begin(g, ARENA_COPY(arena, Block, .frequency = 1));
}

/* ---- Blocks ---- */

Block *graph_new_block(Graph *g) { return ARENA_COPY(g->arena, Block, .is_dead = true, .is_cold = true); }

bool block_dominates(const Block *block, const Block *other) {
    while (other && other->depth > block->depth)
        other = other->dominator;
    return other == block;
}

static Block *common_dominator(Block *a, Block *b) {
    while (a != b) {
        if (a->depth > b->depth)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* An edge to a block that has been begun goes back to a loop's header, and changes nothing that is known there. */
static void add_edge(Graph *g, Block *from, Block *to, float probability) {
    LIST_PUSH(g->arena, &from->successors, to);
    if (from->is_dead)
        return;
    LIST_PUSH(g->arena, &to->predecessors, from);
    if (to->is_listed)
        return;
    to->dominator = to->dominator ? common_dominator(to->dominator, from) : from;
    to->depth = to->dominator->depth + 1;
    to->frequency += from->frequency * probability;
    to->is_cold &= from->is_cold || probability < COLD_PROBABILITY;
    to->is_dead = false;
}

Block *graph_add_successor(Graph *g, Block *ended, float probability) {
    Block *block = graph_new_block(g);
    add_edge(g, ended, block, probability);
    return block;
}

void graph_begin(Graph *g, Block *block) {
    if (!block->is_listed && !block->is_dead) {
        block->is_listed = true;
        block->position = g->blocks.count;
        LIST_PUSH(g->arena, &g->blocks, block);
    }
    g->current = block;
}

Block *graph_end(Graph *g, Node terminator) {
    Block *ended = graph_append(g, terminator)->block;
    g->current = graph_new_block(g);
    return ended;
}

Block *graph_branch(Graph *g, Test test, float probability) {
    Block *ended = graph_end(g, (Node){NODE_BRANCH, TESTING(test), INPUTS(test.left, test.right)});
    graph_add_successor(g, ended, probability);
    graph_add_successor(g, ended, 1 - probability);
    return ended;
}

void graph_jump(Graph *g, Block *target) { add_edge(g, graph_end(g, (Node){NODE_JUMP}), target, 1); }

size_t block_predecessor_index(const Block *block, const Block *predecessor) {
    size_t index = 0;
    while (block->predecessors.items[index] != predecessor)
        index++;
    return index;
}

/* ---- Nodes ---- */

Node *graph_node(Graph *g, const Node *pattern) {
    Node *node = arena_allocate(g->arena, sizeof *node + pattern->input_count * sizeof(Node *));
    *node = *pattern;
    node->id = g->node_count++;
    node->inputs = (Node **)(node + 1);
    for (size_t i = 0; i < pattern->input_count; i++)
        node->inputs[i] = pattern->inputs[i];
    return node;
}

bool node_has_effect(const Node *node) {
    switch ((unsigned)node->operation) {
    case NODE_LOCK ... NODE_UNLOCK:
    case NODE_STORE ... NODE_FETCH_ADD:
    case NODE_CALL ... NODE_THROW: return true;
    default: return false;
    }
}

void graph_place(Graph *g, Node *node) {
    node->block = g->current;
    LIST_PUSH(g->arena, &g->current->nodes, node);
}

Node *graph_append(Graph *g, Node pattern) {
    Node *node = graph_node(g, &pattern);
    graph_place(g, node);
    return node;
}

Node *graph_phi(Graph *g, Block *block, Kind kind, Node **inputs, size_t count) {
    Node *phi = graph_node(g, &(Node){NODE_PHI, kind, .block = block});
    phi->inputs = inputs;
    phi->input_count = count;
    LIST_PUSH(g->arena, &block->phis, phi);
    return phi;
}
