/* sites.c: describes a place where a frame can be seen, in the terms of vm/code/compiled.h. See allocator.h. */
#include "vm/compiler/allocator.h"

static Location constant_location(Compilation *c, LocationKind kind, uint64_t bits) {
    size_t index = 0;
    while (index < c->constants.count && c->constants.items[index] != bits)
        index++;
    if (index == c->constants.count)
        LIST_PUSH(&c->arena, &c->constants, bits);
    return (Location){kind, index};
}

/* A word is best, since it is the same at many sites, which can then share their callers' scopes. */
static Location saved_location(Allocator *a, const Node *value) {
    if (node_object(value))
        return constant_location(a->c, IS_ROOT, (uintptr_t)constant_root(a->c, node_object(value)));
    if (value->operation == NODE_VIRTUAL)
        return (Location){IS_VIRTUAL, value->number};
    if (node_is_constant(value))
        return constant_location(a->c, IS_NUMBER, value->number);
    int reg = life_of(a, value)->reg;
    return reg == NO_REGISTER || a->now.stored >> reg & 1 ? word_of(a, value) : in_register(reg);
}

static void save_values(Allocator *a, const FrameState *state, SavedRegister *saved) {
    for (size_t i = 0; i < state->count; i++)
        saved[i] = (SavedRegister){state->registers[i], saved_location(a, state->values[i])};
}

static const VirtualObject *describe_object(Allocator *a, const FrameState *state, const VirtualObject *next) {
    SavedRegister *fields = ARENA_NEW(&a->c->code->arena, SavedRegister, state->count);
    save_values(a, state, fields);
    return ARENA_COPY(&a->c->code->arena, VirtualObject, next, state->object->cls, state->object->number, state->count,
                      state->object->length, fields);
}

static const Scope *describe_state(Allocator *a, FrameState *state) {
    if (!state)
        return NULL;
    const Scope *caller = describe_state(a, state->caller), *last = state->saved;
    SavedRegister registers[state->count + 1];
    size_t bytes = state->count * sizeof *registers;
    save_values(a, state, registers);
    if (last && last->caller == caller && memcmp(last->registers, registers, bytes) == 0)
        return last;
    Scope *scope = arena_allocate(&a->c->code->arena, sizeof *scope + bytes);
    *scope = (Scope){caller, state->method, state->instruction, state->depth, state->count};
    memcpy(scope->registers, registers, bytes);
    return state->saved = scope;
}

/* A reference that is in both a register and its word must be moved in both. */
static void list_roots(Allocator *a, CodeSite *site) {
    VECTOR(Location) roots = {0};
    for (size_t word = 0; word < a->liveness.words; word++) {
        BitWord live_references = a->live[word] & a->liveness.references[word];
        FOR_EACH_BIT(bit, &live_references, 1) {
            const Life *life = &a->liveness.lives[word * WORD_BITS + bit];
            if (life->reg != NO_REGISTER)
                LIST_PUSH(a->g->arena, &roots, in_register(life->reg));
            if (life->reg == NO_REGISTER || a->now.stored >> life->reg & 1)
                LIST_PUSH(a->g->arena, &roots, word_of(a, life->node));
        }
    }
    site->roots = roots.count ? arena_copy(&a->c->code->arena, roots.items, roots.count * sizeof(Location)) : NULL;
    site->root_count = roots.count;
}

/* An exit needs no roots, unless the rebuilding of its frames has to allocate. */
CodeSite *describe_site(Allocator *a, const Node *node) {
    CodeSite *site = ARENA_COPY(a->g->arena, CodeSite, .trap = node->trap);
    FrameState *state = node->state;
    for (; state && state->object; state = state->caller)
        site->virtual_objects = describe_object(a, state, site->virtual_objects);
    site->sequel = state ? state->sequel : SEQUEL_NEXT;
    site->scope = describe_state(a, state);
    if (site->virtual_objects || (node->operation >= NODE_CALL && node->operation <= NODE_THROW))
        list_roots(a, site);
    return site;
}
