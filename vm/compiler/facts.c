/* facts.c: decides tests from constants, from objects' types, and from the tests that dominate them.
 * A test that is known to hold is in the table of values, as a GUARD that lies in no block's list. */
#include "vm/compiler/graph.h"

#include "vm/object/known.h"

/* What a test has shown of an object's class, in a block and all that it dominates. */
typedef struct Fact {
    const Block *block;
    KnownType type;
    struct Fact *next;
} Fact;

static Class *constant_class(const Node *node) { return node_is_constant(node) ? (Class *)node->number : NULL; }

/* ---- Types ---- */

static bool has_no_subtypes(Class *cls) { return class_element(cls)->flags & ACC_FINAL; }

void graph_assume_type(Graph *g, Node *object, KnownType type) {
    if (node_has_no_block(object))
        return;
    type.is_exact |= has_no_subtypes(type.cls);
    object->facts = ARENA_COPY(g->arena, Fact, g->current, type, object->facts);
}

/* Of the facts that hold, an exact one is best, and otherwise the narrowest. */
KnownType graph_type_of(const Graph *g, const Node *object) {
    if (node_object(object))
        return (KnownType){node_object(object)->cls, true};
    KnownType best = {0};
    for (const Fact *fact = object->facts; fact && !best.is_exact; fact = fact->next)
        if ((!best.cls || fact->type.is_exact || class_is_subtype(fact->type.cls, best.cls)) &&
            block_dominates(fact->block, g->current))
            best = fact->type;
    return best;
}

bool graph_is_not_null(Graph *g, Node *object) {
    Test test = test_is_not_null(g, object);
    return graph_decide(g, &test) == ALWAYS_HOLDS;
}

Node *graph_class_of(Graph *g, Node *object) {
    KnownType type = graph_type_of(g, object);
    return type.is_exact ? graph_metadata(g, type.cls) : graph_unary(g, NODE_CLASS_OF, KIND_INT, object);
}

Node *graph_length_of(Graph *g, Node *array) {
    if (array->operation == NODE_NEW_ARRAY)
        return array->inputs[1];
    return graph_load_constant(g, TYPE_INT, array, offsetof(Object, length));
}

Node *graph_mirrored_class(Graph *g, const Node *mirror) {
    if (mirror->operation == NODE_MIRROR_OF)
        return mirror->inputs[0];
    const KnownObject *known = node_object(mirror);
    return known && known->mirrored ? graph_metadata(g, known->mirrored) : NULL;
}

static Verdict decide_instance(const Graph *g, const Node *object, const Class *cls) {
    if (cls == KNOWN(Object))
        return ALWAYS_HOLDS;
    for (const Fact *fact = object->facts; fact; fact = fact->next)
        if (class_is_subtype(fact->type.cls, cls) && block_dominates(fact->block, g->current))
            return ALWAYS_HOLDS;
    KnownType type = graph_type_of(g, object);
    return type.is_exact ? (Verdict)class_is_subtype(type.cls, cls) : MAY_HOLD;
}

/* IS_INSTANCE's `number` is what null gives, and it `is_never_null` if it need not look. */
Test graph_instance_test(Graph *g, Node *object, Node *cls, bool null_passes) {
    Class *known = constant_class(cls);
    bool is_not_null = graph_is_not_null(g, object);
    Verdict verdict = node_is(object, 0) ? (Verdict)null_passes : known ? decide_instance(g, object, known) : MAY_HOLD;
    if (verdict != MAY_HOLD && (is_not_null || verdict == (Verdict)null_passes))
        return test_is_true(g, graph_int(g, verdict));
    if (verdict != MAY_HOLD)
        return null_passes ? test_negated(test_is_not_null(g, object)) : test_is_not_null(g, object);
    if (known && is_not_null && has_no_subtypes(known))
        return (Test){IS_EQUAL, graph_class_of(g, object), cls};
    if (known && is_not_null && known->display_index < DISPLAY_SIZE) {
        size_t place = offsetof(Class, display) + known->display_index * sizeof(Class *);
        return (Test){IS_EQUAL, graph_load_constant(g, TYPE_INT, graph_class_of(g, object), place), cls};
    }
    Node search = {NODE_IS_INSTANCE, KIND_INT, INPUTS(object, cls), .number = null_passes,
                   .is_never_null = is_not_null};
    return test_is_true(g, graph_value(g, search));
}

