/* build_calls.c: finds what a call runs, from the receiver's type, the class hierarchy or the profile. */
#include "vm/compiler/builder.h"

#include "vm/compiler/transitions.h"
#include "vm/interpreter/builtins.h"
#include "vm/interpreter/link.h"
#include "vm/loader/dispatch.h"
#include "vm/loader/dynamic.h"

/* A class that is this share of a call's receivers is tested for, even if there are others. */
#define DOMINANT_SHARE 0.8f

/* ---- Calls as such. A CALL's first input is the Method, and its `number` says if that is to be interpreted. ---- */

Node *build_from_word(Builder *b, Node *word, Type type) {
    Kind kind = kind_of_type(type);
    if (kind == word->kind || kind == KIND_VOID)
        return word;
    return graph_unary(b->g, kind == KIND_INT ? NODE_CONVERT : NODE_BITS, kind, word);
}

static Kind word_kind(Type type) {
    return type == TYPE_VOID || type == TYPE_REFERENCE ? kind_of_type(type) : KIND_LONG;
}

/* `like` gives the descriptor. The interpreter leaves the second slot of a long as it finds it. */
static Node *build_call(Builder *b, Node *target, const Method *like, Node **arguments, bool is_interpreted) {
    Graph *g = b->g;
    Type types[MOST_ARGUMENT_SLOTS + 1];
    Node *inputs[MOST_ARGUMENT_SLOTS + 2] = {target};
    size_t count = descriptor_slot_types(like->descriptor->text, !method_is_static(like), types);
    for (size_t slot = 0; slot < count; slot++)
        inputs[1 + slot] = types[slot] == TYPE_VOID || !arguments[slot] ? g->nothing : arguments[slot];
    Node *call = graph_append(g, (Node){NODE_CALL, word_kind(like->result), .inputs = inputs, .input_count = 1 + count,
                                        .number = is_interpreted, .state = state_after(b, like->result != TYPE_VOID)});
    graph_forget_memory(g);
    build_landings(b, true);
    return build_from_word(b, call, like->result);
}

Node *build_interpreted_call(Builder *b, Method *method, Node **arguments) {
    return build_call(b, graph_metadata(b->g, method), method, arguments, true);
}

Node *build_shortcut(Builder *b, Leaf shortcut, Node **arguments, size_t count, Type result) {
    Node *call = graph_append(b->g, (Node){NODE_CALL_SHORTCUT, word_kind(result), .inputs = arguments,
                                           .input_count = count, .number = (intptr_t)shortcut});
    return build_from_word(b, call, result);
}

/* ---- A known method ---- */

static Node *try_shortcut(Builder *b, const Method *method, Node **arguments) {
    Graph *g = b->g;
    Type types[MOST_ARGUMENT_SLOTS + 1];
    Node *slots[MOST_ARGUMENT_SLOTS + 1];
    size_t count = descriptor_slot_types(method->descriptor->text, !method_is_static(method), types);
    for (size_t slot = 0; slot < count; slot++)
        slots[slot] = types[slot] == TYPE_VOID ? g->nothing : arguments[slot];
    Node *result = build_shortcut(b, (Leaf)method->builtin->shortcut, slots, count, method->result);
    if (method->builtin->role != SHORTCUT_IS_BULK)
        return method->builtin->role == SHORTCUT_IS_PURE ? result : NULL;
    graph_forget_memory(g);
    Node *has_answered = graph_load_anew(g, TYPE_BYTE, g->thread, offsetof(Thread, shortcut_has_answered));
    build_decline_unless(b, test_is_true(g, has_answered), TRAP_SHORTCUT);
    return result;
}

void build_builtin(Builder *b, Method *method, Node **arguments, Join *done) {
    const Builtin *builtin = method->builtin || method_bind_builtin(method) ? method->builtin : NULL;
    Intrinsic *intrinsic = intrinsic_for(method);
    Join declined = {0}, *outer = b->declined;
    b->declined = &declined;
    Node *result = intrinsic ? intrinsic(b, method, arguments) : NULL;
    if (!result && builtin && builtin->shortcut && builtin->role != SHORTCUT_SPARES_CALLS)
        result = try_shortcut(b, method, arguments);
    b->declined = outer;
    if (!result)
        return;
    join_add_result(b, done, result);
    join_result(b, &declined, TYPE_VOID);
}

static Node *build_body_or_call(Builder *b, Method *method, Node **arguments) {
    if (should_inline(b, method))
        return build_inlined(b, method, arguments);
    return build_call(b, graph_metadata(b->g, method), method, arguments, false);
}

static Node *build_handle_intrinsic(Builder *b, Method *intrinsic, Node **arguments);

