/* build_objects.c: fields, elements, allocation, type tests and locks. */
#include "vm/compiler/builder.h"

#include "vm/base/options.h"
#include "vm/interpreter/runtime.h"

static Class *class_operand(const Builder *b) {
    Class *cls = (Class *)(uintptr_t)builder_pc(b)->address;
    constant_name_class(b->c, cls);
    return cls;
}

static Type result_type(const Builder *b) { return instruction_result_type(b->top->method, b->top->index); }

/* The type of a store that the register code knows only by its width. */
static Type stored_type(Type narrow_type, const Node *value) {
    static const Type wide_types[] = {[KIND_LONG] = TYPE_LONG,
                                      [KIND_REFERENCE] = TYPE_REFERENCE,
                                      [KIND_FLOAT] = TYPE_FLOAT,
                                      [KIND_DOUBLE] = TYPE_DOUBLE};
    return value->kind == KIND_INT ? narrow_type : wide_types[value->kind];
}

/* ---- Fields ---- */

Node *build_field_load(Builder *b, Node *holder, size_t offset, Type type) {
    return constant_field(b->c, holder, offset, type)
               ?: graph_load(b->g, type, (Address){holder, .offset = (int64_t)offset});
}

/* A field's descriptor can be trusted, unless it names an interface. Only these need no class to be looked up. */
static void assume_declared_type(Builder *b, Node *value) {
    const Method *method = b->top->method;
    const char *descriptor =
        constant_member(method->holder->file, constant_index_of(method->code, b->top->index)).descriptor->text;
    descriptor = *descriptor == '(' ? descriptor_result(descriptor) : descriptor;
    if (descriptor[0] == '[' && descriptor_type(descriptor + 1) != TYPE_REFERENCE)
        graph_assume_type(b->g, value, (KnownType){primitive_class(descriptor[1])->array_class, true});
    else if (text_equal(descriptor, "Ljava/lang/String;"))
        graph_assume_type(b->g, value, (KnownType){KNOWN(String), true});
}

static void build_get(Builder *b, bool is_volatile) {
    Graph *g = b->g;
    Node *holder = VALUE(b), *value;
    Type type = result_type(b) == TYPE_BOOLEAN ? TYPE_BYTE : result_type(b);
    build_null_check(b, holder);
    if (is_volatile) {
        value = graph_load_anew(g, type, holder, builder_pc(b)->address);
        graph_forget_memory(g);
    } else {
        value = build_field_load(b, holder, builder_pc(b)->address, type);
    }
    if (type == TYPE_REFERENCE)
        assume_declared_type(b, value);
    VALUE(a) = value;
}

static void build_put(Builder *b, Type narrow_type, bool is_volatile) {
    Graph *g = b->g;
    Node *holder = VALUE(b), *value = narrow_type == TYPE_BOOLEAN ? graph_low_bit(g, VALUE(a)) : VALUE(a);
    build_null_check(b, holder);
    graph_store(g, stored_type(narrow_type, value), (Address){holder, .offset = builder_pc(b)->address}, value);
    if (!is_volatile)
        return;
    graph_append(g, (Node){NODE_FENCE});
    graph_forget_memory(g);
}

Node *build_referent_load(Builder *b, Node *reference, bool keeps_alive) {
    if (!access_barriers.on_weak_load && (!keeps_alive || access_mode.pre_store != PRE_STORE_SNAPSHOT))
        return graph_load_anew(b->g, TYPE_REFERENCE, reference, OFFSET(Reference, referent));
    return graph_append(b->g, (Node){NODE_CALL_LEAF, KIND_REFERENCE, INPUTS(reference, graph_int(b->g, keeps_alive)),
                                     .number = (intptr_t)referent_load});
}

/* ---- Elements ---- */

static Node *build_length(Builder *b, Node *array) {
    build_null_check(b, array);
    return constant_length(b->c, array) ?: graph_length_of(b->g, array);
}

static Address checked_element(Builder *b, Type type) {
    Node *array = VALUE(b), *index = VALUE(c), *length = build_length(b, array);
    build_check(b, (Test){IS_BELOW, index, length}, FAILURE_BOUNDS, index, length);
    return (Address){array, index, type == TYPE_REFERENCE ? encoding_shift(access_mode.encoding) : type_shift(type),
                     builder_pc(b)->d};
}

static void build_load(Builder *b) {
    Type type = result_type(b);
    Address address = checked_element(b, type);
    Node *value = constant_element(b->c, address.base, address.index, type) ?: graph_load(b->g, type, address);
    Class *component = graph_type_of(b->g, address.base).cls ? graph_type_of(b->g, address.base).cls->component : NULL;
    if (type == TYPE_REFERENCE && component)
        graph_assume_type(b->g, value, (KnownType){component, false});
    VALUE(a) = value;
}

