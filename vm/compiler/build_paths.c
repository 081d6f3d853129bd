/* build_paths.c: see builder.h. */
#include "vm/compiler/builder.h"

#include "vm/classfile/bytecode.h"
#include "vm/interpreter/runtime.h"

#define UNLIKELY_PROBABILITY 0.001f

/* ---- Forks and joins ---- */

static Path leave(Builder *b) {
    Path path = {b->g->current, NULL, b->g->memory};
    b->g->current = graph_new_block(b->g);
    return path;
}

/* The nodes that follow must be listed after any others that have been added since the path was left. */
void build_resume(Builder *b, const Path *path) {
    Graph *g = b->g;
    g->memory = path->memory;
    graph_begin(g, path->block);
    if (path->block->is_dead || path->block->position + 1 == g->blocks.count)
        return;
    Block *later = graph_new_block(g);
    graph_jump(g, later);
    graph_begin(g, later);
}

Path build_fork(Builder *b, Test test, float probability) {
    Graph *g = b->g;
    Verdict verdict = graph_decide(g, &test);
    if (verdict != MAY_HOLD)
        return verdict == NEVER_HOLDS ? leave(b) : (Path){graph_new_block(g), NULL, g->memory};
    Block **ways = graph_branch(g, test, probability)->successors.items;
    g->current = ways[1];
    graph_assume(g, test_negated(test));
    graph_begin(g, ways[0]);
    graph_assume(g, test);
    return (Path){ways[1], NULL, g->memory};
}

void join_add(Builder *b, Join *join, Node *const *values, size_t count) {
    if (!graph_is_reachable(b->g))
        return;
    Path path = leave(b);
    path.values = arena_copy(&b->c->arena, values, count * sizeof *values);
    LIST_PUSH(&b->c->arena, &join->paths, path);
}

/* NULL if some path has no value for it, as at a join of results that are void. */
static Node *merge_register(Builder *b, const Join *join, size_t reg) {
    Node *first = join->paths.items[0].values[reg];
    bool differs = false;
    FOR_EACH(path, &join->paths) {
        if (!first || !path->values[reg] || path->values[reg]->kind != first->kind)
            return NULL;
        differs |= path->values[reg] != first;
    }
    if (!differs)
        return first;
    Node **inputs = ARENA_NEW(&b->c->arena, Node *, join->paths.count);
    Node *phi = graph_phi(b->g, b->g->current, first->kind, inputs, join->paths.count);
    phi->is_never_null = true;
    FOR_EACH(path, &join->paths)
        phi->is_never_null &= (*inputs++ = path->values[reg])->is_never_null;
    return phi;
}

Node **join_resume(Builder *b, Join *join, size_t count, const BitWord *live) {
    Graph *g = b->g;
    if (!join->paths.count)
        return NULL;
    const Path *first = join->paths.items;
    if (join->paths.count == 1) {
        build_resume(b, first);
    } else {
        Block *merged = graph_new_block(g);
        g->memory = first->memory;
        FOR_EACH(path, &join->paths) {
            graph_begin(g, path->block);
            graph_jump(g, merged);
            graph_merge_memory(g, &path->memory);
        }
        graph_begin(g, merged);
    }
    for (size_t reg = 0; reg < count; reg++)
        first->values[reg] = !live || bit_test(live, reg) ? merge_register(b, join, reg) : NULL;
    return first->values;
}

void join_add_result(Builder *b, Join *join, Node *result) { join_add(b, join, &result, 1); }

/* Code that cannot be reached still needs a value of the right kind, until its instruction is over. */
Node *join_result(Builder *b, Join *join, Type type) {
    Node **values = join_resume(b, join, 1, NULL);
    return values && type != TYPE_VOID ? values[0] : graph_constant(b->g, kind_of_type(type), 0);
}

/* ---- States ---- */

static FrameState *make_state(Builder *b, uint32_t instruction, const BitWord *live, Sequel sequel) {
    const Activation *top = b->top;
    Arena *arena = &b->c->arena;
    FrameState *state =
        ARENA_COPY(arena, FrameState, top->caller_state, top->method, instruction, top->depth, .sequel = sequel);
    size_t most = 0;
    for (size_t word = 0; word < top->outline->words; word++)
        most += __builtin_popcountll(live[word]);
    state->registers = ARENA_NEW(arena, uint16_t, most);
    state->values = ARENA_NEW(arena, Node *, most);
    FOR_EACH_BIT(reg, live, top->outline->words) {
        if (!top->values[reg] || top->values[reg]->kind == KIND_VOID)
            continue;
        state->registers[state->count] = reg;
        state->values[state->count++] = top->values[reg];
    }
    return state;
}

