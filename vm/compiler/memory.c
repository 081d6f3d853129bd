/* memory.c: loads and stores. A load is left out if an earlier load or store has given its value, and no store that
 * might be to the same place has come between. To tell which might, places fall into alias classes: an array's elements
 * by their size, and fields by their offset. */
#include "vm/compiler/graph.h"

#include "vm/compiler/x86_64/target.h"
#include "vm/thread/thread.h"

#define ELEMENT_CLASSES 5
#define MOST_INDEX_SHIFT 3

static bool fits_offset(int64_t offset) { return offset == (int32_t)offset; }
static bool is_word_operation(const Node *node, NodeOperation operation) {
    return node->operation == operation && node->kind == KIND_LONG;
}

/* Moves a constant that is added to the node, or that it is, into the offset. Returns what is left, or NULL. */
static Node *take_offset(Node *node, unsigned shift, int64_t *offset) {
    const Node *added = is_word_operation(node, NODE_ADD) ? node->inputs[1] : node;
    if (!node_is_constant(added) || !fits_offset(added->number) || !fits_offset(*offset + added->number * (1 << shift)))
        return node;
    *offset += added->number * (1 << shift);
    return added == node ? NULL : node->inputs[0];
}

static Address fold_address(Address address) {
    if (!address.index && node_is_constant(address.base) && target_can_reach(address.base->number + address.offset))
        return (Address){.offset = address.base->number + address.offset};
    address.base = take_offset(address.base, 0, &address.offset);
    if (!address.index && address.base && is_word_operation(address.base, NODE_ADD))
        address = (Address){address.base->inputs[0], address.base->inputs[1], 0, address.offset};
    address.index = address.index ? take_offset(address.index, address.shift, &address.offset) : NULL;
    const Node *index = address.index;
    if (index && !address.shift && is_word_operation(index, NODE_SHIFT_LEFT) && node_is_constant(index->inputs[1]) &&
        (uint64_t)index->inputs[1]->number <= MOST_INDEX_SHIFT)
        address = (Address){address.base, index->inputs[0], index->inputs[1]->number, address.offset};
    return address;
}

Node graph_access(Graph *g, NodeOperation operation, Type type, Address address, Node *value, Node *expected) {
    address = fold_address(address);
    Node *inputs[] = {address.base ?: g->nothing, address.index ?: g->nothing, value, expected};
    size_t count = expected ? 4 : value ? 3 : 2;
    return (Node){operation,
                  operation == NODE_STORE ? KIND_VOID : kind_of_type(type),
                  .type = type,
                  .shift = address.index ? address.shift : 0,
                  .number = address.offset,
                  .input_count = count,
                  .inputs = arena_copy(g->arena, inputs, count * sizeof *inputs)};
}

/* ---- Fields and elements ---- */

static size_t alias_class_of(Type type, Address address) {
    if (address.index)
        return type == TYPE_REFERENCE ? ELEMENT_CLASSES - 1 : type_shift(type);
    return ELEMENT_CLASSES + address.offset / sizeof(int32_t) % (ALIAS_CLASSES - ELEMENT_CLASSES);
}

static Node load_pattern(Graph *g, Type type, Address address) {
    Node load = graph_access(g, NODE_LOAD, type, address, NULL, NULL);
    load.epoch = g->memory.epochs[alias_class_of(type, address)];
    load.aliases = (AliasSet)1 << alias_class_of(type, address);
    load.is_repeatable = true;
    return load;
}

Node *graph_load(Graph *g, Type type, Address address) { return graph_value(g, load_pattern(g, type, address)); }

/* A narrow store may drop bits of its value, so only a wide one stands for a later load. */
void graph_store(Graph *g, Type type, Address address, Node *value) {
    size_t alias_class = alias_class_of(type, address);
    graph_append(g, graph_access(g, NODE_STORE, type, address, value, NULL))->aliases = (AliasSet)1 << alias_class;
    g->memory.epochs[alias_class] = ++g->last_epoch;
    if (kind_of_type(type) == KIND_INT && type != TYPE_INT)
        return;
    Node load = load_pattern(g, type, address);
    load.block = g->current;
    load.replacement = value;
    graph_remember(g, graph_node(g, &load));
}

/* ---- Other places ---- */

Node *graph_load_constant(Graph *g, Type type, Node *base, size_t offset) {
    Node load = graph_access(g, NODE_LOAD, type, (Address){base, .offset = (int64_t)offset}, NULL, NULL);
    load.is_repeatable = true;
    return graph_value(g, load);
}

Node *graph_load_anew(Graph *g, Type type, Node *base, size_t offset) {
    return graph_append(g, graph_access(g, NODE_LOAD, type, (Address){base, .offset = (int64_t)offset}, NULL, NULL));
}

void graph_store_anew(Graph *g, Type type, Node *base, size_t offset, Node *value) {
    graph_append(g, graph_access(g, NODE_STORE, type, (Address){base, .offset = (int64_t)offset}, value, NULL));
}

Node *graph_load_thread_root(Graph *g, size_t offset) {
    return graph_unary(g, NODE_BITS, KIND_REFERENCE, graph_load_anew(g, TYPE_LONG, g->thread, offset));
}

void graph_pass_argument(Graph *g, size_t slot, Node *value) {
    Type type = kind_is_floating(value->kind) ? TYPE_DOUBLE : TYPE_LONG;
    if (value != g->nothing)
        graph_store_anew(g, type, g->thread, offsetof(Thread, arguments) + slot * sizeof(Value), value);
}

void graph_forget_memory(Graph *g) {
    g->current->changes_all_memory = true;
    graph_doubt_memory(g);
}

void graph_doubt_memory(Graph *g) {
    g->last_epoch++;
    for (size_t i = 0; i < ALIAS_CLASSES; i++)
        g->memory.epochs[i] = g->last_epoch;
}

void graph_merge_memory(Graph *g, const Memory *other) {
    g->last_epoch++;
    for (size_t i = 0; i < ALIAS_CLASSES; i++)
        if (g->memory.epochs[i] != other->epochs[i])
            g->memory.epochs[i] = g->last_epoch;
}
