/* intrinsics.c: the JDK's methods that become a few nodes. The method's own code or builtin does the rare cases. */
#include "vm/compiler/builder.h"

#include "vm/interpreter/builtins.h"
#include "vm/interpreter/frames.h"
#include "vm/loader/initialize.h"
#include "vm/thread/monitor.h"

#define INTRINSIC(name) static Node *name(Builder *b, const Method *method, Node **arguments)
#define LIKELY_PROBABILITY 0.99f

/* ---- Numbers ---- */

#define UNARY(name, operation) \
    INTRINSIC(name) { return graph_unary(b->g, operation, arguments[0]->kind, arguments[0]); }
UNARY(square_root, NODE_SQUARE_ROOT)
UNARY(absolute, NODE_ABSOLUTE)
UNARY(swap_bytes, NODE_SWAP_BYTES)

#define BIT_COUNTER(name, operation) \
    INTRINSIC(name) { return graph_unary(b->g, operation, KIND_INT, arguments[0]); }
BIT_COUNTER(bit_count, NODE_BIT_COUNT)
BIT_COUNTER(leading_zeros, NODE_LEADING_ZEROS)
BIT_COUNTER(trailing_zeros, NODE_TRAILING_ZEROS)

INTRINSIC(same_bits) { return graph_unary(b->g, NODE_BITS, kind_of_type(method->result), arguments[0]); }

static Node *extreme(Builder *b, Comparison comparison, Node *left, Node *right) {
    return graph_choose(b->g, (Test){comparison, left, right}, left, right);
}

INTRINSIC(least) { return extreme(b, IS_LESS, arguments[0], arguments[type_slots(method->result)]); }
INTRINSIC(greatest) { return extreme(b, IS_GREATER, arguments[0], arguments[type_slots(method->result)]); }

/* One comparison without signs does, for a length that is not negative. */
INTRINSIC(check_index) {
    if (!b->top)
        return NULL;
    build_require(b, (Test){IS_AT_LEAST, arguments[1], graph_int(b->g, 0)});
    build_require(b, (Test){IS_BELOW, arguments[0], arguments[1]});
    return arguments[0];
}

/* ---- Objects ---- */

static Node *mirror_of(Builder *b, Node *cls) {
    if (node_is_constant(cls))
        return constant_mirror(b->c, (Class *)cls->number);
    Node *mirror = graph_value(b->g, (Node){NODE_MIRROR_OF, KIND_REFERENCE, INPUTS(cls), .is_never_null = true});
    graph_assume_type(b->g, mirror, (KnownType){KNOWN(Class), true});
    return mirror;
}

INTRINSIC(get_class) { return mirror_of(b, graph_class_of(b->g, arguments[0])); }

/* An object's first hash is the builtin's job, and is too common to leave the code for. */
INTRINSIC(hash_code) {
    Graph *g = b->g;
    Path is_null = build_fork(b, test_is_not_null(g, arguments[0]), LIKELY_PROBABILITY);
    Node *mark = graph_load_anew(g, TYPE_LONG, arguments[0], offsetof(Object, mark));
    Node *shifted = graph_binary(g, NODE_SHIFT_RIGHT_UNSIGNED, mark, graph_int(g, MARK_HASH_SHIFT));
    Node *hash =
        graph_binary(g, NODE_AND, graph_unary(g, NODE_CONVERT, KIND_INT, shifted), graph_int(g, MARK_HASH_MASK));
    Path has_none = build_fork(b, test_is_true(g, hash), LIKELY_PROBABILITY);
    Join done = {0};
    join_add_result(b, &done, hash);
    build_resume(b, &has_none);
    Node first_hash = {NODE_CALL_LEAF, KIND_INT, INPUTS(g->thread, arguments[0]), .number = (intptr_t)identity_hash};
    join_add_result(b, &done, graph_append(g, first_hash));
    build_resume(b, &is_null);
    join_add_result(b, &done, graph_int(g, 0));
    return join_result(b, &done, TYPE_INT);
}

static Answer copy_contents(const Value *arguments) {
    object_copy_contents(arguments[0].object, arguments[1].object);
    return (Answer){NO_VALUE, true};
}

