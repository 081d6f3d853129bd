/* select.c: merges into a GUARD or a BRANCH the nodes that one of the processor's comparisons can do as well: a load of
 * one operand, and an AND whose result is compared with zero. */
#include "vm/compiler/compilation.h"

/* How many nodes may lie between the two. */
#define REACH 6

/* By id. A value that a state has counts as used twice. */
static uint8_t *count_uses(Graph *g) {
    uint8_t *uses = ARENA_NEW(g->arena, uint8_t, g->node_count);
    uint32_t mark = ++g->last_mark;
    FOR_EACH(block, &g->blocks) {
        FOR_EACH(phi, &(*block)->phis)
            FOR_EACH_INPUT(input, *phi)
                uses[(*input)->id] = 2;
        FOR_EACH(node, &(*block)->nodes) {
            FOR_EACH_INPUT(input, *node)
                uses[(*input)->id] = uses[(*input)->id] ? 2 : 1;
            for (FrameState *state = (*node)->state; state && state->mark != mark; state = state->caller) {
                state->mark = mark;
                for (size_t i = 0; i < state->count; i++)
                    uses[state->values[i]->id] = 2;
            }
        }
    }
    return uses;
}

typedef struct Selection {
    Graph *g;
    const uint8_t *uses;
    Node *const *first, *const *test; /* in the block's list */
} Selection;

/* Only the test uses it, and it can be put off until then: nothing between them touches memory or can stop there. */
static bool can_absorb(const Selection *s, const Node *value, NodeOperation operation) {
    if (value->operation != operation || s->uses[value->id] != 1 || value->state || value->is_ordered)
        return false;
    for (Node *const *node = s->test; node != s->first && s->test - node < REACH;) {
        if (*--node == value)
            return true;
        if ((*node)->operation > NODE_PHI)
            return false;
    }
    return false;
}

/* A comparison in memory has the load's own width, where one in a register has the wider operand's. */
static bool compares_alike(const Node *test, const Node *load, const Node *other) {
    bool ignores_sign = test->comparison <= IS_UNEQUAL || test->comparison >= IS_BELOW;
    if (load->type == TYPE_LONG || (load->type == TYPE_INT && other->kind == KIND_INT))
        return true;
    if (load->type == TYPE_INT && test->tests_bits)
        return !node_is_constant(other) || (uint64_t)other->number <= INT32_MAX;
    int64_t greatest = load->type == TYPE_INT ? INT32_MAX : INT8_MAX;
    return load->kind == KIND_INT && ignores_sign && node_is_constant(other) && other->number >= 0 &&
           other->number <= greatest;
}

static bool try_absorbing_load(const Selection *s, Node *test, Test compared) {
    Node *load = compared.left;
    if (!can_absorb(s, load, NODE_LOAD) || !compares_alike(test, load, compared.right))
        return false;
    Node *inputs[] = {load->inputs[ACCESS_BASE], load->inputs[ACCESS_INDEX], compared.right};
    test->inputs = arena_copy(s->g->arena, inputs, sizeof inputs);
    test->input_count = COUNT_OF(inputs);
    test->comparison = compared.comparison;
    test->type = load->type;
    test->shift = load->shift;
    test->number = load->number;
    return true;
}

static void select_comparison(const Selection *s, Node *test) {
    const Node *left = test->inputs[0];
    if (kind_is_floating(left->kind))
        return;
    if (test->comparison <= IS_UNEQUAL && node_is(test->inputs[1], 0) && can_absorb(s, left, NODE_AND)) {
        test->tests_bits = true;
        test->inputs[0] = left->inputs[0];
        test->inputs[1] = left->inputs[1];
    }
    if (!try_absorbing_load(s, test, node_test(test)))
        try_absorbing_load(s, test, test_mirrored(node_test(test)));
}

void select_instructions(Compilation *c) {
    Selection s = {&c->graph, count_uses(&c->graph)};
    FOR_EACH(block, &c->graph.blocks) {
        s.first = (*block)->nodes.items;
        FOR_EACH(node, &(*block)->nodes) {
            s.test = node;
            if ((*node)->operation == NODE_GUARD || (*node)->operation == NODE_BRANCH)
                select_comparison(&s, *node);
        }
    }
}