FrameState *state_at(Builder *b, uint32_t instruction) {
    return make_state(b, instruction, outline_live_before(b->top->outline, instruction), SEQUEL_REPEAT);
}

FrameState *state_before(Builder *b) {
    if (b->top && !b->top->state_before)
        b->top->state_before = state_at(b, b->top->index);
    return b->top ? b->top->state_before : NULL;
}

FrameState *state_after(Builder *b, bool has_result) {
    if (!b->top)
        return NULL;
    BitWord live[b->top->outline->words];
    outline_live_across(b->top->outline, b->top->span, b->top->index, live);
    return make_state(b, b->top->index, live, has_result ? SEQUEL_NEXT_WITH_RESULT : SEQUEL_NEXT);
}

static bool last_checkpoint_serves(const Builder *b) {
    const NodeList *nodes = &b->g->current->nodes;
    for (size_t i = b->checkpoint ? nodes->count : 0; i-- && !node_has_effect(nodes->items[i]);)
        if (nodes->items[i] == b->checkpoint)
            return true;
    return false;
}

/* A synchronized method has let go of its lock before it returns, and an exception there would do so again. */
void build_checkpoint(Builder *b, uint32_t instruction) {
    if (!b->c->has_checkpoints || !b->top || last_checkpoint_serves(b))
        return;
    uint8_t bytecode = bytecode_of(b->top->method->code, instruction);
    if (!(b->top->method->flags & ACC_SYNCHRONIZED) || bytecode < BC_IRETURN || bytecode > BC_RETURN)
        b->checkpoint = graph_append(b->g, (Node){NODE_CHECKPOINT, .state = state_at(b, instruction)});
}

/* ---- Leaving to the interpreter ---- */

void build_exit(Builder *b, Trap trap) {
    b->g->current->is_cold |= b->g->current->predecessors.count > 0;
    graph_end(b->g, (Node){NODE_DEOPTIMIZE, .trap = trap, .state = state_before(b)});
}

void build_guard(Builder *b, Test test, Trap trap) {
    Verdict verdict = graph_decide(b->g, &test);
    if (verdict == NEVER_HOLDS)
        build_exit(b, trap);
    if (verdict != MAY_HOLD)
        return;
    graph_append(b->g, (Node){GUARD_OF(test), .trap = trap, .state = state_before(b)});
    graph_assume(b->g, test);
}

void build_decline_unless(Builder *b, Test test, Trap trap) {
    if (b->top && b->c->speculates && !builder_has_trapped(b, trap)) {
        build_guard(b, test, trap);
        return;
    }
    Path holds = build_fork(b, test_negated(test), UNLIKELY_PROBABILITY);
    join_add_result(b, b->declined, NULL);
    build_resume(b, &holds);
}

/* ---- Exceptions ---- */

/* The span that a handler starts, unless that has been built already. */
static const Span *handler_ahead(const Activation *activation, const Catch *catch) {
    const Span *span = activation->span;
    for (size_t i = span->branch_count; i < span->successors.count; i++)
        if (span->successors.items[i]->start == catch->target && span->successors.items[i]->position > span->position)
            return span->successors.items[i];
    return NULL;
}

static void go_to_handler(Builder *b, const Activation *activation, const Span *handler, Node *exception) {
    Join *join = &activation->joins[handler->position];
    join_add(b, join, activation->values, activation->outline->register_count);
    join->paths.items[join->paths.count - 1].values[activation->method->code->stack_base] = exception;
}

static void build_landing(Builder *b, Block *ended, const Activation *activation, const Catch *catch,
                          const Span *handler) {
    Graph *g = b->g;
    graph_begin(g, graph_add_successor(g, ended, UNLIKELY_PROBABILITY));
    g->current->landing = (Landing){catch, activation->depth, 0};
    Node *exception = graph_load_thread_root(g, offsetof(Thread, exception));
    exception->is_never_null = true;
    graph_store_anew(g, TYPE_LONG, g->thread, offsetof(Thread, exception), graph_long(g, 0));
    go_to_handler(b, activation, handler, exception);
}