static void copy_fields(Builder *b, const Class *cls, Node *copy, Node *original) {
    for (; cls; cls = cls->super)
        for (const Field *field = cls->fields; field != class_fields_end(cls); field++)
            if (!field_is_static(field))
                graph_store(b->g, field->type, (Address){copy, .offset = field->offset},
                            graph_load(b->g, field->type, (Address){original, .offset = field->offset}));
}

static Node *shape_kind_of(Graph *g, Node *cls) {
    return graph_load_constant(g, TYPE_BYTE, cls, offsetof(Class, shape.kind));
}

static Node *copy_whole(Builder *b, Node *copy, Node *original) {
    build_shortcut(b, (Leaf)copy_contents, (Node *[]){copy, original}, 2, TYPE_VOID);
    graph_forget_memory(b->g);
    return copy;
}

static Node *clone_array(Builder *b, Node *cls, Node *original) {
    return copy_whole(b, build_new_array(b, cls, graph_length_of(b->g, original)), original);
}

static Node *clone_any(Builder *b, Node *cls, Node *original) {
    Graph *g = b->g;
    Join done = {0};
    Path is_instance =
        build_fork(b, (Test){IS_AT_LEAST, shape_kind_of(g, cls), graph_int(g, SHAPE_REFERENCE_ARRAY)}, 0.5f);
    join_add_result(b, &done, clone_array(b, cls, original));
    build_resume(b, &is_instance);
    build_require(b, (Test){IS_EQUAL, shape_kind_of(g, cls), graph_int(g, SHAPE_INSTANCE)});
    Node *has_finalizer = graph_load_constant(g, TYPE_BYTE, cls, offsetof(Class, has_finalizer));
    build_require(b, test_negated(test_is_true(g, has_finalizer)));
    build_require(b, graph_instance_test(g, original, graph_metadata(g, KNOWN(Cloneable)), false));
    join_add_result(b, &done, copy_whole(b, build_new(b, cls), original));
    return join_result(b, &done, TYPE_REFERENCE);
}

INTRINSIC(clone_object) {
    Node *original = arguments[0];
    build_observation(b, original);
    build_class_guess(b, original);
    Node *cls = graph_class_of(b->g, original);
    const Class *known = node_is_constant(cls) ? (const Class *)cls->number : NULL;
    if (!known || class_is_array(known))
        return known ? clone_array(b, cls, original) : clone_any(b, cls, original);
    if (!class_is_subtype(known, KNOWN(Cloneable)) || known->has_finalizer || known->shape.kind != SHAPE_INSTANCE)
        return NULL;
    Node *copy = build_new(b, cls);
    copy_fields(b, known, copy, original);
    return copy;
}

INTRINSIC(current_thread_object) {
    Node *object = graph_load_thread_root(b->g, offsetof(Thread, object));
    graph_assume_type(b->g, object, (KnownType){KNOWN(Thread), false});
    return object;
}

INTRINSIC(refers_to) {
    return graph_test_value(b->g, (Test){IS_EQUAL, build_referent_load(b, arguments[0], false), arguments[1]});
}

/* ---- Strings. Each of these two shortcuts always answers, and is called only if the quick test does not. ---- */

static Node *unless_answered(Builder *b, const Method *method, Node **arguments, Test is_answered, float probability,
                             Node *answer) {
    Join done = {0};
    Path unanswered = build_fork(b, is_answered, probability);
    join_add_result(b, &done, answer);
    build_resume(b, &unanswered);
    join_add_result(b, &done,
                    build_shortcut(b, (Leaf)method->builtin->shortcut, arguments, method->argument_slots, TYPE_INT));
    return join_result(b, &done, TYPE_INT);
}

INTRINSIC(string_equals) {
    if (!method->builtin)
        return NULL;
    return unless_answered(b, method, arguments, (Test){IS_EQUAL, arguments[0], arguments[1]}, 0.5f,
                           graph_int(b->g, true));
}

