/* escape.c: the rounds of the analysis, and what each node does to virtual objects. See escape.h.
 * Each round fills the blocks anew. It copies a node to change it, and so leaves the graph as built for the next. */
#include "vm/compiler/escape.h"

#define MOST_CANDIDATES 128
#define MOST_ROUNDS 12
/* An object that is materialised on this share of the paths from its allocation is not worth the extra code. */
#define MOST_MATERIALISED_SHARE 0.9f

/* ---- Nodes that need no code. Each function returns what stands for the node's value, or NULL if it must stay. ----
 */

/* NULL unless the input is an object that is virtual here. */
static Candidate *virtual_input(const Analysis *a, const Node *node, size_t input) {
    Candidate *candidate = candidate_named(a, node_resolved(node->inputs[input]));
    return candidate && status_is_virtual(status_among(a->now.statuses, candidate)) ? candidate : NULL;
}

static Node *field_value(const Analysis *a, const Candidate *candidate, size_t field) {
    return status_among(a->now.statuses, candidate)->fields[field];
}

static Node *set_field(Analysis *a, const Candidate *candidate, size_t field, Node *value) {
    Status *status = status_new_virtual(a, candidate, status_among(a->now.statuses, candidate));
    status->fields[field] = value;
    status_set(a, candidate, status);
    return a->g->nothing;
}

/* Unsafe can reach part of a field, or take it for another type. */
static bool is_read_as(Type field, Type access) {
    return kind_of_type(field) == kind_of_type(access) &&
           (field == TYPE_REFERENCE || type_shift(field) == type_shift(access));
}

static Node *remove_access(Analysis *a, const Node *access, const Candidate *candidate) {
    const Node *index = node_resolved(access->inputs[ACCESS_INDEX]);
    if (!node_is_constant(index) || index->number != (int32_t)index->number)
        return NULL;
    int64_t offset = access->number + index->number * (1 << access->shift);
    bool is_load = access->operation == NODE_LOAD;
    if (is_load && access->type == TYPE_INT && offset == offsetof(Object, length) &&
        class_is_array(candidate->description.cls))
        return graph_int(a->g, candidate->description.length);
    for (size_t i = LOCK_FIELD + 1; i < candidate->fields.count; i++) {
        if (candidate->fields.items[i].offset != offset || !is_read_as(candidate->fields.items[i].type, access->type))
            continue;
        if (!is_load)
            return set_field(a, candidate, i, node_resolved(access->inputs[ACCESS_VALUE]));
        Node *value = field_value(a, candidate, i);
        return access->kind == KIND_INT && access->type != TYPE_INT ? graph_narrow(a->g, access->type, value) : value;
    }
    return NULL;
}

static Node *remove_locking(Analysis *a, const Node *node, const Candidate *candidate) {
    const Node *held = field_value(a, candidate, LOCK_FIELD);
    VirtualLocks locks = held->number;
    bool takes = node->operation == NODE_LOCK;
    if (!node_is_constant(held) || (takes ? virtual_locks_are_full(locks) : !locks))
        return NULL;
    locks = takes ? virtual_locks_push(locks, node->number) : virtual_locks_pop(locks);
    return set_field(a, candidate, LOCK_FIELD, graph_long(a->g, (int64_t)locks));
}

static Node *remove_use(Analysis *a, const Node *node, const Candidate *candidate) {
    const Class *cls = candidate->description.cls;
    switch ((unsigned)node->operation) {
    case NODE_LOAD:
    case NODE_STORE: return remove_access(a, node, candidate);
    case NODE_LOCK:
    case NODE_UNLOCK: return remove_locking(a, node, candidate);
    case NODE_CLASS_OF: return graph_metadata(a->g, cls);
    case NODE_IS_INSTANCE: {
        const Node *super = node_resolved(node->inputs[1]);
        return node_is_constant(super) ? graph_int(a->g, class_is_subtype(cls, (const Class *)super->number)) : NULL;
    }
    default: return NULL;
    }
}

/* No other value can be an object that is still virtual. */
static Verdict decide(Analysis *a, const Node *node) {
    Test test = node_test(node);
    test.left = node_resolved(test.left);
    test.right = node_resolved(test.right);
    if (virtual_input(a, node, 0) || virtual_input(a, node, 1))
        return (Verdict)((test.left == test.right) == (test.comparison == IS_EQUAL));
    return test.left == node->inputs[0] && test.right == node->inputs[1] ? MAY_HOLD : graph_decide(a->g, &test);
}

/* ---- Nodes that stay ---- */

static Node *keep(Analysis *a, Node *node) {
    if (a->now.statuses) {
        node = graph_node(a->g, node);
        FOR_EACH_INPUT(input, node)
            *input = real_value(a, *input);
        node->state = node->state ? state_with_objects(a, node->state, a->now.statuses) : NULL;
    }
    graph_place(a->g, node);
    if (node_has_effect(node))
        a->now.restart = NULL;
    return node;
}

