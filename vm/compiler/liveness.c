/* liveness.c: see liveness.h. */
#include "vm/compiler/liveness.h"

#define NO_ID UINT32_MAX

static void number_value(ValueLiveness *all, Node *node, uint32_t position) {
    node->position = position;
    node->id = node_is_value(node) ? all->value_count++ : NO_ID;
    if (node->id == NO_ID)
        return;
    all->lives[node->id] = (Life){node, position, position, .reg = -1, .preferred_register = -1};
    bit_assign(all->references, node->id, node->kind == KIND_REFERENCE);
    bit_assign(all->floats, node->id, kind_is_floating(node->kind));
}

static void number_values(Graph *g, ValueLiveness *all) {
    size_t most = 0;
    FOR_EACH(block, &g->blocks)
        most += (*block)->phis.count + (*block)->nodes.count;
    all->lives = ARENA_NEW(g->arena, Life, most);
    all->references = ARENA_NEW(g->arena, BitWord, words_for(most));
    all->floats = ARENA_NEW(g->arena, BitWord, words_for(most));
    all->blocks = ARENA_NEW(g->arena, BlockLife, g->blocks.count);
    uint32_t position = 0;
    FOR_EACH(block, &g->blocks) {
        BlockLife *life = &all->blocks[(*block)->position];
        life->start = position++;
        FOR_EACH(phi, &(*block)->phis)
            number_value(all, *phi, life->start);
        FOR_EACH(node, &(*block)->nodes) {
            number_value(all, *node, position++);
            life->has_call |= (*node)->operation == NODE_CALL;
        }
        life->end = position - 1;
    }
    all->words = words_for(all->value_count);
    all->deaths = ARENA_NEW(g->arena, NodeList, position);
}

static void find_loops(const Graph *g, ValueLiveness *all) {
    FOR_EACH(block, &g->blocks)
        FOR_EACH(successor, &(*block)->successors)
            if ((*successor)->position <= (*block)->position)
                all->blocks[(*successor)->position].last_of_loop = *block;
    FOR_EACH(header, &g->blocks) {
        const Block *last = all->blocks[(*header)->position].last_of_loop;
        for (size_t position = (*header)->position; last && position <= last->position; position++)
            all->blocks[position].loop = *header;
    }
}

/* ---- One block, backwards ---- */

typedef struct Walk {
    Graph *g;
    ValueLiveness *all;
    BitWord *live;
    bool is_final; /* the sets have settled, so it records all else */
    const Block *block;
    int32_t counts[REGISTER_CLASS_COUNT];
} Walk;

static void make_live(Walk *walk, Node *value, uint32_t position) {
    if (!node_is_value(value) || bit_test(walk->live, value->id))
        return;
    bit_assign(walk->live, value->id, true);
    if (!walk->is_final)
        return;
    Life *life = &walk->all->lives[value->id];
    life->end = size_max(life->end, position);
    LIST_PUSH(walk->g->arena, &walk->all->deaths[position], value);
    uint32_t *pressure = &walk->all->blocks[walk->block->position].pressure[register_class_of(value)];
    *pressure = size_max(*pressure, ++walk->counts[register_class_of(value)]);
}

static void add_use(Walk *walk, Node *value, uint32_t position) {
    make_live(walk, value, position);
    if (walk->is_final && node_is_value(value) && !walk->block->is_cold)
        walk->all->lives[value->id].uses = ARENA_COPY(walk->g->arena, Use, position, walk->all->lives[value->id].uses);
}

static void define(Walk *walk, Node *node) {
    node->is_used = node_is_value(node) && bit_test(walk->live, node->id);
    if (!node->is_used)
        return;
    bit_assign(walk->live, node->id, false);
    walk->counts[register_class_of(node)]--;
}

static void begin_walk(Walk *walk, const Block *block) {
    ValueLiveness *all = walk->all;
    BlockLife *life = &all->blocks[block->position];
    walk->block = block;
    memset(walk->live, 0, all->words * sizeof(BitWord));
    FOR_EACH(successor, &block->successors)
        bits_add_all(walk->live, all->blocks[(*successor)->position].live_in, all->words);
    memset(walk->counts, 0, sizeof walk->counts);
    if (walk->is_final) {
        FOR_EACH_BIT(id, walk->live, all->words) {
            all->lives[id].end = size_max(all->lives[id].end, life->end);
            life->pressure[bit_test(all->floats, id)] = ++walk->counts[bit_test(all->floats, id)];
        }
    }
    const Block *merge = block->successors.count == 1 ? block->successors.items[0] : NULL;
    for (size_t i = 0; merge && i < merge->phis.count; i++) {
        Node *phi = merge->phis.items[i], *input = phi->inputs[block_predecessor_index(merge, block)];
        add_use(walk, input, life->end);
        if (node_is_value(input) && !block->is_cold)
            all->lives[input->id].phi = phi;
    }
}

/* A state that a later node of the block has had is live already, and so are its callers. */
static void walk_block(Walk *walk, const Block *block) {
    uint32_t mark = ++walk->g->last_mark;
    begin_walk(walk, block);
    for (size_t i = block->nodes.count; i--;) {
        Node *node = block->nodes.items[i];
        define(walk, node);
        FOR_EACH_INPUT(input, node)
            add_use(walk, *input, node->position);
        for (FrameState *state = node->state; state && state->mark != mark; state = state->caller) {
            state->mark = mark;
            for (size_t slot = 0; slot < state->count; slot++)
                make_live(walk, state->values[slot], node->position);
        }
    }
    FOR_EACH(phi, &block->phis)
        define(walk, *phi);
}

ValueLiveness liveness_of(Graph *g) {
    ValueLiveness all = {0};
    number_values(g, &all);
    find_loops(g, &all);
    bool has_changed = false;
    for (size_t i = 0; i < g->blocks.count; i++) {
        all.blocks[i].live_in = ARENA_NEW(g->arena, BitWord, all.words);
        has_changed |= all.blocks[i].last_of_loop != NULL;
    }
    Walk walk = {g, &all, ARENA_NEW(g->arena, BitWord, all.words)};
    while (!walk.is_final) {
        walk.is_final = !has_changed;
        has_changed = false;
        for (size_t i = g->blocks.count; i--;) {
            walk_block(&walk, g->blocks.items[i]);
            has_changed |= bits_add_all(all.blocks[i].live_in, walk.live, all.words) && all.blocks[i].last_of_loop;
        }
    }
    return all;
}
