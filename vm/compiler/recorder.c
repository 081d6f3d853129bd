/* recorder.c: see recorder.h. */
#include "vm/compiler/recorder.h"

#define RARE_PROBABILITY 0.001f

static Recorder *recorder_of(Stage *s) { return CONTAINER_OF(s, Recorder, stage); }
static Graph *graph_of(Stage *s) { return recorder_of(s)->g; }

/* An int that is not in a register has yet to lose its sign. */
Word word_of_node(Graph *g, Node *node) {
    return WORD_OF(node_is_constant(node) ? graph_unary(g, NODE_BITS, KIND_LONG, node) : node);
}

/* Cold code works a word out again, so that the hot code need not do so for its sake. */
static Node *operand(Stage *s, Word word) {
    Graph *g = graph_of(s);
    Node *node = node_of_word(word);
    bool is_arithmetic = node && node->operation >= NODE_ADD && node->operation <= NODE_SHIFT_RIGHT_UNSIGNED;
    if (!is_arithmetic || node->id < recorder_of(s)->first_id || !g->current->is_cold || node->block->is_cold)
        return node;
    Node *left = operand(s, WORD_OF(node->inputs[0])), *right = operand(s, WORD_OF(node->inputs[1]));
    return graph_combine(g, node->operation, node->kind, left, right);
}

static Word record_known(Stage *s, uintptr_t bits) { return WORD_OF(graph_long(graph_of(s), (int64_t)bits)); }

static Word record_compute(Stage *s, WordOperation operation, Word a, Word b) {
    static const NodeOperation operations[] = {NODE_ADD, NODE_SUBTRACT, NODE_MULTIPLY,   NODE_AND,
                                               NODE_OR,  NODE_XOR,      NODE_SHIFT_LEFT, NODE_SHIFT_RIGHT_UNSIGNED};
    static const Comparison comparisons[] = {IS_EQUAL, IS_UNEQUAL, IS_ABOVE};
    Node *left = operand(s, a), *right = operand(s, b);
    if (node_is_constant(left) && node_is_constant(right)) {
        switch (operation) {
#define FOLD(name, NAME, symbol) \
    case WORD_##NAME: return record_known(s, word_##name(NULL, WORD_OF(left->number), WORD_OF(right->number)).bits);
            WORD_OPERATIONS(FOLD)
#undef FOLD
        }
    }
    if (operation >= WORD_IS)
        return WORD_OF(graph_test_value(graph_of(s), (Test){comparisons[operation - WORD_IS], left, right}));
    return WORD_OF(graph_value(graph_of(s), (Node){operations[operation], KIND_LONG, INPUTS(left, right)}));
}

/* ---- Memory and calls ---- */

static Node *record_access(Stage *s, NodeOperation operation, unsigned bytes, Word address, Node *value,
                           Node *expected) {
    Type type = bytes == 1 ? TYPE_BOOLEAN : bytes == 4 ? TYPE_INT : TYPE_LONG;
    return graph_append(graph_of(s),
                        graph_access(graph_of(s), operation, type, (Address){operand(s, address)}, value, expected));
}

static Word record_load(Stage *s, unsigned bytes, Word address) {
    return WORD_OF(record_access(s, NODE_LOAD, bytes, address, NULL, NULL));
}

static Word record_look_up(Stage *s, unsigned bytes, Word address) {
    const Node *node = node_of_word(address);
    if (!node_is_constant(node) || !graph_is_reachable(graph_of(s)))
        return record_load(s, bytes, address);
    return record_known(s, word_look_up(NULL, bytes, WORD_OF(node->number)).bits);
}

static void record_store(Stage *s, unsigned bytes, Word address, Word value) {
    record_access(s, NODE_STORE, bytes, address, node_of_word(value), NULL);
}

static Word record_replace(Stage *s, Word address, Word expected, Word value) {
    Node *found = record_access(s, NODE_EXCHANGE, 8, address, node_of_word(value), node_of_word(expected));
    return record_compute(s, WORD_IS, WORD_OF(found), expected);
}

