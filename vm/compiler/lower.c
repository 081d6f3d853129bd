/* lower.c: expands barriers, allocations, locks, polls and probes into what the processor has, mostly by recording the
 * staged functions that the interpreter runs. A collector cannot see a word that is made from a reference here, so none
 * outlasts its own node's code. */
#include "vm/compiler/compilation.h"

#include "vm/base/options.h"
#include "vm/compiler/policy.h"
#include "vm/compiler/recorder.h"
#include "vm/compiler/settings.h"
#include "vm/compiler/slow_paths.h"
#include "vm/compiler/x86_64/target.h"
#include "vm/heap/allocate.h"
#include "vm/interpreter/runtime.h"
#include "vm/loader/dispatch.h"
#include "vm/thread/monitor.h"

/* Of a class's table of interfaces, before the slow path. */
#define INLINE_PROBES 2

typedef struct Lowering {
    Compilation *c;
    Graph *g;
    Recorder recorder;
    Stage *s;
    Word thread;
    bool has_calls;
} Lowering;

static Word input_word(const Lowering *l, const Node *node, size_t index) {
    return word_of_node(l->g, node->inputs[index]);
}
static Node *as_reference(const Lowering *l, Word word) {
    return graph_unary(l->g, NODE_BITS, KIND_REFERENCE, node_of_word(word));
}

static void pass_arguments(const Lowering *l, Node *const *arguments, size_t first, size_t count) {
    for (size_t slot = first; slot < count; slot++)
        graph_pass_argument(l->g, slot, arguments[slot]);
}

/* The function takes the thread first. What it returns is not a root, so it must be the last that may move. */
static Word call_runtime(const Lowering *l, const Node *node, Leaf function, Word first, Word second) {
    graph_pass_argument(l->g, 0, node_of_word(first) ?: l->g->nothing);
    graph_pass_argument(l->g, 1, node_of_word(second) ?: l->g->nothing);
    Node call = {NODE_CALL_RUNTIME, KIND_LONG, .number = (intptr_t)function, .state = node->state};
    return WORD_OF(graph_append(l->g, call));
}
#define NO_WORD ((Word){0})

/* ---- References ---- */

static Word slot_of(const Lowering *l, const Node *access) {
    Stage *s = l->s;
    Word offset = word_shift_left(s, input_word(l, access, ACCESS_INDEX), known(s, access->shift));
    return word_add(s, word_add(s, input_word(l, access, ACCESS_BASE), offset), known(s, access->number));
}

static Node *lower_root(const Lowering *l, Word root) {
    return as_reference(l, staged_class_root(l->s, access_mode, root));
}

static void lower_store(const Lowering *l, const Node *store) {
    const Elisions *may_skip = &access_barriers.may_skip;
    bool stores_null = node_is(store->inputs[ACCESS_VALUE], 0) && options.ElideBarriers.flag;
    AccessMode mode = access_mode;
    if (store->is_fresh && may_skip->fresh_pre_store)
        mode.pre_store = PRE_STORE_NONE;
    if ((store->is_fresh && may_skip->fresh_post_store) || (stores_null && may_skip->null_post_store))
        mode.post_store = POST_STORE_NONE;
    staged_store(l->s, mode, input_word(l, store, ACCESS_BASE), slot_of(l, store), input_word(l, store, ACCESS_VALUE));
}

/* ---- Types and methods ---- */

static Word implementation_at(Stage *s, Word cls, const Class *interface, unsigned probe) {
    Word position =
        word_and(s, known(s, interface->interface_id + probe), LOAD_MEMBER(s, cls, Class, implementation_mask));
    return word_element(s, LOAD_MEMBER(s, cls, Class, implementations), position, sizeof(Implementation));
}

/* The entry that has the interface, or the empty one that ends the search for it; else the last that was tried. */
static Word find_implementation(Stage *s, Word cls, const Class *interface, unsigned probe) {
    Word entry = implementation_at(s, cls, interface, probe), found = LOAD_MEMBER(s, entry, Implementation, interface);
    if (probe + 1 == INLINE_PROBES)
        return entry;
    Variable result = variable_new(s, entry);
    WHEN(s, word_is_not(s, found, known(s, interface)))
        WHEN(s, found)
            variable_set(s, &result, find_implementation(s, cls, interface, probe + 1));
    return variable_get(s, result);
}