void build_landings(Builder *b, bool may_return) {
    Graph *g = b->g;
    Block *ended = NULL, *normal = NULL;
    for (const Activation *activation = graph_is_reachable(g) ? b->top : NULL; activation;
         activation = activation->caller) {
        const Code *code = activation->method->code;
        for (const Catch *catch = code->catches; catch != code->catches + code->catch_count; catch ++) {
            bool covers = activation->index >= catch->start && activation->index < catch->end;
            const Span *handler = covers && catch->has_run ? handler_ahead(activation, catch) : NULL;
            if (!handler)
                continue;
            if (!ended) {
                ended = graph_end(g, (Node){NODE_CATCH});
                normal = may_return ? graph_add_successor(g, ended, 1) : NULL;
            }
            build_landing(b, ended, activation, catch, handler);
        }
    }
    if (normal)
        graph_begin(g, normal);
    else if (!ended && !may_return)
        graph_end(g, (Node){NODE_CATCH});
}

void build_throw(Builder *b, Leaf thrower, Node *first, Node *second) {
    Graph *g = b->g;
    graph_append(g, (Node){NODE_THROW, INPUTS(first ?: g->nothing, second ?: g->nothing), .number = (intptr_t)thrower,
                           .state = state_after(b, false)});
    graph_forget_memory(g);
    build_landings(b, false);
}

/* It may put the exception in a local that it never reads. */
static bool ignores_exception(const Activation *activation, const Span *handler) {
    const Outline *outline = activation->outline;
    const Code *code = activation->method->code;
    const Instruction *first = &code->instructions[handler->start];
    bool stores_it = outline->opcodes[handler->start] == OP_move && first->b == code->stack_base;
    const BitWord *live = outline_live_before(outline, handler->start + stores_it);
    return !bit_test(live, code->stack_base) && !(stores_it && bit_test(live, first->a));
}

/* An exception of the VM's own that this code would catch and ignore need not be made. False if that is not so. */
static bool skip_to_handler(Builder *b, const Class *thrown) {
    for (const Activation *activation = b->top; thrown && activation; activation = activation->caller) {
        const Catch *catch = find_catch(activation->method, activation->index, thrown);
        if (catch) {
            const Span *handler = handler_ahead(activation, catch);
            if (!handler || !ignores_exception(activation, handler))
                return false;
            go_to_handler(b, activation, handler, graph_null(b->g));
            return true;
        }
        if (holds_own_lock(activation->method, activation->index))
            return false;
    }
    return false;
}

void build_check(Builder *b, Test test, Failure failure, Node *first, Node *second) {
    static const struct {
        Trap trap;
        KnownClass thrown;
        Leaf thrower;
    } failures[] = {
        [FAILURE_NULL] = {TRAP_NULL, KNOWN_NullPointerException, (Leaf)throw_null_pointer},
        [FAILURE_BOUNDS] = {TRAP_RANGE, KNOWN_ArrayIndexOutOfBoundsException, (Leaf)throw_out_of_bounds},
        [FAILURE_DIVISION] = {TRAP_RANGE, KNOWN_ArithmeticException, (Leaf)throw_divide_by_zero},
        [FAILURE_CAST] = {TRAP_TYPE, KNOWN_ClassCastException, (Leaf)throw_class_cast},
        [FAILURE_ARRAY_STORE] = {TRAP_TYPE, KNOWN_ArrayStoreException, (Leaf)throw_array_store},
    };
    Trap trap = failures[failure].trap;
    if (!builder_has_trapped(b, trap)) {
        build_guard(b, test, trap);
        return;
    }
    Path holds = build_fork(b, test_negated(test), UNLIKELY_PROBABILITY);
    if (graph_is_reachable(b->g) && !skip_to_handler(b, known_classes[failures[failure].thrown]))
        build_throw(b, failures[failure].thrower, trap == TRAP_TYPE ? graph_class_of(b->g, first) : first, second);
    build_resume(b, &holds);
}

void build_null_check(Builder *b, Node *object) {
    build_check(b, test_is_not_null(b->g, object), FAILURE_NULL, NULL, NULL);
}