INTRINSIC(string_hash) {
    if (!method->builtin)
        return NULL;
    Node *cached = build_field_load(b, arguments[0], OFFSET(String, hash), TYPE_INT);
    return unless_answered(b, method, arguments, test_is_true(b->g, cached), LIKELY_PROBABILITY, cached);
}

/* ---- Classes ---- */

static Node *class_in(Builder *b, Node *mirror) {
    return graph_mirrored_class(b->g, mirror) ?: graph_load_constant(b->g, TYPE_INT, mirror, OFFSET(Class, metadata));
}

static Class *known_class_in(Builder *b, const Node *mirror) {
    return node_object(mirror) ? node_object(mirror)->mirrored : NULL;
}

INTRINSIC(is_instance) {
    return graph_test_value(b->g, graph_instance_test(b->g, arguments[1], class_in(b, arguments[0]), false));
}

INTRINSIC(cast) {
    build_require(b, graph_instance_test(b->g, arguments[1], class_in(b, arguments[0]), true));
    return arguments[1];
}

/* Whether a member of the Class compares so with a number. */
static Node *class_has(Builder *b, Node *mirror, Type type, size_t offset, Comparison comparison, int64_t number) {
    Graph *g = b->g;
    const Class *known = known_class_in(b, mirror);
    Node *member = known ? graph_int(g, primitive_load((const char *)known + offset, type).i)
                         : graph_load_constant(g, type, class_in(b, mirror), offset);
    return graph_test_value(g, (Test){comparison, member, graph_int(g, number)});
}

INTRINSIC(is_array) { return class_has(b, arguments[0], TYPE_INT, offsetof(Class, component), IS_UNEQUAL, 0); }
INTRINSIC(is_primitive) {
    return class_has(b, arguments[0], TYPE_BYTE, offsetof(Class, type), IS_UNEQUAL, TYPE_REFERENCE);
}

INTRINSIC(is_interface) {
    Graph *g = b->g;
    if (known_class_in(b, arguments[0]))
        return graph_int(g, class_is_interface(known_class_in(b, arguments[0])));
    Node *flags = graph_load_constant(g, TYPE_CHAR, class_in(b, arguments[0]), offsetof(Class, flags));
    return graph_test_value(g, test_is_true(g, graph_binary(g, NODE_AND, flags, graph_int(g, ACC_INTERFACE))));
}

static const Class *class_argument(Value address) { return (const Class *)(uintptr_t)(uint32_t)address.i; }

static Answer is_subtype(const Value *arguments) {
    return (Answer){int_value(class_is_subtype(class_argument(arguments[0]), class_argument(arguments[1]))), true};
}

INTRINSIC(is_assignable_from) {
    const Class *super = known_class_in(b, arguments[0]), *cls = known_class_in(b, arguments[1]);
    if (super && cls)
        return graph_int(b->g, class_is_subtype(cls, super));
    build_require(b, test_is_not_null(b->g, arguments[1]));
    Node *classes[] = {class_in(b, arguments[1]), class_in(b, arguments[0])};
    return build_shortcut(b, (Leaf)is_subtype, classes, COUNT_OF(classes), TYPE_INT);
}

/* An array class that has been made lives as long as its component does. */
INTRINSIC(new_array) {
    Graph *g = b->g;
    const Class *known = known_class_in(b, arguments[0]);
    build_require(b, (Test){IS_AT_LEAST, arguments[1], graph_int(g, 0)});
    if (known && known->array_class)
        return build_new_array(b, graph_metadata(g, known->array_class), arguments[1]);
    build_require(b, test_is_not_null(g, arguments[0]));
    Node *cls = graph_load_anew(g, TYPE_INT, class_in(b, arguments[0]), offsetof(Class, array_class));
    build_require(b, test_is_true(g, cls));
    return build_new_array(b, cls, arguments[1]);
}

INTRINSIC(allocate_instance) {
    Class *cls = known_class_in(b, arguments[1]);
    bool is_plain =
        cls && cls->file && class_is_initialized(cls) && !(cls->flags & ACC_ABSTRACT) && cls != KNOWN(Class);
    return is_plain ? build_new(b, graph_metadata(b->g, cls)) : NULL;
}

