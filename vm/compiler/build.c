/* build.c: see builder.h. */
#include "vm/compiler/builder.h"

#include "vm/compiler/x86_64/target.h"
#include "vm/interpreter/builtins.h"

#define MOST_NODES 60000
#define HAS_NO_OUTLINE "it is too long or too deeply nested"

/* A span must have run this often for a way out of it that was never taken to be left out. */
#define LEAST_TELLING_COUNT 20
#define GUESSED_ROUNDS 8
#define MOST_COMPARED_CASES 3

const Outline *builder_outline(Builder *b, const Method *method) {
    Compilation *c = b->c;
    FOR_EACH(known, &c->outlines)
        if ((*known)->method == method)
            return *known;
    Outline *outline = outline_make(&c->arena, method, 0);
    if (outline)
        LIST_PUSH(&c->arena, &c->outlines, outline);
    return outline;
}

static uint32_t arrivals_at(const Builder *b, const Span *span) { return b->top->profile->at[span->start].arrivals; }

static void count(Builder *b, uint32_t *counter) {
    if (builder_has_probes(b))
        graph_append(b->g, (Node){NODE_INCREMENT, .number = (intptr_t)counter});
}

/* Now and then this one also asks the policy whether it is time for full code. */
static void count_and_review(Builder *b, uint32_t *counter) {
    if (builder_has_probes(b))
        graph_append(b->g, (Node){NODE_COUNT, .number = (intptr_t)counter, .state = state_before(b)});
}

/* ---- Loops ---- */

static void begin_loop(Builder *b, Join *join, const Span *span) {
    Graph *g = b->g;
    Node **values = b->top->values;
    join->header = graph_new_block(g);
    if (b->c->speculates)
        graph_append(g, (Node){NODE_LOOP_ENTRY, .state = state_at(b, span->start)});
    graph_jump(g, join->header);
    graph_begin(g, join->header);
    graph_doubt_memory(g);
    join->header->frequency *= GUESSED_ROUNDS;
    FOR_EACH_BIT(reg, span->assigned, b->top->outline->words)
        if (values[reg])
            values[reg] =
                graph_phi(g, join->header, values[reg]->kind, arena_copy(g->arena, &values[reg], sizeof(Node *)), 1);
    join->at_header = arena_copy(g->arena, values, b->top->outline->register_count * sizeof *values);
}

static void close_loop(Builder *b, const Join *join, const Span *header) {
    Graph *g = b->g;
    graph_begin(g, g->current);
    graph_append(g, (Node){NODE_POLL, .state = state_at(b, header->start)});
    graph_jump(g, join->header);
    FOR_EACH_BIT(reg, header->assigned, b->top->outline->words) {
        Node *phi = join->at_header[reg], *value = b->top->values[reg];
        if (!phi)
            continue;
        NodeList inputs = {phi->inputs, phi->input_count, phi->input_count};
        LIST_PUSH(g->arena, &inputs, value && value->kind == phi->kind ? value : phi);
        phi->inputs = inputs.items;
        phi->input_count++;
    }
}

static void flow_to(Builder *b, const Span *target) {
    Join *join = &b->top->joins[target->position];
    if (join->header && graph_is_reachable(b->g))
        close_loop(b, join, target);
    else
        join_add(b, join, b->top->values, b->top->outline->register_count);
}

/* ---- Branches ---- */

static Test branch_test(Builder *b, Opcode opcode) {
    if (opcode >= OP_if_null)
        return (Test){IS_EQUAL + (opcode - OP_if_null), VALUE(a), graph_null(b->g)};
    if (opcode >= OP_if_same)
        return (Test){IS_EQUAL + (opcode - OP_if_same), VALUE(a), VALUE(b)};
    bool has_constant = (opcode - OP_if_eq) % 2;
    return (Test){(opcode - OP_if_eq) / 2, VALUE(a),
                  has_constant ? graph_int(b->g, (int16_t)builder_pc(b)->b) : VALUE(b)};
}

static bool may_leave_out_untaken(const Builder *b) {
    return b->c->speculates && arrivals_at(b, b->top->span) >= LEAST_TELLING_COUNT &&
           !builder_has_trapped(b, TRAP_UNTAKEN);
}

