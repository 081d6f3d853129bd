/* intrinsics_unsafe.c: Unsafe's loads, stores and atomic operations, which VarHandles come down to as well.
 * An access whose base may be null has a state. If it faults, as in a truncated file, the interpreter repeats it. */
#include "vm/compiler/builder.h"

#include "vm/interpreter/builtins.h"

/* The slots of (Object base, long offset, ...), after the Unsafe itself. */
enum { BASE = 1, DISPLACEMENT = 2, OPERAND = 4 };

static const char *third_parameter(const Method *method) {
    return text_after(method->descriptor->text, "(Ljava/lang/Object;J");
}
static bool name_has(const Method *method, const char *part) { return strstr(method->name->text, part); }

/* NULL where there is no state to give it. */
static Node *build_access(Builder *b, NodeOperation operation, Type type, Node **arguments, Node *value,
                          Node *expected) {
    Graph *g = b->g;
    bool may_fault = type != TYPE_REFERENCE && !graph_is_not_null(g, arguments[BASE]);
    if (may_fault && !b->top)
        return NULL;
    Address address = node_is(arguments[BASE], 0) ? (Address){arguments[DISPLACEMENT]}
                                                  : (Address){arguments[BASE], arguments[DISPLACEMENT]};
    Node access = graph_access(g, operation, type, address, value, expected);
    access.state = may_fault ? state_before(b) : NULL;
    access.is_ordered = may_fault;
    return graph_append(g, access);
}

/* A referent has a barrier of its own. */
static void require_no_referent(Builder *b, Node **arguments) {
    Graph *g = b->g;
    const Class *cls = graph_type_of(g, arguments[BASE]).cls;
    bool is_elsewhere =
        node_is_constant(arguments[DISPLACEMENT]) && arguments[DISPLACEMENT]->number != OFFSET(Reference, referent);
    if (is_elsewhere || (cls && !class_is_interface(cls) && cls != KNOWN(Object) && cls->shape.kind != SHAPE_REFERENCE))
        return;
    Node *kind = graph_load_constant(g, TYPE_BYTE, graph_class_of(g, arguments[BASE]), offsetof(Class, shape.kind));
    build_require(b, (Test){IS_UNEQUAL, kind, graph_int(g, SHAPE_REFERENCE)});
}

static Node *get(Builder *b, const Method *method, Node **arguments) {
    Graph *g = b->g;
    Type type = method->result == TYPE_BOOLEAN ? TYPE_BYTE : method->result;
    if (type == TYPE_REFERENCE)
        require_no_referent(b, arguments);
    Node *value = build_access(b, NODE_LOAD, type, arguments, NULL, NULL);
    if (name_has(method, "Volatile") || name_has(method, "Acquire"))
        graph_forget_memory(g);
    return value && method->result == TYPE_BOOLEAN ? graph_test_value(g, test_is_true(g, value)) : value;
}

static Node *put(Builder *b, const Method *method, Node **arguments) {
    Graph *g = b->g;
    if (!build_access(b, NODE_STORE, descriptor_type(third_parameter(method)), arguments, arguments[OPERAND], NULL))
        return NULL;
    if (name_has(method, "Volatile"))
        graph_append(g, (Node){NODE_FENCE});
    graph_forget_memory(g);
    return g->nothing;
}

static Node *exchange(Builder *b, const Method *method, Node **arguments) {
    Type type = descriptor_type(third_parameter(method));
    Node *expected = arguments[OPERAND];
    Node *found = build_access(b, NODE_EXCHANGE, type, arguments, arguments[OPERAND + type_slots(type)], expected);
    graph_forget_memory(b->g);
    return found && method->result == TYPE_BOOLEAN ? graph_test_value(b->g, (Test){IS_EQUAL, found, expected}) : found;
}

static Node *add(Builder *b, const Method *method, Node **arguments) {
    Node *before = build_access(b, NODE_FETCH_ADD, method->result, arguments, arguments[OPERAND], NULL);
    graph_forget_memory(b->g);
    return before;
}

/* The processor keeps all but a store and a later load in order. */
static Node *fence(Builder *b, const Method *method, Node **arguments) {
    if (method->name == SYMBOL("fullFence"))
        graph_append(b->g, (Node){NODE_FENCE});
    graph_forget_memory(b->g);
    return b->g->nothing;
}

/* These are the accesses that have shortcuts, whose names and descriptors say all the rest. */
Intrinsic *unsafe_intrinsic_for(const Method *method) {
    const char *name = method->name->text, *rest = third_parameter(method);
    if (!method->builtin || !method->builtin->shortcut)
        return NULL;
    if (name_has(method, "Fence"))
        return fence;
    if (!rest || name_has(method, "Memory"))
        return NULL;
    if (text_after(name, "compareAnd"))
        return descriptor_type(rest) == TYPE_REFERENCE ? NULL : exchange;
    return text_after(name, "getAndAdd") ? add : text_after(name, "get") ? get : put;
}