/* As caller_class does, if the frames that it would pass have all been inlined. */
INTRINSIC(caller_mirror) {
    for (const Activation *caller = b->top ? b->top->caller : NULL; caller; caller = caller->caller)
        if (!method_is_transparent(caller->method))
            return constant_mirror(b->c, caller->method->holder);
    return NULL;
}

INTRINSIC(is_compile_constant) { return b->top ? graph_int(b->g, node_has_no_block(arguments[0])) : NULL; }

/* ---- The table ---- */

typedef struct Entry {
    const char *holder, *name;
    const char *descriptor; /* NULL matches every overload */
    Intrinsic *build;
} Entry;

/* clang-format off */
#define FOR_BOTH_WIDTHS(name, build) {"java/lang/Integer", name, NULL, build}, {"java/lang/Long", name, NULL, build}
static const Entry entries[] = {
    {"java/lang/Math", "sqrt", NULL, square_root},
    {"java/lang/StrictMath", "sqrt", NULL, square_root},
    {"java/lang/Math", "abs", NULL, absolute},
    {"java/lang/Math", "min", "(II)I", least},
    {"java/lang/Math", "min", "(JJ)J", least},
    {"java/lang/Math", "max", "(II)I", greatest},
    {"java/lang/Math", "max", "(JJ)J", greatest},
    FOR_BOTH_WIDTHS("bitCount", bit_count),
    FOR_BOTH_WIDTHS("numberOfLeadingZeros", leading_zeros),
    FOR_BOTH_WIDTHS("numberOfTrailingZeros", trailing_zeros),
    FOR_BOTH_WIDTHS("reverseBytes", swap_bytes),
    {"java/lang/Float", "floatToRawIntBits", NULL, same_bits},
    {"java/lang/Float", "intBitsToFloat", NULL, same_bits},
    {"java/lang/Double", "doubleToRawLongBits", NULL, same_bits},
    {"java/lang/Double", "longBitsToDouble", NULL, same_bits},
    {"java/util/Objects", "checkIndex", "(II)I", check_index},
    {"jdk/internal/util/Preconditions", "checkIndex", "(IILjava/util/function/BiFunction;)I", check_index},
    {"java/lang/Object", "getClass", NULL, get_class},
    {"java/lang/Object", "hashCode", NULL, hash_code},
    {"java/lang/System", "identityHashCode", NULL, hash_code},
    {"java/lang/Object", "clone", NULL, clone_object},
    {"java/lang/String", "equals", NULL, string_equals},
    {"java/lang/String", "hashCode", NULL, string_hash},
    {"jdk/internal/reflect/Reflection", "getCallerClass", NULL, caller_mirror},
    {"java/lang/Thread", "currentThread", NULL, current_thread_object},
    {"java/lang/ref/Reference", "refersTo0", NULL, refers_to},
    {"java/lang/Class", "isInstance", NULL, is_instance},
    {"java/lang/Class", "cast", NULL, cast},
    {"java/lang/Class", "isArray", NULL, is_array},
    {"java/lang/Class", "isPrimitive", NULL, is_primitive},
    {"java/lang/Class", "isInterface", NULL, is_interface},
    {"java/lang/Class", "isAssignableFrom", NULL, is_assignable_from},
    {"java/lang/reflect/Array", "newArray", NULL, new_array},
    {"jdk/internal/misc/Unsafe", "allocateInstance", NULL, allocate_instance},
    {"java/lang/invoke/MethodHandleImpl", "isCompileConstant", NULL, is_compile_constant},
};
/* clang-format on */

Intrinsic *intrinsic_for(const Method *method) {
    if (method->holder->loader != &boot_loader)
        return NULL;
    for (const Entry *entry = entries; entry != entries + COUNT_OF(entries); entry++)
        if (entry->name[0] == method->name->text[0] && text_equal(entry->name, method->name->text) &&
            text_equal(entry->holder, method->holder->name->text) &&
            (!entry->descriptor || text_equal(entry->descriptor, method->descriptor->text)))
            return entry->build;
    return method->holder->name == SYMBOL("jdk/internal/misc/Unsafe") ? unsafe_intrinsic_for(method) : NULL;
}
