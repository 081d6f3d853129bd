/* escape_merges.c: what becomes of virtual objects where paths meet. See escape.h. */
#include "vm/compiler/escape.h"

static AnalysedBlock *analysed(const Analysis *a, const Block *block) { return &a->blocks[block->position]; }

static Node *add_phi(Analysis *a, Block *block, Kind kind) {
    size_t count = block->predecessors.count;
    return graph_phi(a->g, block, kind, ARENA_NEW(a->g->arena, Node *, count), count);
}

/* ---- Edges ---- */

/* The block's first phis are copies of those that it was built with. An object that flows into one is real. */
static void copy_phis(Analysis *a, Block *block) {
    FOR_EACH(phi, &analysed(a, block)->phis) {
        (*phi)->replacement = add_phi(a, block, (*phi)->kind);
        (*phi)->replacement->is_never_null = (*phi)->is_never_null;
    }
}

/* Materialises, at the end of the current block, all that its successor needs to be real. */
static void leave_for(Analysis *a, const Block *block) {
    size_t edge = block_predecessor_index(block, a->g->current);
    FOR_EACH(phi, &analysed(a, block)->phis)
        (*phi)->replacement->inputs[edge] = real_value(a, (*phi)->inputs[edge]);
    for (size_t i = 0; i < analysed(a, block)->demands.count; i++) {
        Demand demanded = analysed(a, block)->demands.items[i];
        const Status *status = status_among(a->now.statuses, demanded.candidate);
        if (status && demanded.field == WHOLE_OBJECT)
            real_value(a, demanded.candidate->name);
        else if (status_is_virtual(status))
            real_value(a, status->fields[demanded.field]);
    }
    analysed(a, a->g->current)->at_exit = a->now;
}

static void resume_at_exit(Analysis *a, Block *block) {
    a->g->current = block;
    a->now = analysed(a, block)->at_exit;
}

/* ---- Merges ---- */

static const Status *status_on_edge(const Analysis *a, const Block *block, size_t edge, const Candidate *candidate) {
    return status_among(analysed(a, block->predecessors.items[edge])->at_exit.statuses, candidate);
}

/* NULL if some path has a value there that is not real. */
static Node *merge_field(Analysis *a, Block *block, const Candidate *candidate, size_t field) {
    Node *first = status_on_edge(a, block, 0, candidate)->fields[field];
    bool differs = false;
    for (size_t edge = 1; edge < block->predecessors.count; edge++)
        differs |= status_on_edge(a, block, edge, candidate)->fields[field] != first;
    if (!differs)
        return first;
    Node *phi = add_phi(a, block, first->kind);
    for (size_t edge = 0; edge < block->predecessors.count; edge++) {
        Node *value = status_on_edge(a, block, edge, candidate)->fields[field];
        const Candidate *held = candidate_named(a, value);
        const Status *status = held ? status_on_edge(a, block, edge, held) : NULL;
        if (!(phi->inputs[edge] = !held ? value : status ? status->real : NULL)) {
            block->phis.count--;
            return NULL;
        }
    }
    return phi;
}

/* NULL if the paths cannot be made to agree. */
static const Status *merge_virtual(Analysis *a, Block *block, const Candidate *candidate) {
    Status *merged = status_new_virtual(a, candidate, status_on_edge(a, block, 0, candidate));
    for (size_t field = 0; field < candidate->fields.count; field++)
        if (!(merged->fields[field] = merge_field(a, block, candidate, field)))
            return NULL;
    return merged;
}

static const Status *merge_real(Analysis *a, Block *block, const Candidate *candidate) {
    Node *phi = add_phi(a, block, KIND_REFERENCE);
    phi->is_never_null = true;
    for (size_t edge = 0; edge < block->predecessors.count; edge++)
        phi->inputs[edge] = status_on_edge(a, block, edge, candidate)->real;
    return ARENA_COPY(a->g->arena, Status, .real = phi);
}

static const Status *merge_status(Analysis *a, Block *block, const Candidate *candidate) {
    const Status *first = status_on_edge(a, block, 0, candidate);
    bool are_same = true, are_real = true, are_virtual = true;
    for (size_t edge = 0; edge < block->predecessors.count; edge++) {
        const Status *status = status_on_edge(a, block, edge, candidate);
        if (!status)
            return NULL;
        are_same &= status == first;
        are_real &= status->real != NULL;
        are_virtual &= status_is_virtual(status);
    }
    if (are_same || are_real)
        return are_same ? first : merge_real(a, block, candidate);
    const Status *merged = are_virtual ? merge_virtual(a, block, candidate) : NULL;
    return merged ? merged : ARENA_COPY(a->g->arena, Status, .conflict = block);
}

static void merge_forward_paths(Analysis *a, Block *block) {
    FOR_EACH(predecessor, &block->predecessors) {
        resume_at_exit(a, *predecessor);
        leave_for(a, block);
    }
    if (!a->now.statuses)
        return;
    const Status **merged = ARENA_NEW(a->g->arena, const Status *, a->candidates.count);
    for (size_t i = 0; i < a->candidates.count; i++)
        merged[i] = merge_status(a, block, a->candidates.items[i]);
    a->now.statuses = merged;
}

/* ---- Loops. A header's first predecessor is its one way in. ---- */

static void enter_loop(Analysis *a, Block *header) {
    resume_at_exit(a, header->predecessors.items[0]);
    leave_for(a, header);
    for (size_t i = 0; i < analysed(a, header)->demands.count; i++) {
        Demand demanded = analysed(a, header)->demands.items[i];
        const Status *before = status_among(a->now.statuses, demanded.candidate);
        if (demanded.field == WHOLE_OBJECT || !status_is_virtual(before))
            continue;
        Status *within = status_new_virtual(a, demanded.candidate, before);
        Node *phi = within->fields[demanded.field] = add_phi(a, header, before->fields[demanded.field]->kind);
        phi->inputs[0] = real_value(a, before->fields[demanded.field]);
        status_set(a, demanded.candidate, within);
    }
    analysed(a, header)->at_entry = a->now.statuses;
}

static void close_fields(Analysis *a, const Block *header, Candidate *candidate, const Status *assumed,
                         const Status *found) {
    size_t edge = block_predecessor_index(header, a->g->current);
    for (size_t field = 0; field < candidate->fields.count; field++) {
        if (assumed->fields[field]->block == header)
            assumed->fields[field]->inputs[edge] = real_value(a, found->fields[field]);
        else if (assumed->fields[field] != found->fields[field])
            demand(a, header, (Demand){candidate, field});
    }
}

void close_back_edge(Analysis *a, const Block *header) {
    leave_for(a, header);
    FOR_EACH(candidate, &a->candidates) {
        const Status *assumed = status_among(analysed(a, header)->at_entry, *candidate),
                     *found = status_among(a->now.statuses, *candidate);
        if (status_is_virtual(assumed) && status_is_virtual(found))
            close_fields(a, header, *candidate, assumed, found);
        else if (status_is_virtual(assumed))
            demand(a, header, (Demand){*candidate, WHOLE_OBJECT});
    }
}

void merge_paths(Analysis *a, Block *block) {
    if (block->predecessors.count <= 1) {
        a->now = block->predecessors.count ? analysed(a, block->predecessors.items[0])->at_exit : (Point){0};
        return;
    }
    copy_phis(a, block);
    (block_heads_loop(block) ? enter_loop : merge_forward_paths)(a, block);
    a->now.restart = NULL;
}
