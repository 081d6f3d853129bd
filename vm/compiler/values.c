/* values.c: simplifies each pure node as it is made, and reuses an equal one that dominates it (value numbering). */
#include "vm/compiler/graph.h"

/* ---- The table ---- */

static size_t chain_for(const Node *node) {
    uint64_t hash = node->operation + 97 * (uint64_t)node->number + 13 * (uint64_t)node->epoch;
    FOR_EACH_INPUT(input, node)
        hash = hash * 31 + (*input)->id;
    return (hash * UINT64_C(0x9e3779b97f4a7c15) >> 40) % VALUE_CHAINS;
}

static bool are_equal(const Node *a, const Node *b) {
    if (a->operation != b->operation || a->kind != b->kind || a->number != b->number || a->epoch != b->epoch ||
        a->comparison != b->comparison || a->holds_for_nan != b->holds_for_nan || a->type != b->type ||
        a->shift != b->shift || a->input_count != b->input_count)
        return false;
    for (size_t i = 0; i < a->input_count; i++)
        if (a->inputs[i] != b->inputs[i])
            return false;
    return true;
}

Node *graph_find_equal(const Graph *g, const Node *pattern) {
    for (Node *node = g->chains[chain_for(pattern)]; node; node = node->next_in_chain)
        if (are_equal(node, pattern) &&
            (!node->block || (g->reuses_values && block_dominates(node->block, g->current))))
            return node_resolved(node);
    return NULL;
}

void graph_remember(Graph *g, Node *node) {
    if (node->block && !g->reuses_values)
        return;
    Node **chain = &g->chains[chain_for(node)];
    node->next_in_chain = *chain;
    *chain = node;
}

void graph_forget_values(Graph *g) {
    for (Node **chain = g->chains; chain != g->chains + VALUE_CHAINS; chain++)
        for (Node **link = chain; *link;)
            if ((*link)->block)
                *link = (*link)->next_in_chain;
            else
                link = &(*link)->next_in_chain;
    g->reuses_values = true;
}

Node *graph_constant(Graph *g, Kind kind, int64_t bits) {
    Node pattern = {NODE_CONSTANT, kind, .number = kind == KIND_INT || kind == KIND_FLOAT ? (int32_t)bits : bits};
    Node *node = graph_find_equal(g, &pattern);
    if (!node)
        graph_remember(g, node = graph_node(g, &pattern));
    return node;
}

/* ---- Simplifying integer operations whose right input is a constant ---- */

static bool is_power_of_two(int64_t number) { return number > 0 && !(number & (number - 1)); }
static unsigned bits_of(Kind kind) { return kind == KIND_INT ? 32 : 64; }

static Node *with_constant(Graph *g, NodeOperation operation, Node *left, int64_t right) {
    return graph_binary(g, operation, left, graph_constant(g, left->kind, right));
}

/* An int's quotient is the top of its product with a reciprocal (Granlund and Montgomery, 1994), and 1 more if it is
 * negative. A power of two needs only a shift, after the rounding is turned towards zero. */
static Node *divide(Graph *g, Node *dividend, int64_t divisor) {
    unsigned bits = bits_of(dividend->kind);
    Node *sign = with_constant(g, NODE_SHIFT_RIGHT, dividend, bits - 1);
    if (is_power_of_two(divisor)) {
        Node *rounded = graph_binary(g, NODE_ADD, dividend, with_constant(g, NODE_AND, sign, divisor - 1));
        return with_constant(g, NODE_SHIFT_RIGHT, rounded, __builtin_ctzll(divisor));
    }
    unsigned shift = 31 + 64 - __builtin_clzll(divisor);
    Node *product = with_constant(g, NODE_MULTIPLY, graph_unary(g, NODE_CONVERT, KIND_LONG, dividend),
                                  ((int64_t)1 << shift) / divisor + 1);
    Node *floor = graph_unary(g, NODE_CONVERT, KIND_INT, with_constant(g, NODE_SHIFT_RIGHT, product, shift));
    return graph_binary(g, NODE_SUBTRACT, floor, sign);
}

static Node *remainder_of(Graph *g, Node *dividend, int64_t divisor) {
    Node *multiple = with_constant(g, NODE_MULTIPLY, divide(g, dividend, divisor), divisor);
    return graph_binary(g, NODE_SUBTRACT, dividend, multiple);
}

/* Without a sign, so that it may wrap round. */
static Node *add_constant(Graph *g, Kind kind, Node *left, uint64_t right) {
    return graph_combine(g, NODE_ADD, kind, left, graph_constant(g, kind, (int64_t)right));
}