/* A branch keeps both of its ways, even if one is now never taken. */
static Node *visit_test(Analysis *a, Node *node) {
    Verdict verdict = decide(a, node);
    if (verdict == MAY_HOLD)
        return keep(a, node);
    if (node->operation == NODE_CHOOSE)
        return node->inputs[verdict == ALWAYS_HOLDS ? 2 : 3];
    if (node->operation == NODE_TEST || (node->operation == NODE_GUARD && verdict == ALWAYS_HOLDS))
        return graph_int(a->g, verdict);
    Test settled = test_is_true(a->g, graph_int(a->g, verdict));
    return keep(a, graph_node(a->g, &(Node){node->operation, TESTING(settled), INPUTS(settled.left, settled.right),
                                            .trap = node->trap, .state = node->state}));
}

static Node *visit_allocation(Analysis *a, Node *node) {
    FOR_EACH(candidate, &a->candidates) {
        if ((*candidate)->allocation != node || (*candidate)->is_given_up)
            continue;
        status_set(a, *candidate, status_new_virtual(a, *candidate, NULL));
        return (*candidate)->name;
    }
    return keep(a, node);
}

/* Returns what stands for its value. */
static Node *visit(Analysis *a, Node *node) {
    switch ((unsigned)node->operation) {
    case NODE_CHECKPOINT: a->now = (Point){a->now.statuses, node->state, a->now.statuses}; return node;
    case NODE_NEW ... NODE_NEW_ARRAY: return visit_allocation(a, node);
    case NODE_TEST ... NODE_CHOOSE:
    case NODE_GUARD:
    case NODE_BRANCH: return visit_test(a, node);
    default: {
        const Candidate *candidate = node->input_count ? virtual_input(a, node, 0) : NULL;
        return (candidate ? remove_use(a, node, candidate) : NULL) ?: keep(a, node);
    }
    }
}

/* ---- Rounds ---- */

/* An exception has left the scopes that are deeper than its handler's, and let go of their locks. */
static void leave_scopes(Analysis *a, unsigned staying_depth) {
    FOR_EACH(candidate, &a->candidates) {
        if (!status_is_virtual(status_among(a->now.statuses, *candidate)))
            continue;
        const Node *held = field_value(a, *candidate, LOCK_FIELD);
        VirtualLocks locks = held->number;
        while (locks && virtual_locks_latest_depth(locks) > staying_depth)
            locks = virtual_locks_pop(locks);
        if (node_is_constant(held))
            set_field(a, *candidate, LOCK_FIELD, graph_long(a->g, (int64_t)locks));
        else
            candidate_give_up(a, *candidate);
    }
}

static void visit_block(Analysis *a, Block *block) {
    AnalysedBlock *analysed = &a->blocks[block->position];
    block->phis = block->nodes = (NodeList){0};
    merge_paths(a, block);
    a->g->current = block;
    if (block->landing.catch)
        leave_scopes(a, block->landing.depth);
    FOR_EACH(entry, &analysed->nodes) {
        Node *node = *entry;
        node->replacement = NULL;
        Node *value = node->operation == NODE_JUMP ? node : visit(a, node);
        node->replacement = value == node ? NULL : value;
    }
    analysed->at_exit = a->now;
    if (block->successors.count == 1 && block->successors.items[0]->position <= block->position)
        close_back_edge(a, block->successors.items[0]);
}

static void make_round(Analysis *a) {
    a->must_repeat = false;
    FOR_EACH(block, &a->g->blocks)
        visit_block(a, *block);
    FOR_EACH(entry, &a->candidates) {
        Candidate *candidate = *entry;
        if (candidate->materialising_frequency > MOST_MATERIALISED_SHARE * candidate->allocation->block->frequency)
            candidate_give_up(a, candidate);
        candidate->materialising_frequency = 0;
    }
}

static void find_candidates(Analysis *a) {
    FOR_EACH(block, &a->g->blocks) {
        a->blocks[(*block)->position] = (AnalysedBlock){(*block)->phis, (*block)->nodes};
        FOR_EACH(node, &(*block)->nodes) {
            size_t number = a->candidates.count;
            Candidate *candidate = number < MOST_CANDIDATES ? candidate_new(a->g, *node, number) : NULL;
            if (candidate)
                LIST_PUSH(a->g->arena, &a->candidates, candidate);
        }
    }
}

void remove_allocations(Compilation *c) {
    Graph *g = &c->graph;
    if (!c->has_checkpoints)
        return;
    g->reuses_values = false;
    Analysis a = {g, .blocks = ARENA_NEW(g->arena, AnalysedBlock, g->blocks.count), .must_repeat = true};
    find_candidates(&a);
    for (unsigned round = 0; a.must_repeat; round++) {
        FOR_EACH(candidate, &a.candidates)
            (*candidate)->is_given_up |= round == MOST_ROUNDS;
        make_round(&a);
    }
    FOR_EACH(block, &g->blocks) {
        const NodeList *built = &a.blocks[(*block)->position].nodes;
        if (built->items[built->count - 1]->operation == NODE_JUMP)
            LIST_PUSH(g->arena, &(*block)->nodes, built->items[built->count - 1]);
    }
}