static void check_stored_reference(Builder *b, Node *array, Node *value) {
    Graph *g = b->g;
    if (node_is(value, 0))
        return;
    build_observation(b, array);
    build_class_guess(b, array);
    KnownType type = graph_type_of(g, array);
    Node *component = type.is_exact
                          ? graph_metadata(g, type.cls->component)
                          : graph_load_constant(g, TYPE_INT, graph_class_of(g, array), offsetof(Class, component));
    build_check(b, graph_instance_test(g, value, component, true), FAILURE_ARRAY_STORE, value, NULL);
}

/* The same bytecode stores into a boolean[], which keeps only the low bit. */
static Node *byte_to_store(Builder *b, Node *array, Node *value) {
    Graph *g = b->g;
    if (node_is(value, 0) || node_is(value, 1))
        return value;
    Node *booleans = graph_metadata(g, primitive_class(TYPE_BOOLEAN)->array_class);
    return graph_choose(g, (Test){IS_EQUAL, graph_class_of(g, array), booleans}, graph_low_bit(g, value), value);
}

static void build_store(Builder *b, Type narrow_type) {
    Node *value = VALUE(a);
    Type type = stored_type(narrow_type, value);
    Address address = checked_element(b, type);
    if (type == TYPE_REFERENCE)
        check_stored_reference(b, address.base, value);
    graph_store(b->g, type, address, type == TYPE_BYTE ? byte_to_store(b, address.base, value) : value);
}

/* ---- Types ---- */

void build_observation(Builder *b, Node *object) {
    if (builder_has_probes(b))
        graph_append(b->g, (Node){NODE_OBSERVE, INPUTS(object), .number = (intptr_t)builder_observation(b)});
}

static bool may_trust_observation(const Builder *b) {
    return b->c->speculates && builder_observation(b)->count && !builder_has_trapped(b, TRAP_RECEIVER);
}

void build_class_guess(Builder *b, Node *object) {
    Graph *g = b->g;
    if (!b->top || !may_trust_observation(b) || graph_type_of(g, object).is_exact)
        return;
    const Observation *seen = builder_observation(b);
    Class *usual = seen->second_count || seen->other_count ? NULL : constant_observed_class(b->c, seen, 0);
    if (usual)
        build_guard(b, (Test){IS_EQUAL, graph_class_of(g, object), graph_metadata(g, usual)}, TRAP_RECEIVER);
}

/* Knowing the very class costs less than the test does, and settles later tests and calls too. */
static Test build_type_test(Builder *b, bool null_passes) {
    Graph *g = b->g;
    Node *object = VALUE(b), *cls = graph_metadata(g, class_operand(b));
    Test test = graph_instance_test(g, object, cls, null_passes);
    if (graph_decide(g, &test) != MAY_HOLD)
        return test;
    build_observation(b, object);
    if (!may_trust_observation(b) || builder_observation(b)->has_seen_null)
        return test;
    build_guard(b, test_is_not_null(g, object), TRAP_RECEIVER);
    build_class_guess(b, object);
    return graph_instance_test(g, object, cls, null_passes);
}

/* ---- Allocation ---- */

static Node *build_allocation(Builder *b, NodeOperation operation, Node *cls, Node *length) {
    Node pattern = {operation, KIND_REFERENCE, INPUTS(cls, length), .state = state_before(b), .is_never_null = true};
    b->c->has_checkpoints |= b->top && b->c->tier == TIER_FULL && options.DoEscapeAnalysis.flag;
    build_checkpoint(b, b->top ? b->top->index : 0);
    Node *object = graph_append(b->g, pattern);
    if (node_is_constant(cls))
        graph_assume_type(b->g, object, (KnownType){(Class *)cls->number, true});
    return object;
}

Node *build_new(Builder *b, Node *cls) { return build_allocation(b, NODE_NEW, cls, b->g->nothing); }
Node *build_new_array(Builder *b, Node *cls, Node *length) { return build_allocation(b, NODE_NEW_ARRAY, cls, length); }

/* The lengths follow the two arguments that the stub passes. */
static Object *new_multi_array(Thread *thread, const Class *cls, size_t dimensions) {
    return multi_array_of_values(thread, cls, &thread->arguments[2], dimensions);
}