/* NULL if there is nothing simpler. */
static Node *simplify_with_constant(Graph *g, NodeOperation operation, Kind kind, Node *left, int64_t right) {
    bool divides_cheaply = right > 1 && (kind == KIND_INT || is_power_of_two(right));
    switch ((unsigned)operation) {
    case NODE_SUBTRACT: return add_constant(g, kind, left, 0 - (uint64_t)right);
    case NODE_ADD:
        if (node_is_constant(left) && left->kind == kind)
            return graph_constant(g, kind, (int64_t)((uint64_t)left->number + (uint64_t)right));
        if (left->operation == NODE_ADD && left->kind == kind && node_is_constant(left->inputs[1]))
            return add_constant(g, kind, left->inputs[0], (uint64_t)left->inputs[1]->number + (uint64_t)right);
        return right == 0 ? left : NULL;
    case NODE_OR:
    case NODE_XOR: return right == 0 ? left : NULL;
    case NODE_AND: return right == -1 || (right & 1 && left->operation == NODE_TEST) ? left : NULL;
    case NODE_SHIFT_LEFT ... NODE_SHIFT_RIGHT_UNSIGNED: return right % bits_of(kind) == 0 ? left : NULL;
    case NODE_MULTIPLY:
        if (!is_power_of_two(right))
            return NULL;
        return graph_combine(g, NODE_SHIFT_LEFT, kind, left, graph_int(g, __builtin_ctzll(right)));
    case NODE_DIVIDE: return divides_cheaply ? divide(g, left, right) : NULL;
    case NODE_REMAINDER: return divides_cheaply ? remainder_of(g, left, right) : NULL;
    default: return NULL;
    }
}

/* ---- Simplifying changes of width and of kind ---- */

static bool is_within(const Node *node, Type type) {
    bool has_own_type = node->operation == NODE_LOAD || node->operation == NODE_NARROW;
    return has_own_type && (node->type == type || (node->type == TYPE_BYTE && type == TYPE_SHORT));
}

static Node *simplify_conversion(Graph *g, const Node *node) {
    Node *input = node->inputs[0];
    if (node->operation == NODE_NARROW)
        return is_within(input, node->type) ? input : NULL;
    if (node->operation == NODE_BITS && node_is_constant(input))
        return graph_constant(g, node->kind, input->kind == KIND_INT ? (uint32_t)input->number : input->number);
    if (input->operation != node->operation || input->inputs[0]->kind != node->kind)
        return NULL;
    /* It goes back to the kind that its input came from. These are the two such trips that lose nothing. */
    bool was_widened = node->operation == NODE_CONVERT && node->kind == KIND_INT && input->kind == KIND_LONG;
    bool was_recast = node->operation == NODE_BITS && node->kind != KIND_REFERENCE &&
                      kind_is_floating(node->kind) != kind_is_floating(input->kind);
    return was_widened || was_recast ? input->inputs[0] : NULL;
}

static bool commutes(NodeOperation operation) {
    return operation == NODE_ADD || operation == NODE_MULTIPLY || (operation >= NODE_AND && operation <= NODE_XOR);
}

static Node *simplify(Graph *g, Node *node) {
    if (node->operation >= NODE_CONVERT && node->operation <= NODE_BITS)
        return simplify_conversion(g, node);
    if (node->operation > NODE_SHIFT_RIGHT_UNSIGNED || node->input_count != 2 || kind_is_floating(node->kind))
        return NULL;
    Node *left = node->inputs[0], *right = node->inputs[1];
    if (commutes(node->operation) && node_is_constant(left)) {
        node->inputs[0] = right;
        node->inputs[1] = left;
    }
    if (!node_is_constant(node->inputs[1]))
        return NULL;
    return simplify_with_constant(g, node->operation, node->kind, node->inputs[0], node->inputs[1]->number);
}

Node *graph_value(Graph *g, Node pattern) {
    Node *node = simplify(g, &pattern) ?: graph_find_equal(g, &pattern);
    if (!node)
        graph_remember(g, node = graph_append(g, pattern));
    return node;
}

Node *graph_unary(Graph *g, NodeOperation operation, Kind kind, Node *input) {
    return graph_value(g, (Node){operation, kind, INPUTS(input)});
}

Node *graph_combine(Graph *g, NodeOperation operation, Kind kind, Node *left, Node *right) {
    return graph_value(g, (Node){operation, kind, INPUTS(left, right)});
}

Node *graph_binary(Graph *g, NodeOperation operation, Node *left, Node *right) {
    return graph_combine(g, operation, left->kind, left, right);
}

Node *graph_narrow(Graph *g, Type type, Node *value) {
    if (!node_is_constant(value))
        return graph_value(g, (Node){NODE_NARROW, KIND_INT, INPUTS(value), .type = type});
    return graph_int(g, primitive_load((const char *)&value->number, type).i);
}

Node *graph_widen(Graph *g, Node *value) {
    return node_is_constant(value) ? graph_long(g, value->number) : graph_unary(g, NODE_CONVERT, KIND_LONG, value);
}

Node *graph_low_bit(Graph *g, Node *value) {
    return node_is_constant(value) ? graph_int(g, value->number & 1) : with_constant(g, NODE_AND, value, 1);
}
