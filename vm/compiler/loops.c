/* loops.c: moves in front of a loop what would give the same answer in each round (loop-invariant code motion), and
 * replaces the range checks of a counted loop with tests of its first and last rounds (loop predication).
 *
 * Both take guards only from the blocks that every round runs. Such a guard can still fail where the program would not
 * have, since the loop may be left before it. The code is then made again without that kind of guess for that loop. */
#include "vm/compiler/compilation.h"

typedef struct Loop {
    Graph *g;
    Block *header;
    const Node *entry; /* its LOOP_ENTRY */
    BitWord *blocks;   /* by position */
    AliasSet stored;
    /* Something with the same answer in each round has stayed in the loop, and what follows may count on it. */
    bool has_kept_test;

    /* If it is counted: a phi that goes up by one in each round, and goes round again only while it is then below the
     * limit. */
    Node *counter, *limit;
} Loop;

static bool is_invariant(const Loop *loop, const Node *value) {
    return node_has_no_block(value) || !bit_test(loop->blocks, value->block->position);
}

static bool has_invariant_inputs(const Loop *loop, const Node *node) {
    FOR_EACH_INPUT(input, node)
        if (!is_invariant(loop, *input))
            return false;
    return true;
}

static bool may_guess(const Loop *loop, Trap trap) {
    const FrameState *frame = state_innermost_frame(loop->entry->state);
    return !observation_has_trap(&frame->method->profile->at[frame->instruction], trap);
}

/* ---- Its blocks ---- */

static void add_block(Loop *loop, const Block *block) {
    if (bit_test(loop->blocks, block->position))
        return;
    bit_assign(loop->blocks, block->position, true);
    loop->stored |= block->changes_all_memory ? ~(AliasSet)0 : 0;
    FOR_EACH(node, &block->nodes)
        loop->stored |= (*node)->operation == NODE_STORE ? (*node)->aliases : 0;
    for (size_t i = block == loop->header; i < block->predecessors.count; i++)
        add_block(loop, block->predecessors.items[i]);
}

static bool runs_in_each_round(const Loop *loop, const Block *block) {
    for (size_t i = 1; i < loop->header->predecessors.count; i++)
        if (!block_dominates(block, loop->header->predecessors.items[i]))
            return false;
    return true;
}

/* ---- Counted loops ---- */

/* The test that has held on the way to its one back edge, with nothing but a poll since. */
static bool find_closing_test(const Loop *loop, Test *test) {
    const Block *block = loop->header->predecessors.items[1];
    while (block->predecessors.count == 1 && block->predecessors.items[0]->successors.count == 1)
        block = block->predecessors.items[0];
    const Block *fork = block->predecessors.items[0];
    if (loop->header->predecessors.count != 2 || block->predecessors.count != 1 ||
        block_terminator(fork)->operation != NODE_BRANCH)
        return false;
    *test = node_test(block_terminator(fork));
    *test = fork->successors.items[0] == block ? *test : test_negated(*test);
    *test = is_invariant(loop, test->left) ? test_mirrored(*test) : *test;
    return true;
}

static void find_counter(Loop *loop) {
    Test test;
    if (!find_closing_test(loop, &test) || (test.comparison != IS_LESS && test.comparison != IS_AT_MOST) ||
        test.left->operation != NODE_ADD || test.left->kind != KIND_INT || !node_is(test.left->inputs[1], 1) ||
        !is_invariant(loop, test.right))
        return;
    Node *phi = test.left->inputs[0];
    if (phi->operation != NODE_PHI || phi->block != loop->header || phi->inputs[1] != test.left)
        return;
    loop->counter = phi;
    loop->limit = graph_binary(loop->g, NODE_ADD, graph_widen(loop->g, test.right),
                               graph_long(loop->g, test.comparison == IS_AT_MOST));
}

/* What is added to the counter to give the index, as a long. NULL if the index is no such sum. */
static Node *offset_from_counter(const Loop *loop, Node *index) {
    Graph *g = loop->g;
    if (index == loop->counter)
        return graph_long(g, 0);
    if (index->operation != NODE_ADD && index->operation != NODE_SUBTRACT)
        return NULL;
    size_t fixed = index->operation == NODE_SUBTRACT || is_invariant(loop, index->inputs[1]);
    Node *rest = is_invariant(loop, index->inputs[fixed]) ? offset_from_counter(loop, index->inputs[!fixed]) : NULL;
    return rest ? graph_binary(g, index->operation, rest, graph_widen(g, index->inputs[fixed])) : NULL;
}