/* Recognises the tests that the function above makes. */
static void assume_about_type(Graph *g, Test test) {
    const Node *left = test.left;
    if (left->operation == NODE_IS_INSTANCE && test.comparison == IS_UNEQUAL && node_is(test.right, 0)) {
        if (constant_class(left->inputs[1]))
            graph_assume_type(g, left->inputs[0], (KnownType){constant_class(left->inputs[1]), false});
        if (!left->number)
            graph_assume(g, test_is_not_null(g, left->inputs[0]));
    }
    if (test.comparison != IS_EQUAL || !constant_class(test.right))
        return;
    if (left->operation == NODE_CLASS_OF)
        graph_assume_type(g, left->inputs[0], (KnownType){constant_class(test.right), true});
    if (left->operation == NODE_LOAD && left->inputs[ACCESS_BASE]->operation == NODE_CLASS_OF &&
        (size_t)left->number - offsetof(Class, display) < DISPLAY_SIZE * sizeof(Class *))
        graph_assume_type(g, left->inputs[ACCESS_BASE]->inputs[0], (KnownType){constant_class(test.right), false});
}

/* ---- Tests ---- */

static bool holds_of(Comparison comparison, int64_t left, int64_t right) {
    bool is_negated = comparison % 2;
    switch (comparison - is_negated) {
    case IS_EQUAL: return (left == right) != is_negated;
    case IS_LESS: return (left < right) != is_negated;
    case IS_GREATER: return (left > right) != is_negated;
    case IS_BELOW: return ((uint64_t)left < (uint64_t)right) != is_negated;
    default: return ((uint64_t)left > (uint64_t)right) != is_negated;
    }
}

/* A constant goes on the right, and a test of a comparison's result becomes that comparison. */
static Test simplest(Graph *g, Test test) {
    if (node_is_constant(test.left) && !node_is_constant(test.right))
        test = test_mirrored(test);
    const Node *left = test.left;
    if (left->operation == NODE_COMPARE && node_is(test.right, 0) && test.comparison < IS_BELOW) {
        bool holds_for_nan = holds_of(test.comparison, left->number, 0);
        return simplest(g, (Test){test.comparison, left->inputs[0], left->inputs[1], holds_for_nan});
    }
    if (left->operation == NODE_TEST && node_is(test.right, 0) && test.comparison <= IS_UNEQUAL)
        return simplest(g, test.comparison == IS_UNEQUAL ? node_test(left) : test_negated(node_test(left)));
    Node *left_class = graph_mirrored_class(g, left), *right_class = graph_mirrored_class(g, test.right);
    if (left_class && right_class)
        return simplest(g, (Test){test.comparison, left_class, right_class});
    test.holds_for_nan &= kind_is_floating(left->kind);
    return test;
}

static bool is_assumed(const Graph *g, Test test) {
    test.holds_for_nan &= kind_is_floating(test.left->kind);
    return graph_find_equal(g, &(Node){GUARD_OF(test)});
}

static bool is_implied(const Graph *g, Test test) {
    bool is_null_test = test.left->kind == KIND_REFERENCE && test.comparison == IS_UNEQUAL && node_is(test.right, 0);
    return (is_null_test && test.left->is_never_null) || is_assumed(g, test) ||
           (!node_is_constant(test.right) && is_assumed(g, test_mirrored(test)));
}

Verdict graph_decide(Graph *g, Test *test) {
    *test = simplest(g, *test);
    const Node *left = test->left, *right = test->right;
    if (!kind_is_floating(left->kind) && left == right)
        return (Verdict)holds_of(test->comparison, 0, 0);
    if (!kind_is_floating(left->kind) && left->operation == right->operation && left->operation <= NODE_OBJECT)
        return (Verdict)holds_of(test->comparison, left->number, right->number);
    return is_implied(g, *test) ? ALWAYS_HOLDS : is_implied(g, test_negated(*test)) ? NEVER_HOLDS : MAY_HOLD;
}

void graph_assume(Graph *g, Test test) {
    test = simplest(g, test);
    graph_remember(g, graph_node(g, &(Node){GUARD_OF(test), .block = g->current}));
    assume_about_type(g, test);
}

Node *graph_test_value(Graph *g, Test test) {
    Verdict verdict = graph_decide(g, &test);
    if (verdict != MAY_HOLD)
        return graph_int(g, verdict);
    if (test.left->operation == NODE_IS_INSTANCE && test.comparison == IS_UNEQUAL && node_is(test.right, 0))
        return test.left;
    return graph_value(g, (Node){NODE_TEST, KIND_INT, TESTING(test), INPUTS(test.left, test.right)});
}

Node *graph_choose(Graph *g, Test test, Node *if_it_holds, Node *otherwise) {
    Verdict verdict = graph_decide(g, &test);
    if (verdict != MAY_HOLD)
        return verdict == ALWAYS_HOLDS ? if_it_holds : otherwise;
    Node choice = {NODE_CHOOSE, otherwise->kind, TESTING(test), INPUTS(test.left, test.right, if_it_holds, otherwise)};
    return graph_value(g, choice);
}