static uintptr_t is_subtype(const Class *cls, const Class *super) { return class_is_subtype(cls, super); }

static Word stage_is_subtype(Stage *s, Word cls, Word super) {
    const Class *known_super =
        node_is_constant(node_of_word(super)) ? (const Class *)node_of_word(super)->number : NULL;
    if (known_super && known_super->display_index < DISPLAY_SIZE)
        return word_is(s, LOAD_MEMBER(s, cls, Class, display[known_super->display_index]), super);
    Variable is_it = variable_new(s, known(s, true));
    if (known_super && class_is_interface(known_super)) {
        Word found = LOAD_MEMBER(s, find_implementation(s, cls, known_super, 0), Implementation, interface);
        WHEN(s, word_is_not(s, found, super)) {
            variable_set(s, &is_it, known(s, false));
            RARELY(s, found)
                variable_set(s, &is_it, CALL_LEAF(s, is_subtype, cls, super));
        }
        return variable_get(s, is_it);
    }
    WHEN(s, word_is_not(s, cls, super)) {
        /* An index past the display finds the member that follows it, which is no class. */
        Word place = word_element(s, cls, LOAD_MEMBER(s, super, Class, display_index), sizeof(Class *));
        WHEN(s, word_is_not(s, LOAD_MEMBER(s, place, Class, display[0]), super))
            variable_set(s, &is_it, CALL_LEAF(s, is_subtype, cls, super));
    }
    return variable_get(s, is_it);
}

static Word lower_is_instance(const Lowering *l, const Node *node) {
    Stage *s = l->s;
    Word object = input_word(l, node, 0);
    Variable result = variable_new(s, known(s, node->number));
    WHEN(s, node->is_never_null ? known(s, true) : object)
        variable_set(s, &result, stage_is_subtype(s, LOAD_MEMBER(s, object, Object, shape), input_word(l, node, 1)));
    return variable_get(s, result);
}

static bool try_selection(Stage *s, Word cls, const Method *resolved, Word *selected) {
    Word entry = find_implementation(s, cls, resolved->holder, 0);
    DECLINE_IF(s, word_is_not(s, LOAD_MEMBER(s, entry, Implementation, interface), known(s, resolved->holder)));
    Word methods = LOAD_MEMBER(s, entry, Implementation, methods);
    *selected =
        word_load(s, sizeof(Method *), word_add(s, methods, known(s, resolved->dispatch_index * sizeof(Method *))));
    DECLINE_IF(s, word_is(s, *selected, known(s, 0)));
    return true;
}

/* The fast path has just been recorded, and has given `fast`, if it gives anything. */
static Word or_slowly(Lowering *l, Word fast, const Node *node, Leaf function, Word first, Word second) {
    Variable result = variable_new(l->s, fast);
    recorder_begin_slow_path(&l->recorder);
    Word slow = call_runtime(l, node, function, first, second);
    variable_set(l->s, &result, node->kind == KIND_VOID ? fast : slow);
    recorder_end_slow_path(&l->recorder);
    return variable_get(l->s, result);
}

static Node *lower_selection(Lowering *l, const Node *node) {
    Word cls = input_word(l, node, 0), selected = NO_WORD;
    try_selection(l->s, cls, (const Method *)node->number, &selected);
    return node_of_word(or_slowly(l, selected, node, (Leaf)select_method, cls, known(l->s, node->number)));
}

/* ---- Locks ---- */

static void lower_lock(Lowering *l, const Node *node) {
    Word object = input_word(l, node, 0), key = word_add(l->s, WORD_OF(l->g->stack_pointer), known(l->s, node->number));
    monitor_try_enter(l->s, l->thread, object, key);
    or_slowly(l, NO_WORD, node, (Leaf)lock_slowly, object, key);
}

