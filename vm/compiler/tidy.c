/* tidy.c: see graph_tidy in graph.h. */
#include "vm/compiler/graph.h"

/* The one value other than itself that a phi has among its inputs, or NULL if there are several. */
static Node *sole_input(Node *phi) {
    Node *sole = NULL;
    FOR_EACH_INPUT(input, phi) {
        Node *value = node_resolved(*input);
        if (sole && value != sole && value != phi)
            return NULL;
        sole = value == phi ? sole : value;
    }
    return sole;
}

static bool replace_trivial_phis(Graph *g) {
    bool has_replaced = false;
    FOR_EACH(block, &g->blocks)
        FOR_EACH(phi, &(*block)->phis)
            if (!(*phi)->replacement && ((*phi)->replacement = sole_input(*phi)))
                has_replaced = true;
    return has_replaced;
}

static void mark_used(Graph *g, NodeList *pending, Node **use) {
    Node *node = *use = node_resolved(*use);
    if (!node->is_used)
        LIST_PUSH(g->arena, pending, node);
    node->is_used = true;
}

static void mark_all_used(Graph *g) {
    NodeList pending = {0};
    uint32_t mark = ++g->last_mark;
    FOR_EACH(block, &g->blocks)
        FOR_EACH(node, &(*block)->nodes)
            if ((*node)->operation > NODE_LOAD || (*node)->is_ordered)
                mark_used(g, &pending, node);
    while (pending.count) {
        Node *node = pending.items[--pending.count];
        FOR_EACH_INPUT(input, node)
            mark_used(g, &pending, input);
        for (FrameState *state = node->state; state && state->mark != mark; state = state->caller) {
            state->mark = mark;
            for (size_t i = 0; i < state->count; i++)
                mark_used(g, &pending, &state->values[i]);
        }
    }
}

static bool take_mark(Node *node) {
    bool was_used = node->is_used;
    node->is_used = false;
    return was_used;
}

void graph_tidy(Graph *g) {
    while (replace_trivial_phis(g))
        continue;
    mark_all_used(g);
    FOR_EACH(block, &g->blocks) {
        VECTOR_REMOVE_IF(&(*block)->phis, phi, !take_mark(*phi));
        VECTOR_REMOVE_IF(&(*block)->nodes, node, !take_mark(*node));
    }
}