static void build_branch(Builder *b, Opcode opcode) {
    const Span *span = b->top->span, *target = span->successors.items[0], *next = span->successors.items[1];
    uint32_t total = arrivals_at(b, span), taken = builder_observation(b)->count;
    uint32_t fallen = size_min(total - size_min(taken, total), arrivals_at(b, next));
    Test test = branch_test(b, opcode);
    if (may_leave_out_untaken(b) && !taken != !fallen && graph_decide(b->g, &test) == MAY_HOLD)
        build_guard(b, taken ? test : test_negated(test), TRAP_UNTAKEN);
    Path otherwise = build_fork(b, test, ((float)taken + 0.5f) / ((float)taken + (float)fallen + 1));
    count(b, &builder_observation(b)->count);
    flow_to(b, target);
    b->g->current = otherwise.block;
    b->g->memory = otherwise.memory;
    flow_to(b, next);
}

/* ---- Switches. Case 0 is the default. ---- */

static int32_t case_key(const Builder *b, size_t which) { return builder_pc(b)[1 + which].key; }

static float cases_weight(const Builder *b, size_t first, size_t end) {
    float weight = 0;
    for (size_t which = first; which < end; which++)
        weight += (float)arrivals_at(b, b->top->span->successors.items[which]) + 0.5f;
    return weight;
}

static void take_case(Builder *b, size_t which) {
    const Span *target = b->top->span->successors.items[which];
    if (may_leave_out_untaken(b) && !arrivals_at(b, target) && !node_is_constant(VALUE(a)))
        build_exit(b, TRAP_UNTAKEN);
    else
        flow_to(b, target);
}

static void search_cases(Builder *b, size_t first, size_t end) {
    float total = cases_weight(b, first, end) + cases_weight(b, 0, 1);
    if (end - first > MOST_COMPARED_CASES) {
        size_t middle = (first + end) / 2;
        Test is_low = {IS_LESS, VALUE(a), graph_int(b->g, case_key(b, middle))};
        Path high = build_fork(b, is_low, (cases_weight(b, first, middle) + cases_weight(b, 0, 1) / 2) / total);
        search_cases(b, first, middle);
        build_resume(b, &high);
        search_cases(b, middle, end);
    } else if (first < end) {
        Test is_first = {IS_EQUAL, VALUE(a), graph_int(b->g, case_key(b, first))};
        Path rest = build_fork(b, is_first, cases_weight(b, first, first + 1) / total);
        take_case(b, first);
        build_resume(b, &rest);
        search_cases(b, first + 1, end);
    } else {
        take_case(b, 0);
    }
}

/* SWITCH's `number` points at a table, whose first entry is its length, of the successor for each index. */
static void build_table_switch(Builder *b, size_t case_count) {
    Graph *g = b->g;
    Span *const *targets = b->top->span->successors.items;
    Node *index = graph_binary(g, NODE_SUBTRACT, VALUE(a), graph_int(g, case_key(b, 1)));
    float total = cases_weight(b, 1, 1 + case_count);
    Path outside = build_fork(b, (Test){IS_BELOW, index, graph_int(g, (int64_t)case_count)},
                              total / (total + cases_weight(b, 0, 1)));
    uint32_t *table = ARENA_NEW(g->arena, uint32_t, 1 + case_count),
             *successor_of = ARENA_NEW(g->arena, uint32_t, b->top->outline->spans.count);
    table[0] = case_count;
    Block *ended = graph_end(g, (Node){NODE_SWITCH, INPUTS(index), .number = (intptr_t)table});
    for (size_t which = 1; which <= case_count; which++) {
        uint32_t *successor = &successor_of[targets[which]->position]; /* plus one */
        if (!*successor) {
            graph_begin(g, graph_add_successor(g, ended, cases_weight(b, which, which + 1) / total));
            g->current->is_cold = ended->is_cold;
            *successor = ended->successors.count;
            take_case(b, which);
        }
        table[which] = *successor - 1;
    }
    build_resume(b, &outside);
    take_case(b, 0);
}

static void build_switch(Builder *b, Opcode opcode) {
    size_t case_count = b->top->span->branch_count - 1;
    if (opcode == OP_table_switch && case_count > MOST_COMPARED_CASES && !node_is_constant(VALUE(a)))
        build_table_switch(b, case_count);
    else
        search_cases(b, 1, 1 + case_count);
}