Node *build_invocation(Builder *b, Method *method, Node **arguments) {
    if (method->is_synthetic)
        return build_handle_intrinsic(b, method, arguments);
    constant_name_class(b->c, method->holder);
    Join done = {0};
    build_builtin(b, method, arguments, &done);
    if (graph_is_reachable(b->g))
        join_add_result(b, &done, build_body_or_call(b, method, arguments));
    return join_result(b, &done, method->result);
}

/* ---- Selecting by the receiver ---- */

/* NULL if the interpreter has yet to select it, or would throw. */
static Method *selected_in(const Class *cls, const Method *resolved) {
    if (!class_is_subtype(cls, resolved->holder))
        return NULL;
    if (!class_is_interface(resolved->holder))
        return cls->vtable[resolved->dispatch_index];
    const Implementation *implementation = class_implementation(cls, resolved->holder);
    return implementation->methods ? implementation->methods[resolved->dispatch_index] : NULL;
}

/* The code is made invalid before a class that overrides the method can have an instance. */
static Method *selected_by_hierarchy(Builder *b, const Class *cls, const Method *resolved) {
    if (class_is_interface(resolved->holder))
        return NULL;
    Method *method =
        (cls && class_is_subtype(cls, resolved->holder) ? cls : resolved->holder)->vtable[resolved->dispatch_index];
    if (method->is_overridden || method->flags & ACC_ABSTRACT || !b->c->speculates)
        return NULL;
    VECTOR_PUSH(&b->c->code->final_methods, method);
    return method;
}

static Node *build_selection(Builder *b, const Method *resolved, Node *cls) {
    if (!class_is_interface(resolved->holder)) {
        size_t entry = offsetof(Class, vtable) + resolved->dispatch_index * sizeof(Method *);
        return graph_load_constant(b->g, TYPE_INT, cls, entry);
    }
    Node search = {NODE_SELECT_METHOD, KIND_LONG, INPUTS(cls), .number = (intptr_t)resolved, .state = state_before(b)};
    return graph_append(b->g, search);
}

static Node *build_selecting_call(Builder *b, Method *resolved, Node **arguments) {
    Node *target = build_selection(b, resolved, graph_class_of(b->g, arguments[0]));
    return build_call(b, target, resolved, arguments, false);
}

/* Tests for each class that is worth it. If the profile has no others, the last test is a guard. */
static Node *build_observed_calls(Builder *b, Method *resolved, Node **arguments) {
    Graph *g = b->g;
    Observation seen = *builder_observation(b);
    float counts[] = {(float)seen.count - (float)seen.second_count - (float)seen.other_count, (float)seen.second_count};
    float left = (float)seen.count;
    bool has_others = seen.other_count || builder_has_trapped(b, TRAP_RECEIVER);
    Join done = {0};
    for (size_t turn = 0; turn < PROFILED_CLASSES && graph_is_reachable(g); turn++) {
        size_t which = turn ^ (counts[1] > counts[0]);
        bool is_worth_it =
            counts[which] > 0 && (!has_others || counts[0] + counts[1] >= DOMINANT_SHARE * (float)seen.count);
        Class *cls = is_worth_it ? constant_observed_class(b->c, builder_observation(b), which) : NULL;
        Method *method = cls ? selected_in(cls, resolved) : NULL;
        if (!method)
            continue;
        Test is_it = {IS_EQUAL, graph_class_of(g, arguments[0]), graph_metadata(g, cls)};
        if (!has_others && counts[which] >= left)
            build_guard(b, is_it, TRAP_RECEIVER);
        Path other = build_fork(b, is_it, counts[which] / (left + 0.5f));
        if (graph_is_reachable(g))
            join_add_result(b, &done, build_invocation(b, method, arguments));
        build_resume(b, &other);
        left -= counts[which];
    }
    if (graph_is_reachable(g))
        join_add_result(b, &done, build_selecting_call(b, resolved, arguments));
    return join_result(b, &done, resolved->result);
}

/* `is_observed` if the instruction's own receiver is the one that selects. */
static Node *build_dispatch(Builder *b, Method *resolved, Node **arguments, bool is_observed) {
    if (resolved->dispatch_index == NOT_DISPATCHED)
        return build_invocation(b, resolved, arguments);
    KnownType type = graph_type_of(b->g, arguments[0]);
    Method *method = type.is_exact ? selected_in(type.cls, resolved) : selected_by_hierarchy(b, type.cls, resolved);
    if (method)
        return build_invocation(b, method, arguments);
    if (is_observed)
        build_observation(b, arguments[0]);
    return is_observed && b->c->speculates ? build_observed_calls(b, resolved, arguments)
                                           : build_selecting_call(b, resolved, arguments);
}

/* ---- Method handles. The target of each takes the same arguments, but for a linkTo method's last. ---- */

static Node *member_method(Builder *b, Node *member_name) {
    return graph_load(b->g, TYPE_LONG, (Address){member_name, .offset = OFFSET(MemberName, metadata)});
}