static void guard_entry(const Loop *loop, Test test, Trap trap) {
    if (graph_decide(loop->g, &test) == ALWAYS_HOLDS)
        return;
    graph_append(loop->g, (Node){GUARD_OF(test), .trap = trap, .state = loop->entry->state});
    graph_assume(loop->g, test);
}

/* The counter takes its first value and those from there up to the limit, unless it wraps round. Sums of longs do not
 * wrap, and an int's sum is the same wherever the long's is within the array. */
static bool try_predicating(const Loop *loop, const Node *guard) {
    Graph *g = loop->g;
    bool is_range_check = guard->comparison == IS_BELOW && guard->inputs[0]->kind == KIND_INT;
    if (!loop->counter || !is_range_check || !is_invariant(loop, guard->inputs[1]) || !may_guess(loop, TRAP_PREDICATE))
        return false;
    Node *offset = offset_from_counter(loop, guard->inputs[0]);
    if (!offset)
        return false;
    Node *first = graph_widen(g, loop->counter->inputs[0]), *length = graph_widen(g, guard->inputs[1]);
    guard_entry(loop, (Test){IS_LESS, first, loop->limit}, TRAP_PREDICATE);
    if (loop->limit->operation != NODE_CONVERT)
        guard_entry(loop, (Test){IS_AT_MOST, loop->limit, graph_long(g, INT32_MAX)}, TRAP_PREDICATE);
    guard_entry(loop, (Test){IS_AT_LEAST, graph_binary(g, NODE_ADD, offset, first), graph_long(g, 0)}, TRAP_PREDICATE);
    guard_entry(loop, (Test){IS_AT_MOST, graph_binary(g, NODE_ADD, offset, loop->limit), length}, TRAP_PREDICATE);
    return true;
}

/* ---- Moving nodes ---- */

/* These may fault, but for the tests before them. */
static bool needs_tests(const Node *node) {
    return node->operation == NODE_DIVIDE || node->operation == NODE_REMAINDER || node->operation >= NODE_CLASS_OF;
}

static bool can_move(const Loop *loop, const Node *node) {
    if (!has_invariant_inputs(loop, node) || (needs_tests(node) && loop->has_kept_test))
        return false;
    switch ((unsigned)node->operation) {
    case NODE_ADD ... NODE_IS_INSTANCE: return true;
    case NODE_LOAD: return node->is_repeatable && !(node->aliases & loop->stored);
    case NODE_GUARD: return may_guess(loop, TRAP_INVARIANT);
    default: return false;
    }
}

/* True if it has left its block. */
static bool try_moving(Loop *loop, Node *node) {
    if (can_move(loop, node)) {
        if (node->operation == NODE_GUARD)
            guard_entry(loop, node_test(node), TRAP_INVARIANT);
        else
            graph_place(loop->g, node);
        return true;
    }
    if (node->operation == NODE_GUARD || node->operation == NODE_BRANCH || node->operation == NODE_SWITCH)
        loop->has_kept_test |= has_invariant_inputs(loop, node);
    if (node->operation == NODE_IS_INSTANCE) /* whatever the class is, this can show that the object is not null */
        loop->has_kept_test |= is_invariant(loop, node->inputs[0]);
    return false;
}

static void improve_loop(Graph *g, Block *header, const Node *entry) {
    Loop loop = {g, header, entry, ARENA_NEW(g->arena, BitWord, words_for(g->blocks.count))};
    add_block(&loop, header);
    BlockList each_round = {0};
    FOR_EACH_BIT(position, loop.blocks, words_for(g->blocks.count))
        if (runs_in_each_round(&loop, g->blocks.items[position]))
            LIST_PUSH(g->arena, &each_round, g->blocks.items[position]);
    g->current = header->predecessors.items[0];
    Node *jump = g->current->nodes.items[--g->current->nodes.count];
    FOR_EACH(block, &each_round)
        VECTOR_REMOVE_IF(&(*block)->nodes, node, try_moving(&loop, *node));
    find_counter(&loop);
    FOR_EACH(block, &each_round)
        VECTOR_REMOVE_IF(&(*block)->nodes, node, (*node)->operation == NODE_GUARD && try_predicating(&loop, *node));
    graph_place(g, jump);
}

/* Inner loops come first, so that what leaves one can leave the next. */
void improve_loops(Compilation *c) {
    Graph *g = &c->graph;
    if (!c->speculates)
        return;
    graph_forget_values(g);
    for (size_t position = g->blocks.count; position--;) {
        Block *block = g->blocks.items[position];
        const Node *entry = NULL;
        VECTOR_REMOVE_IF(&block->nodes, node, (*node)->operation == NODE_LOOP_ENTRY && (entry = *node));
        if (entry && block_heads_loop(block->successors.items[0]))
            improve_loop(g, block->successors.items[0], entry);
    }
}