/* ---- Spans ---- */

void build_return(Builder *b, Node *result) {
    if (b->top && b->top->caller)
        join_add_result(b, &b->top->returns, result);
    else
        graph_end(b->g, (Node){NODE_RETURN, INPUTS(result ?: b->g->nothing)});
}

static void throw_object(Thread *thread, Object *exception) { thread->exception = exception; }

static void build_instruction(Builder *b, Opcode opcode) {
    Graph *g = b->g;
    switch ((unsigned)opcode) {
    case OP_if_eq ... OP_if_not_null: build_branch(b, opcode); break;
    case OP_table_switch ... OP_lookup_switch: build_switch(b, opcode); break;
    case OP_jump: break;
    case OP_link: build_instruction(b, build_unlinked(b)); break;
    case OP_return: build_return(b, VALUE(b)); break;
    case OP_return_boolean: build_return(b, graph_low_bit(g, VALUE(b))); break;
    case OP_return_void: build_return(b, NULL); break;
    case OP_throw:
        build_null_check(b, VALUE(b));
        build_throw(b, (Leaf)throw_object, VALUE(b), NULL);
        break;
    case OP_count_down: count_and_review(b, &builder_observation(b)->count); break;
    case OP_tick: graph_append(g, (Node){NODE_TICK, .number = builder_pc(b)->number}); break;
    default:
        if (!build_arithmetic(b, opcode) && !build_object_operation(b, opcode) && !build_call_operation(b, opcode))
            fatal("the compiler does not know opcode %u", opcode);
    }
}

/* The counts say more than the products of probabilities do, above all in and after a loop. */
static void settle_frequency(const Builder *b, const Span *span) {
    const Activation *top = b->top;
    uint32_t entries = arrivals_at(b, top->outline->spans.items[0]);
    if (entries >= LEAST_TELLING_COUNT)
        b->g->current->frequency = top->frequency * ((float)arrivals_at(b, span) + 0.5f) / (float)entries;
}

static void build_span(Builder *b, const Span *span) {
    Activation *top = b->top;
    Join *join = &top->joins[span->position];
    top->values = join_resume(b, join, top->outline->register_count, outline_live_before(top->outline, span->start));
    if (!top->values)
        return;
    top->span = span;
    b->checkpoint = NULL;
    if (span->assigned)
        begin_loop(b, join, span);
    if (!b->g->current->nodes.count)
        settle_frequency(b, span);
    count(b, &top->profile->at[span->start].arrivals);
    for (top->index = span->start; top->index < span->end && graph_is_reachable(b->g); top->index++) {
        top->state_before = NULL;
        build_checkpoint(b, top->index);
        build_instruction(b, top->outline->opcodes[top->index]);
    }
    if (graph_is_reachable(b->g)) {
        build_checkpoint(b, span->successors.items[0]->start);
        flow_to(b, span->successors.items[0]);
    }
    if (b->g->node_count > MOST_NODES)
        b->c->failure = "it is too large";
}

/* ---- Methods ---- */

static void begin_activation(Builder *b, Activation *activation, Method *method, const Outline *outline) {
    Compilation *c = b->c;
    Activation *caller = b->top;
    *activation = (Activation){.caller = caller,
                               .caller_state = state_after(b, false),
                               .method = method,
                               .outline = outline,
                               .profile = method->profile,
                               .depth = caller ? caller->depth + 1 : 0,
                               .frame_bytes = method->frame_bytes + (caller ? caller->frame_bytes : 0),
                               .frequency = b->g->current->frequency,
                               .values = ARENA_NEW(&c->arena, Node *, outline->register_count),
                               .joins = ARENA_NEW(&c->arena, Join, outline->spans.count),
                               .span = outline->spans.items[0],
                               .index = outline->entry};
    b->top = activation;
    c->deepest_scope = size_max(c->deepest_scope, activation->depth);
    c->bytecode_bytes += method->code->bytecode.length;
    constant_name_class(c, method->holder);
}

