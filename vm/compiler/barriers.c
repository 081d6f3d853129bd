/* barriers.c: finds the stores whose holder is fresh, in the sense of <midden/barriers.h>, so that lower.c can leave
 * out their barriers. Any allocation may reach a safepoint, so only the latest object can be fresh. */
#include "vm/compiler/compilation.h"

#include "vm/base/options.h"

static bool may_reach_safepoint(const Node *node) {
    switch ((unsigned)node->operation) {
    case NODE_NEW ... NODE_COUNT:
    case NODE_TICK:
    case NODE_CALL:
    case NODE_CALL_RUNTIME ... NODE_THROW: return true;
    default: return false;
    }
}

/* Not where the collector has once refused an object. An array of unknown length is too likely to be refused. */
static bool makes_fresh_object(const Node *node) {
    const FrameState *frame = node->state ? state_innermost_frame(node->state) : NULL;
    return (node->operation == NODE_NEW || node->operation == NODE_NEW_ARRAY) && frame &&
           node_is_constant(node->inputs[1]) &&
           !observation_has_trap(&frame->method->profile->at[frame->instruction], TRAP_STALE);
}

/* A back edge has not been visited, and counts as having none. */
static Node *fresh_on_entry(const Block *block, Node *const *fresh_on_exit) {
    Node *fresh = block->predecessors.count ? fresh_on_exit[block->predecessors.items[0]->position] : NULL;
    FOR_EACH(predecessor, &block->predecessors)
        fresh = fresh_on_exit[(*predecessor)->position] == fresh ? fresh : NULL;
    return fresh;
}

void find_fresh_stores(Compilation *c) {
    Graph *g = &c->graph;
    const Elisions *may_skip = &access_barriers.may_skip;
    if (!options.ElideBarriers.flag || !(may_skip->fresh_pre_store || may_skip->fresh_post_store))
        return;
    Node **fresh_on_exit = ARENA_NEW(g->arena, Node *, g->blocks.count);
    FOR_EACH(block, &g->blocks) {
        Node *fresh = fresh_on_entry(*block, fresh_on_exit);
        FOR_EACH(entry, &(*block)->nodes) {
            Node *node = *entry;
            if (may_reach_safepoint(node))
                fresh = makes_fresh_object(node) ? node : NULL;
            else if (fresh && node->operation == NODE_STORE && node->type == TYPE_REFERENCE &&
                     node->inputs[ACCESS_BASE] == fresh)
                node->is_fresh = fresh->is_fresh = true;
        }
        fresh_on_exit[(*block)->position] = fresh;
    }
}