static void build_multi_array(Builder *b) {
    Graph *g = b->g;
    size_t dimensions = b->top->method->code->sites[b->top->index].input_count;
    Node *inputs[2 + MOST_DIMENSIONS] = {graph_metadata(g, class_operand(b)), graph_int(g, (int64_t)dimensions)};
    memcpy(&inputs[2], &VALUE(b), dimensions * sizeof *inputs);
    Node *array =
        graph_append(g, (Node){NODE_CALL_RUNTIME, KIND_REFERENCE, .inputs = inputs, .input_count = 2 + dimensions,
                               .number = (intptr_t)new_multi_array, .state = state_before(b), .is_never_null = true});
    graph_assume_type(g, array, (KnownType){class_operand(b), true});
    VALUE(a) = array;
}

static void register_for_finalization(Thread *thread, Object *object) {
    HANDLE_SCOPE(thread);
    register_finalizer(thread, handle_new(thread, object));
}

static void build_construct(Builder *b) {
    Graph *g = b->g;
    KnownType type = graph_type_of(g, VALUE(b));
    Node *has_finalizer =
        type.is_exact ? graph_int(g, type.cls->has_finalizer)
                      : graph_load_constant(g, TYPE_BYTE, graph_class_of(g, VALUE(b)), offsetof(Class, has_finalizer));
    if (!builder_has_trapped(b, TRAP_UNTAKEN)) {
        build_guard(b, test_negated(test_is_true(g, has_finalizer)), TRAP_UNTAKEN);
        return;
    }
    Join done = {0};
    Path plain = build_fork(b, test_is_true(g, has_finalizer), 0.5f);
    graph_append(g, (Node){NODE_CALL_RUNTIME, INPUTS(VALUE(b)), .number = (intptr_t)register_for_finalization,
                           .state = state_after(b, false)});
    graph_forget_memory(g);
    join_add_result(b, &done, NULL);
    build_resume(b, &plain);
    join_add_result(b, &done, NULL);
    join_result(b, &done, TYPE_VOID);
}

/* ---- Locks. `number` is the depth of the scope that takes one. ---- */

static void build_lock(Builder *b, NodeOperation operation) {
    build_null_check(b, VALUE(b));
    graph_append(b->g, (Node){operation, INPUTS(VALUE(b)), .number = b->top->depth, .state = state_after(b, false)});
    graph_forget_memory(b->g);
}

bool build_object_operation(Builder *b, Opcode opcode) {
    static const Type put_types[] = {TYPE_BOOLEAN, TYPE_BYTE, TYPE_SHORT, TYPE_INT, TYPE_LONG};
    Graph *g = b->g;
    switch ((unsigned)opcode) {
    case OP_get_byte ... OP_get_long_volatile: build_get(b, (opcode - OP_get_byte) % 2); break;
    case OP_get_reference ... OP_get_reference_volatile: build_get(b, opcode != OP_get_reference); break;
    case OP_put_boolean ... OP_put_long_volatile:
        build_put(b, put_types[(opcode - OP_put_boolean) / 2], (opcode - OP_put_boolean) % 2);
        break;
    case OP_put_reference ... OP_put_reference_volatile:
        build_put(b, TYPE_REFERENCE, opcode != OP_put_reference);
        break;
    case OP_get_referent:
        build_null_check(b, VALUE(b));
        VALUE(a) = build_referent_load(b, VALUE(b), true);
        break;
    case OP_mirror: VALUE(a) = constant_mirror(b->c, class_operand(b)); break;
    case OP_constant: VALUE(a) = constant_of_class(b->c, b->top->method->holder, builder_pc(b)->number); break;
    case OP_array_length: VALUE(a) = build_length(b, VALUE(b)); break;
    case OP_load_byte ... OP_load_long:
    case OP_load_reference: build_load(b); break;
    case OP_store_byte ... OP_store_long: build_store(b, put_types[1 + opcode - OP_store_byte]); break;
    case OP_store_reference: build_store(b, TYPE_REFERENCE); break;
    case OP_null_check: build_null_check(b, VALUE(b)); break;
    case OP_check_cast:
        build_check(b, build_type_test(b, true), FAILURE_CAST, VALUE(b), graph_metadata(g, class_operand(b)));
        break;
    case OP_instance_of: VALUE(a) = graph_test_value(g, build_type_test(b, false)); break;
    case OP_new: VALUE(a) = build_new(b, graph_metadata(g, class_operand(b))); break;
    case OP_new_array: VALUE(a) = build_new_array(b, graph_metadata(g, class_operand(b)), VALUE(b)); break;
    case OP_run_slowly: build_multi_array(b); break;
    case OP_construct: build_construct(b); break;
    case OP_monitor_enter: build_lock(b, NODE_LOCK); break;
    case OP_monitor_exit: build_lock(b, NODE_UNLOCK); break;
    default: return false;
    }
    return true;
}