static void build_spans(Builder *b) {
    const Outline *outline = b->top->outline;
    flow_to(b, outline->spans.items[0]);
    FOR_EACH(span, &outline->spans)
        if (!b->c->failure)
            build_span(b, *span);
    b->top = b->top->caller;
    b->checkpoint = NULL;
}

Node *build_inlined(Builder *b, Method *method, Node *const *arguments) {
    Activation callee;
    begin_activation(b, &callee, method, builder_outline(b, method));
    memcpy(callee.values, arguments, method->argument_slots * sizeof *arguments);
    build_spans(b);
    return join_result(b, &callee.returns, method->result);
}

static Node *build_parameter(Graph *g, size_t slot, Type type) {
    if (slot >= TARGET_ARGUMENT_COUNT)
        return graph_load_anew(g, TYPE_LONG, g->thread, offsetof(Thread, arguments) + slot * sizeof(Value));
    Kind kind = type == TYPE_REFERENCE ? KIND_REFERENCE : KIND_LONG;
    return graph_append(g, (Node){NODE_PARAMETER, kind, .number = (int64_t)slot});
}

/* The ones in registers come first, and all are taken before anything can overwrite them. */
static Node **build_parameters(Builder *b, const Method *method) {
    Graph *g = b->g;
    Type types[MOST_ARGUMENT_SLOTS + 1];
    size_t count = descriptor_slot_types(method->descriptor->text, !method_is_static(method), types);
    Node **values = ARENA_NEW(g->arena, Node *, count + 1);
    for (size_t slot = 0; slot < count; slot++)
        values[slot] = types[slot] == TYPE_VOID ? NULL : build_parameter(g, slot, types[slot]);
    for (size_t slot = 0; slot < count; slot++)
        values[slot] = values[slot] ? build_from_word(b, values[slot], types[slot]) : NULL;
    if (!method_is_static(method)) {
        values[0]->is_never_null = true;
        if (!class_is_interface(method->holder))
            graph_assume_type(g, values[0], (KnownType){method->holder, false});
    }
    return values;
}

/* A builtin's own code tries its intrinsic or shortcut first, for the sake of virtual calls. */
static void build_for_calls(Builder *b) {
    Method *method = b->c->method;
    Node **arguments = build_parameters(b, method);
    Join done = {0};
    build_builtin(b, method, arguments, &done);
    const Outline *outline = method->flags & ACC_NATIVE ? NULL : builder_outline(b, method);
    if (method->flags & ACC_NATIVE) {
        join_add_result(b, &done, build_interpreted_call(b, method, arguments));
    } else if (outline) {
        Activation root;
        begin_activation(b, &root, method, outline);
        memcpy(root.values, arguments, method->argument_slots * sizeof *arguments);
        graph_append(b->g, (Node){NODE_ENTRY_POLL, .state = state_before(b)});
        build_spans(b);
    } else {
        b->c->failure = HAS_NO_OUTLINE;
    }
    build_return(b, join_result(b, &done, method->result));
}

/* The registers are still in the interpreter's frame. */
static void build_for_loop(Builder *b) {
    Graph *g = b->g;
    Method *method = b->c->method;
    uint32_t entry = b->c->gate->instruction;
    const Outline *outline = outline_make(g->arena, method, entry);
    if (!outline) {
        b->c->failure = HAS_NO_OUTLINE;
        return;
    }
    Activation root;
    begin_activation(b, &root, method, outline);
    Node *record = graph_load_anew(g, TYPE_LONG, g->thread, offsetof(Thread, frame));
    Node *slots = graph_load_anew(g, TYPE_LONG, record, offsetof(Frame, slots));
    const Type *types = outline->entry_types;
    FOR_EACH_BIT(reg, outline_live_before(outline, entry), outline->words)
        if (types[reg] != TYPE_VOID)
            root.values[reg] =
                build_from_word(b, graph_load_anew(g, TYPE_LONG, slots, reg * sizeof(Value)), types[reg]);
    build_spans(b);
}

void build_graph(Compilation *c) {
    Builder b = {.c = c, .g = &c->graph};
    graph_start(&c->graph, &c->arena);
    if (c->method->frame_bytes > MOST_REBUILT_BYTES)
        c->failure = "its frame is too large";
    else if (c->gate->instruction)
        build_for_loop(&b);
    else
        build_for_calls(&b);
}
