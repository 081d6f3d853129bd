/* choices.c: removes a branch that only chooses between numbers or references, where the processor could not guess it
 * well (if-conversion). Both of its arms then run, and a CHOOSE takes the place of each phi where they met. */
#include "vm/compiler/compilation.h"

/* An arm that is taken less often than this is cheaper to branch to. */
#define LEAST_SHARE 0.05f
/* The nodes of both arms, and the phis. */
#define MOST_ADDED_NODES 4

/* Blocks that follow one another from a branch to a merge. */
typedef struct Arm {
    Block *first;
    size_t node_count; /* but for the jumps */
} Arm;

static bool is_cheap_and_harmless(const Node *node) {
    bool divides = node->operation == NODE_DIVIDE || node->operation == NODE_REMAINDER;
    return node->operation >= NODE_ADD && node->operation <= NODE_CHOOSE && !divides && !kind_is_floating(node->kind);
}

/* Goes back from the arm's last block. `first` is NULL if the arm does anything that may not be done needlessly. */
static Arm arm_ending_in(Block *block) {
    Arm arm = {0};
    for (; block_terminator(block)->operation == NODE_JUMP; block = block->predecessors.items[0]) {
        if (block->predecessors.count != 1)
            return (Arm){0};
        for (size_t i = 0; i + 1 < block->nodes.count; i++, arm.node_count++)
            if (!is_cheap_and_harmless(block->nodes.items[i]))
                return (Arm){0};
        arm.first = block;
    }
    return block_terminator(block)->operation == NODE_BRANCH ? arm : (Arm){0};
}

static Block *fork_of(Arm arm) { return arm.first->predecessors.items[0]; }

static bool is_worth_converting(const Block *merge, Arm one, Arm other) {
    const Node *branch = block_terminator(fork_of(one));
    bool compares_floats_for_equality = kind_is_floating(branch->inputs[0]->kind) && branch->comparison <= IS_UNEQUAL;
    FOR_EACH(phi, &merge->phis)
        if (kind_is_floating((*phi)->kind))
            return false;
    float least = LEAST_SHARE * (one.first->frequency + other.first->frequency);
    return !compares_floats_for_equality && one.first->frequency >= least && other.first->frequency >= least &&
           one.node_count + other.node_count + merge->phis.count <= MOST_ADDED_NODES;
}

static void move_to_current_block(Graph *g, Block *block, const Block *merge) {
    for (; block != merge; block = block->successors.items[0]) {
        for (size_t i = 0; i + 1 < block->nodes.count; i++)
            graph_place(g, block->nodes.items[i]);
        block->is_dead = true;
    }
}

/* `holding` is the index of the merge's predecessor that is reached if the fork's test holds. */
static void convert(Graph *g, Block *fork, Block *merge, size_t holding) {
    Test test = node_test(block_terminator(fork));
    fork->nodes.count--;
    g->current = fork;
    FOR_EACH(way, &fork->successors)
        move_to_current_block(g, *way, merge);
    FOR_EACH(phi, &merge->phis) {
        Node *const *values = (*phi)->inputs;
        (*phi)->replacement =
            graph_append(g, (Node){NODE_CHOOSE, (*phi)->kind, TESTING(test), .is_never_null = (*phi)->is_never_null,
                                   INPUTS(test.left, test.right, values[holding], values[!holding])});
    }
    merge->phis.count = merge->predecessors.count = fork->successors.count = 0;
    graph_jump(g, merge);
}

static void try_to_convert(Graph *g, Block *merge) {
    Arm one = arm_ending_in(merge->predecessors.items[0]), other = arm_ending_in(merge->predecessors.items[1]);
    if (one.first && other.first && fork_of(one) == fork_of(other) && is_worth_converting(merge, one, other))
        convert(g, fork_of(one), merge, fork_of(one)->successors.items[0] == one.first ? 0 : 1);
}

void convert_branches(Compilation *c) {
    Graph *g = &c->graph;
    FOR_EACH(block, &g->blocks)
        if ((*block)->predecessors.count == 2)
            try_to_convert(g, *block);
    VECTOR_REMOVE_IF(&g->blocks, block, (*block)->is_dead);
    for (size_t position = 0; position < g->blocks.count; position++)
        g->blocks.items[position]->position = position;
}