static void lower_unlock(Lowering *l, const Node *node) {
    Word object = input_word(l, node, 0);
    monitor_try_exit(l->s, l->thread, object);
    or_slowly(l, NO_WORD, node, (Leaf)unlock_slowly, object, NO_WORD);
}

/* ---- Allocation ---- */

#define LOOK_UP_SHAPE(s, cls, member) \
    word_look_up(s, MEMBER_BYTES(Shape, member), MEMBER_ADDRESS(s, cls, Shape, member))

static Node *lower_new(Lowering *l, const Node *node) {
    Word cls = input_word(l, node, 0), object = NO_WORD;
    staged_try_new(l->s, l->thread, cls, LOOK_UP_SHAPE(l->s, cls, base_bytes), &object);
    return as_reference(
        l, or_slowly(l, object, node, node->is_fresh ? (Leaf)new_fresh_instance : (Leaf)instance_new, cls, NO_WORD));
}

static Node *lower_new_array(Lowering *l, const Node *node) {
    Word cls = input_word(l, node, 0), length = input_word(l, node, 1), array = NO_WORD;
    staged_try_new_array(l->s, l->thread, cls, LOOK_UP_SHAPE(l->s, cls, element_shift), length, &array);
    return as_reference(
        l, or_slowly(l, array, node, node->is_fresh ? (Leaf)new_fresh_array : (Leaf)array_new_checked, cls, length));
}

/* ---- Polls and probes ---- */

static void lower_poll(const Lowering *l, const Node *node) {
    Stage *s = l->s;
    Word is_asked = LOAD_MEMBER(s, l->thread, Thread, poll);
    if (settings.is_stressed) {
        is_asked = known(s, true);
    } else if (node->operation == NODE_ENTRY_POLL) { /* one comparison tests the room on the stack too */
        Word limit = word_add(s, is_asked, LOAD_MEMBER(s, l->thread, Thread, compiled_stack_limit));
        is_asked = word_is_above(s, limit, WORD_OF(l->g->stack_pointer));
    }
    RARELY(s, is_asked)
        call_runtime(l, node, (Leaf)poll_slowly, NO_WORD, NO_WORD);
}

static void lower_count(const Lowering *l, const Node *node) {
    Stage *s = l->s;
    Word counter = known(s, node->number), count = word_add(s, word_load(s, sizeof(uint32_t), counter), known(s, 1));
    word_store(s, sizeof(uint32_t), counter, count);
    RARELY(s, word_is(s, word_and(s, count, known(s, settings.counts_between_reviews - 1)), known(s, 0)))
        call_runtime(l, node, (Leaf)policy_review, known(s, node->state->method), known(s, node->state->instruction));
}

static void lower_observe(const Lowering *l, const Node *node) {
    Stage *s = l->s;
    Observation *observation = (Observation *)node->number;
    Word object = input_word(l, node, 0);
    graph_append(l->g, (Node){NODE_INCREMENT, .number = (intptr_t)&observation->count});
    Variable cls = variable_new(s, known(s, 1)); /* which is no class's address, nor an empty entry's */
    WHEN(s, node->inputs[0]->is_never_null ? known(s, true) : object)
        variable_set(s, &cls, LOAD_MEMBER(s, object, Object, shape));
    RARELY(s, word_is_not(s, variable_get(s, cls), LOAD_GLOBAL(s, observation->classes[0])))
        CALL_LEAF(s, observation_add, known(s, observation), object);
}

static void lower_tick(const Lowering *l, const Node *node) {
    RARELY(l->s, staged_turn_is_over_after(l->s, known(l->s, node->number)))
        CALL_LEAF(l->s, schedule_end_turn, l->thread);
}

/* ---- The pass ---- */

static void add_random_failure(const Lowering *l, const Node *guard) {
    Test passes = {IS_EQUAL, node_of_word(CALL_LEAF(l->s, guard_fails_at_random, l->thread)), graph_long(l->g, 0)};
    graph_append(l->g, (Node){GUARD_OF(passes), .trap = TRAP_NONE, .state = guard->state});
}