static Word record_call(Stage *s, Leaf leaf, const Word arguments[], size_t count) {
    Graph *g = graph_of(s);
    for (size_t i = 0; i < count; i++)
        graph_pass_argument(g, i, operand(s, arguments[i]));
    return WORD_OF(graph_append(g, (Node){NODE_CALL_LEAF, KIND_LONG, .number = (intptr_t)leaf}));
}

/* ---- Control ---- */

/* Goes on where the condition holds, and returns the block for the other way. Either may be dead. */
static Block *fork_on(Graph *g, Word condition, float probability) {
    Test test = test_is_true(g, node_of_word(condition));
    Verdict verdict = graph_decide(g, &test);
    if (verdict == MAY_HOLD) {
        Block **ways = graph_branch(g, test, probability)->successors.items;
        graph_begin(g, ways[0]);
        return ways[1];
    }
    Block *other = graph_new_block(g);
    if (verdict == NEVER_HOLDS)
        graph_jump(g, other);
    return other;
}

static void push_bypass(Recorder *recorder, Block *block) {
    Words variables = recorder->variables;
    variables.items = arena_copy(recorder->g->arena, variables.items, variables.count * sizeof(Word));
    LIST_PUSH(recorder->g->arena, &recorder->bypasses, (Bypass){block, variables});
}

static void record_begin_when(Stage *s, Word condition, bool is_rare) {
    push_bypass(recorder_of(s), fork_on(graph_of(s), condition, is_rare ? RARE_PROBABILITY : 0.5f));
}

static void record_end_when(Stage *s) {
    Recorder *recorder = recorder_of(s);
    Graph *g = recorder->g;
    Bypass bypass = recorder->bypasses.items[--recorder->bypasses.count];
    bool has_body = graph_is_reachable(g);
    Block *merged = graph_new_block(g);
    graph_jump(g, merged);
    graph_begin(g, bypass.block);
    graph_jump(g, merged);
    graph_begin(g, merged);
    recorder->variables.count = bypass.variables.count;
    for (size_t i = 0; i < bypass.variables.count && !bypass.block->is_dead; i++) {
        Node *inputs[] = {node_of_word(recorder->variables.items[i]), node_of_word(bypass.variables.items[i])};
        Node *value = inputs[1];
        if (has_body && inputs[0] != inputs[1])
            value = graph_phi(g, merged, KIND_LONG, arena_copy(g->arena, inputs, sizeof inputs), 2);
        recorder->variables.items[i] = WORD_OF(value);
    }
}

static void record_decline_if(Stage *s, Word condition) {
    Recorder *recorder = recorder_of(s);
    Block *declined =
        fork_on(recorder->g, record_compute(s, WORD_IS, condition, record_known(s, 0)), 1 - RARE_PROBABILITY);
    LIST_PUSH(recorder->g->arena, &recorder->declined, declined);
}

void recorder_begin_slow_path(Recorder *recorder) {
    Graph *g = recorder->g;
    Block *slow = graph_new_block(g);
    push_bypass(recorder, g->current);
    FOR_EACH(declined, &recorder->declined) {
        graph_begin(g, *declined);
        graph_jump(g, slow);
    }
    recorder->declined.count = 0;
    graph_begin(g, slow);
}

void recorder_end_slow_path(Recorder *recorder) { record_end_when(&recorder->stage); }

static Variable record_declare(Stage *s) {
    LIST_PUSH(graph_of(s)->arena, &recorder_of(s)->variables, (Word){0});
    return (Variable){recorder_of(s)->variables.count - 1};
}

static Word *record_value_of(Stage *s, Variable variable) { return &recorder_of(s)->variables.items[variable.bits]; }

void recorder_begin_node(Recorder *recorder) {
    recorder->variables.count = 0;
    recorder->first_id = recorder->g->node_count;
}

void recorder_start(Recorder *recorder, Graph *g) {
    static const Stage stage = {
        .constant = record_known,
        .compute = record_compute,
        .load = record_load,
        .look_up = record_look_up,
        .store = record_store,
        .replace = record_replace,
        .call = record_call,
        .begin_when = record_begin_when,
        .end_when = record_end_when,
        .decline_if = record_decline_if,
        .declare = record_declare,
        .value_of = record_value_of,
    };
    *recorder = (Recorder){stage, g};
}
