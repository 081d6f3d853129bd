/* escape_objects.c: the layout of a virtual object, and the two ways in which it can become real: by code that
 * materialises it, and by a state from which deoptimisation can. See escape.h. */
#include "vm/compiler/escape.h"

#include "vm/object/access.h"

/* Of fields or elements. Each that is live takes a register or a word of the frame. */
#define MOST_FIELDS 64
/* An array with more elements than that stays virtual only while none is used, and one with more than this not at all.
 */
#define MOST_UNUSED_ELEMENTS MIB

/* ---- Candidates ---- */

static void add_field(Graph *g, Candidate *candidate, size_t offset, Type type) {
    LIST_PUSH(g->arena, &candidate->fields, (VirtualField){offset, type});
}

static void list_fields(Graph *g, Candidate *candidate) {
    const Class *cls = candidate->description.cls;
    add_field(g, candidate, VIRTUAL_LOCKS_OFFSET, TYPE_LONG);
    for (int32_t i = 0; i < candidate->description.length && candidate->description.length <= MOST_FIELDS; i++)
        add_field(g, candidate, cls->shape.base_bytes + ((size_t)i << cls->shape.element_shift), cls->component->type);
    for (; cls; cls = cls->super)
        for (const Field *field = cls->fields; field != class_fields_end(cls); field++)
            if (!field_is_static(field))
                add_field(g, candidate, field->offset, field->type);
}

static bool catches_exhaustion(const FrameState *state) {
    const Code *code = state->method->code;
    for (const Catch *catch = code->catches; catch != code->catches + code->catch_count; catch ++)
        if (state->instruction >= catch->start && state->instruction < catch->end &&
            (catch->type == SYMBOL("java/lang/OutOfMemoryError") || catch->type == SYMBOL("java/lang/Error") ||
             catch->type == SYMBOL("java/lang/VirtualMachineError") || catch->type == SYMBOL("java/lang/Throwable")))
            return true;
    return false;
}

/* A program that catches OutOfMemoryError counts on its being thrown where the bytecode allocates. */
static bool is_watched_for_exhaustion(const FrameState *state) {
    return state && (catches_exhaustion(state) || is_watched_for_exhaustion(state->caller));
}

/* The collector or the finalizer's thread must hear of any other kind of object, even one that the program drops. */
static bool can_be_virtual(const Node *allocation) {
    if ((allocation->operation != NODE_NEW && allocation->operation != NODE_NEW_ARRAY) ||
        !node_is_constant(allocation->inputs[0]))
        return false;
    const Class *cls = (const Class *)allocation->inputs[0]->number;
    const Node *length = allocation->inputs[1];
    if (class_is_array(cls))
        return node_is_constant(length) && (uint64_t)length->number <= MOST_UNUSED_ELEMENTS;
    return cls->shape.kind == SHAPE_INSTANCE && !cls->has_finalizer &&
           cls->shape.base_bytes <= MOST_FIELDS * sizeof(uint64_t);
}

Candidate *candidate_new(Graph *g, const Node *allocation, size_t number) {
    if (!can_be_virtual(allocation) || is_watched_for_exhaustion(allocation->state))
        return NULL;
    VirtualObject description = {.cls = (const Class *)allocation->inputs[0]->number,
                                 .number = number,
                                 .length = (int32_t)allocation->inputs[1]->number};
    Node *name = graph_node(g, &(Node){NODE_VIRTUAL, KIND_REFERENCE, .number = (int64_t)number, .is_never_null = true});
    Candidate *candidate = ARENA_COPY(g->arena, Candidate, description, allocation, name);
    list_fields(g, candidate);
    return candidate;
}

void candidate_give_up(Analysis *a, Candidate *candidate) { a->must_repeat = candidate->is_given_up = true; }

void demand(Analysis *a, const Block *block, Demand demand) {
    AnalysedBlock *analysed = &a->blocks[block->position];
    a->must_repeat = true;
    FOR_EACH(known, &analysed->demands)
        if (known->candidate == demand.candidate && known->field == demand.field)
            return;
    LIST_PUSH(a->g->arena, &analysed->demands, demand);
}

/* ---- Statuses ---- */

Status *status_new_virtual(Analysis *a, const Candidate *candidate, const Status *like) {
    Status *status = arena_allocate(a->g->arena, sizeof *status + candidate->fields.count * sizeof(Node *));
    for (size_t i = 0; i < candidate->fields.count; i++)
        status->fields[i] =
            like ? like->fields[i] : graph_constant(a->g, kind_of_type(candidate->fields.items[i].type), 0);
    return status;
}

void status_set(Analysis *a, const Candidate *candidate, const Status *status) {
    const Status **statuses = ARENA_NEW(a->g->arena, const Status *, a->candidates.count);
    if (a->now.statuses)
        memcpy(statuses, a->now.statuses, a->candidates.count * sizeof *statuses);
    statuses[candidate->description.number] = status;
    a->now.statuses = statuses;
}