/* Returns what stands for its value, which is the node itself if that stays. */
static Node *lower_node(Lowering *l, Node *node) {
    Stage *s = l->s;
    switch ((unsigned)node->operation) {
    case NODE_LOAD:
        if (node->type == TYPE_REFERENCE)
            return as_reference(l, staged_load(s, access_mode, input_word(l, node, ACCESS_BASE), slot_of(l, node)));
        break;
    case NODE_STORE:
        if (node->type != TYPE_REFERENCE)
            break;
        lower_store(l, node);
        return NULL;
    case NODE_CLASS_OF: return node_of_word(LOAD_MEMBER(s, input_word(l, node, 0), Object, shape));
    case NODE_MIRROR_OF: return lower_root(l, LOAD_MEMBER(s, input_word(l, node, 0), Class, mirror));
    case NODE_IS_INSTANCE: return graph_unary(l->g, NODE_BITS, KIND_INT, node_of_word(lower_is_instance(l, node)));
    case NODE_NEW: return lower_new(l, node);
    case NODE_NEW_ARRAY: return lower_new_array(l, node);
    case NODE_LOCK: lower_lock(l, node); return NULL;
    case NODE_UNLOCK: lower_unlock(l, node); return NULL;
    case NODE_SELECT_METHOD: return lower_selection(l, node);
    case NODE_ENTRY_POLL:
    case NODE_POLL:
        if (node->operation == NODE_POLL || l->has_calls)
            lower_poll(l, node);
        return NULL;
    case NODE_COUNT: lower_count(l, node); return NULL;
    case NODE_OBSERVE: lower_observe(l, node); return NULL;
    case NODE_TICK: lower_tick(l, node); return NULL;
    case NODE_GUARD:
        if (settings.guard_failure_odds && node->trap != TRAP_SHORTCUT)
            add_random_failure(l, node);
        break;
    case NODE_CALL:
        pass_arguments(l, node->inputs + 1, TARGET_ARGUMENT_COUNT, node->input_count - 1);
        node->input_count = size_min(node->input_count, 1 + TARGET_ARGUMENT_COUNT);
        break;
    case NODE_CALL_SHORTCUT ... NODE_THROW:
        pass_arguments(l, node->inputs, 0, node->input_count);
        node->input_count = 0;
        break;
    default: break;
    }
    graph_place(l->g, node);
    return node;
}

static void lower_use(const Lowering *l, Node **use) {
    *use = node_resolved(*use);
    if (node_object(*use))
        *use = lower_root(l, known(l->s, constant_root(l->c, node_object(*use))));
}

/* The block's last piece takes over its edges. */
static void lower_block(Lowering *l, Block *block) {
    Graph *g = l->g;
    NodeList nodes = block->nodes;
    BlockList successors = block->successors;
    block->nodes = (NodeList){0};
    block->successors = (BlockList){0};
    block->is_listed = false;
    graph_begin(g, block);
    FOR_EACH(entry, &nodes) {
        Node *node = *entry;
        FOR_EACH_INPUT(input, node)
            lower_use(l, input);
        if (node->operation == NODE_JUMP)
            FOR_EACH(phi, &successors.items[0]->phis)
                lower_use(l, &(*phi)->inputs[block_predecessor_index(successors.items[0], block)]);
        recorder_begin_node(&l->recorder);
        Node *lowered = lower_node(l, node);
        node->replacement = lowered == node ? NULL : lowered;
    }
    g->current->successors = successors;
    FOR_EACH(successor, &successors)
        (*successor)->predecessors.items[block_predecessor_index(*successor, block)] = g->current;
}

void lower_graph(Compilation *c) {
    Graph *g = &c->graph;
    Lowering l = {.c = c, .g = g, .thread = WORD_OF(g->thread)};
    recorder_start(&l.recorder, g);
    l.s = &l.recorder.stage;
    BlockList blocks = g->blocks;
    g->blocks = (BlockList){0};
    g->reuses_values = false;
    FOR_EACH(block, &blocks)
        FOR_EACH(node, &(*block)->nodes)
            l.has_calls |= (*node)->operation == NODE_CALL;
    FOR_EACH(block, &blocks)
        lower_block(&l, *block);
}
