/* verify.c: checks a graph's invariants, and prints it. */
#include "vm/compiler/graph.h"

static const char *const operation_names[] = {
#define NAME(name) #name,
    NODE_OPERATIONS(NAME)
#undef NAME
};

static void print_input(const Node *input, FILE *out) {
    if (node_is_constant(input))
        fprintf(out, input->kind == KIND_VOID ? " _" : " %#llx", (unsigned long long)input->number);
    else if (input->operation == NODE_VIRTUAL)
        fprintf(out, " #%u", (unsigned)input->number);
    else
        fprintf(out, " %s%u", node_has_no_block(input) ? operation_names[input->operation] : "v", input->id);
}

static void print_node(const Node *node, FILE *out) {
    static const char *const comparisons[] = {"==", "!=", "<", ">=", ">", "<=", "<u", ">=u", ">u", "<=u"};
    fprintf(out, "    v%u %c = %s", node->id, "VIJLFD"[node->kind], operation_names[node->operation]);
    FOR_EACH_INPUT(input, node)
        print_input(*input, out);
    if (node->operation == NODE_GUARD || node->operation == NODE_BRANCH || node->operation == NODE_TEST)
        fprintf(out, " (%s)", comparisons[node->comparison]);
    if (node->number)
        fprintf(out, " [%#llx]", (unsigned long long)node->number);
    for (const FrameState *state = node->state; state; state = state->caller) {
        if (state->object)
            fprintf(out, " {%s#%u", class_name(state->object->cls), state->object->number);
        else
            fprintf(out, " {%s@%u", state->method->name->text, state->instruction);
        for (size_t i = 0; i < state->count; i++)
            print_input(state->values[i], out);
        fputc('}', out);
    }
    fputc('\n', out);
}

void graph_print(const Graph *g, FILE *out) {
    FOR_EACH(entry, &g->blocks) {
        const Block *block = *entry;
        fprintf(out, "  B%u, frequency %.3g%s, to", block->position, block->frequency, block->is_cold ? ", cold" : "");
        FOR_EACH(successor, &block->successors)
            fprintf(out, " B%u", (*successor)->position);
        fputc('\n', out);
        FOR_EACH(phi, &block->phis)
            print_node(*phi, out);
        FOR_EACH(node, &block->nodes)
            print_node(*node, out);
    }
}

/* ---- Checking ---- */

/* A block's place in the order stands in for dominance, which lowering does not keep up. */
static bool is_available(const Node *value, const bool *is_defined) {
    return !value->replacement && (node_has_no_block(value) || is_defined[value->id]);
}

static const char *node_objection(const Node *node, const bool *is_defined) {
    FOR_EACH_INPUT(input, node)
        if (!is_available(*input, is_defined) || (*input)->operation == NODE_VIRTUAL)
            return "an input is used before it is defined";
    for (const FrameState *state = node->state; state; state = state->caller)
        for (size_t i = 0; i < state->count; i++)
            if (!is_available(state->values[i], is_defined))
                return "a state has a value that is not defined";
    if ((node->operation >= NODE_JUMP) != (node == block_terminator(node->block)))
        return "a block does not end in its one terminator";
    return NULL;
}

static const char *block_objection(const Block *block, bool *is_defined) {
    FOR_EACH(successor, &block->successors)
        if (!(*successor)->is_listed || ((*successor)->predecessors.count > 1 && block->successors.count > 1))
            return "an edge is critical, or leads nowhere";
    FOR_EACH(phi, &block->phis) {
        is_defined[(*phi)->id] = true;
        if ((*phi)->input_count != block->predecessors.count)
            return "a phi lacks an input for a predecessor";
        FOR_EACH_INPUT(input, *phi)
            if ((*input)->kind != (*phi)->kind && (*phi)->kind != KIND_LONG)
                return "a phi has an input of another kind";
    }
    FOR_EACH(node, &block->nodes) {
        const char *objection = node_objection(*node, is_defined);
        if (objection)
            return objection;
        is_defined[(*node)->id] = true;
    }
    return block->nodes.count ? NULL : "a block is empty";
}

void graph_verify(const Graph *g, const char *pass) {
    bool *is_defined = ARENA_NEW(g->arena, bool, g->node_count);
    FOR_EACH(block, &g->blocks) {
        const char *objection = block_objection(*block, is_defined);
        if (!objection)
            continue;
        graph_print(g, stderr);
        fatal("after %s, in B%u, %s", pass, (*block)->position, objection);
    }
}