/* ---- Materialising ---- */

/* What it refers to comes first, so that no safepoint comes between its own allocation and its stores. If that
 * allocation leaves compiled code, the interpreter starts again from the last checkpoint, and makes another object. */
static Node *materialise(Analysis *a, Candidate *candidate, const Status *status) {
    Graph *g = a->g;
    if (!a->now.restart || !node_is(status->fields[LOCK_FIELD], 0))
        candidate_give_up(a, candidate);
    candidate->materialising_frequency += g->current->frequency;
    status_set(a, candidate, NULL);
    Node *values[candidate->fields.count];
    for (size_t i = 0; i < candidate->fields.count; i++)
        values[i] = real_value(a, status->fields[i]);
    Node allocation = *candidate->allocation;
    allocation.replacement = NULL;
    allocation.state = state_with_objects(a, a->now.restart, a->now.at_restart);
    Node *object = graph_append(g, allocation);
    for (size_t i = 0; i < candidate->fields.count; i++) {
        VirtualField field = candidate->fields.items[i];
        if (!node_is(values[i], 0))
            graph_store_anew(g, field.type, object, field.offset, values[i]);
    }
    status_set(a, candidate, ARENA_COPY(g->arena, Status, .real = object));
    return object;
}

/* A round that must be repeated goes on, to find what else is wrong, with null in place of the object. */
Node *real_value(Analysis *a, Node *value) {
    value = node_resolved(value);
    Candidate *candidate = candidate_named(a, value);
    if (!candidate)
        return value;
    const Status *status = status_among(a->now.statuses, candidate);
    if (!status) /* it is being materialised, so it is part of a cycle */
        candidate_give_up(a, candidate);
    else if (status->conflict)
        demand(a, status->conflict, (Demand){candidate, WHOLE_OBJECT});
    else
        return status->real ? status->real : materialise(a, candidate, status);
    return graph_null(a->g);
}

/* ---- States ---- */

typedef struct Description {
    Analysis *a;
    Statuses statuses;
    VECTOR(const Candidate *) reached;
} Description;

static Node *described_value(Description *d, Node *value) {
    value = node_resolved(value);
    Candidate *candidate = candidate_named(d->a, value);
    const Status *status = candidate ? status_among(d->statuses, candidate) : NULL;
    if (status && status->conflict)
        demand(d->a, status->conflict, (Demand){candidate, WHOLE_OBJECT});
    if (!status_is_virtual(status))
        return status && status->real ? status->real : value;
    FOR_EACH(known, &d->reached)
        if (*known == candidate)
            return value;
    LIST_PUSH(d->a->g->arena, &d->reached, candidate);
    return value;
}

static bool has_values(const FrameState *state, const FrameState *caller, Node *const *values, size_t count) {
    return state && state->caller == caller && memcmp(state->values, values, count * sizeof *values) == 0;
}

/* A frame that is to go on after it or a callee has caught OutOfMemoryError must not need memory to be rebuilt.
 * Equal states are shared, as their scopes then are. */
static FrameState *described_frames(Description *d, FrameState *state, bool may_outlive_exhaustion) {
    if (!state)
        return NULL;
    may_outlive_exhaustion |= catches_exhaustion(state);
    FrameState *caller = described_frames(d, state->caller, may_outlive_exhaustion);
    Node *values[state->count + 1];
    for (size_t i = 0; i < state->count; i++) {
        values[i] = described_value(d, state->values[i]);
        if (may_outlive_exhaustion && candidate_named(d->a, values[i]))
            candidate_give_up(d->a, candidate_named(d->a, values[i]));
    }
    if (!has_values(state->rewritten, caller, values, state->count)) {
        Arena *arena = d->a->g->arena;
        state->rewritten = arena_copy(arena, state, sizeof *state);
        state->rewritten->caller = caller;
        state->rewritten->values = arena_copy(arena, values, state->count * sizeof *values);
    }
    return state->rewritten;
}

static FrameState *described_object(Description *d, const Candidate *candidate, FrameState *rest) {
    Arena *arena = d->a->g->arena;
    FrameState *state = ARENA_COPY(arena, FrameState, rest, .object = &candidate->description,
                                   .registers = ARENA_NEW(arena, uint16_t, candidate->fields.count),
                                   .values = ARENA_NEW(arena, Node *, candidate->fields.count));
    for (size_t i = 0; i < candidate->fields.count; i++) {
        Node *value = status_among(d->statuses, candidate)->fields[i];
        if (node_is(value, 0))
            continue;
        state->registers[state->count] = candidate->fields.items[i].offset;
        state->values[state->count++] = described_value(d, value);
    }
    return state;
}

FrameState *state_with_objects(Analysis *a, FrameState *state, Statuses statuses) {
    if (!statuses)
        return state;
    Description d = {a, statuses};
    state = described_frames(&d, state, false);
    for (size_t i = 0; i < d.reached.count; i++)
        state = described_object(&d, d.reached.items[i], state);
    return state;
}