static Node *build_invoke_basic(Builder *b, Method *intrinsic, Node **arguments) {
    Method *target = constant_handle_method(b->c, arguments[0]);
    if (target)
        return build_invocation(b, target, arguments);
    Node *form = graph_load_anew(b->g, TYPE_REFERENCE, arguments[0], OFFSET(MethodHandle, form));
    Node *entry = graph_load_anew(b->g, TYPE_REFERENCE, form, OFFSET(LambdaForm, vmentry));
    return build_call(b, member_method(b, entry), intrinsic, arguments, false);
}

static Node *build_link_to(Builder *b, Method *intrinsic, Node **arguments) {
    Node *member_name = arguments[intrinsic->argument_slots - 1];
    Method *target = intrinsic->name == SYMBOL("linkToNative") ? NULL : constant_member_method(b->c, member_name);
    bool is_static = intrinsic->name == SYMBOL("linkToStatic");
    bool is_direct = is_static || intrinsic->name == SYMBOL("linkToSpecial");
    if (!is_static && (target || is_direct))
        build_null_check(b, arguments[0]);
    if (target)
        return is_direct ? build_invocation(b, target, arguments) : build_dispatch(b, target, arguments, false);
    Node *callee = is_direct ? member_method(b, member_name) : graph_metadata(b->g, intrinsic);
    return build_call(b, callee, intrinsic, arguments, false);
}

/* The types are erased, so a target may return a byte where its caller expects an int, or a value for nothing. */
static Node *build_handle_intrinsic(Builder *b, Method *intrinsic, Node **arguments) {
    return (intrinsic->name == SYMBOL("invokeBasic") ? build_invoke_basic : build_link_to)(b, intrinsic, arguments);
}

static Node *build_call_site(Builder *b) {
    Class *holder = b->top->method->holder;
    int32_t first = builder_pc(b)->number;
    Method *adapter = constant_member_method(b->c, constant_of_class(b->c, holder, first + CALL_SITE_ADAPTER));
    size_t count = b->top->method->code->sites[b->top->index].input_count;
    Node *arguments[MOST_ARGUMENT_SLOTS + 1];
    memcpy(arguments, &VALUE(b), count * sizeof *arguments);
    arguments[count] = constant_of_class(b->c, holder, first + CALL_SITE_APPENDIX);
    if (!method_is_static(adapter))
        build_null_check(b, arguments[0]);
    return build_invocation(b, adapter, arguments);
}

/* ---- The instructions ---- */

static Method *resolved_method(const Builder *b) {
    const Method *method = b->top->method;
    return (Method *)*resolution_cell(method->holder, constant_index_of(method->code, b->top->index));
}

/* The interpreter throws if the receiver does not implement the interface. */
static void check_receiver(Builder *b) {
    Class *interface = (Class *)b->top->method->holder->resolved[builder_pc(b)->c];
    constant_name_class(b->c, interface);
    build_guard(b, graph_instance_test(b->g, VALUE(b), graph_metadata(b->g, interface), false), TRAP_TYPE);
}

/* Where the profile has one class, its guard shows that too. */
static Node *build_checked_call(Builder *b) {
    build_class_guess(b, VALUE(b));
    check_receiver(b);
    return build_dispatch(b, resolved_method(b), &VALUE(b), true);
}

bool build_call_operation(Builder *b, Opcode opcode) {
    Method *operand = (Method *)(uintptr_t)builder_pc(b)->address;
    Node *result;
    switch ((unsigned)opcode) {
    case OP_nop: /* a call of an empty method */
        if (operand->name == SYMBOL("reachabilityFence"))
            graph_append(b->g, (Node){NODE_KEEP_ALIVE, .state = state_before(b)});
        return true;
    case OP_call_static:
    case OP_call_direct:
    case OP_call_builtin:
    case OP_call_shortcut:
        if (!method_is_static(operand))
            build_null_check(b, VALUE(b));
        result = build_invocation(b, operand, &VALUE(b));
        break;
    case OP_call_virtual:
    case OP_call_interface:
    case OP_call_byte_getter ... OP_call_int_getter:
    case OP_call_reference_getter:
        build_null_check(b, VALUE(b));
        result = build_dispatch(b, resolved_method(b), &VALUE(b), true);
        break;
    case OP_call_checked:
        build_null_check(b, VALUE(b));
        result = build_checked_call(b);
        break;
    case OP_call_checked_special:
        build_null_check(b, VALUE(b));
        check_receiver(b);
        result = build_invocation(b, resolved_method(b), &VALUE(b));
        break;
    case OP_call_site: result = build_call_site(b); break;
    default: return false;
    }
    VALUE(a) = instruction_result_type(b->top->method, b->top->index) == TYPE_VOID ? NULL : result;
    return true;
}
