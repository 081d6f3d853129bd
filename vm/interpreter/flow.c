/* flow.c: see flow.h. */
#include "vm/interpreter/flow.h"

#define MOST_COPIED_INSTRUCTIONS MIB

/* One chain of jsr instructions; the method's own body is the empty one. */
typedef struct Subroutine {
    const struct Subroutine *caller;
    const Decoded *jsr;
    uint32_t first_serial; /* no earlier node is one of its copies */
} Subroutine;

/* A slot that holds a subroutine's return address. Lists share their tails. */
typedef struct Address {
    uint32_t slot;
    const Subroutine *subroutine;
    const struct Address *next;
} Address;

/* The state on one path. Verified code has the same depth on all, and the same addresses wherever it uses them. */
typedef struct Path {
    const Subroutine *subroutine;
    uint32_t depth;
    const Address *on_stack;  /* from the top down */
    const Address *in_locals; /* from the latest store back */
} Path;

/* A block, with what is needed only to build the graph. */
typedef struct Node {
    FlowBlock block;
    Path entry; /* by the first path that reached it */
    uint32_t serial;
    struct Node *earlier_copy;
    struct Edge *predecessors;
    struct Node *next_pending;
    bool is_pending;
} Node;

typedef struct Edge {
    Node *from;
    struct Edge *next;
} Edge;

/* A place in the segment tree, where the children of `i` are at `2 * i` and the one after. */
typedef struct Segment {
    uint16_t *rows;
    uint32_t row_count;
    Node *copies;
} Segment;

typedef struct Builder {
    Flow *flow;
    const ClassFile *file;
    uint16_t *instruction_at; /* by bytecode index */
    bool *starts_block;       /* by instruction */
    bool has_subroutines, tracks_stack;
    uint32_t *leaf_of; /* by instruction; NULL if there are no handlers */
    Segment *segments;
    size_t segment_count;

    Node **copies;  /* by first instruction, the latest first */
    Node **outline; /* the same, of a graph with no copies in which what is live is return addresses */
    bool is_outlining;
    VECTOR(Node *) nodes, unfinished;
    size_t copied_instructions;
    uint32_t deepest;
} Builder;

static Node *node_of(FlowBlock *block) { return CONTAINER_OF(block, Node, block); }

/* ---- Instructions ---- */

static bool uses_local(Bytecode code) {
    return (code >= BC_ILOAD && code <= BC_ALOAD) || bytecode_is_store(code) || code == BC_IINC || code == BC_RET;
}

static bool decode_all(Builder *builder, const Method *method) {
    Flow *flow = builder->flow;
    Bytes bytecode = flow->code.bytecode;
    builder->instruction_at = ARENA_NEW(flow->arena, uint16_t, bytecode.length + 1);
    Register *register_of = flow->register_of = ARENA_NEW(flow->arena, Register, flow->code.max_locals);
    flow->instructions = native_resize(MEMORY_RUNTIME, NULL, bytecode.length * sizeof(Decoded));
    flow->local_count = method->argument_slots;
    for (uint32_t at = 0; at < bytecode.length;) {
        builder->instruction_at[at] = flow->instruction_count;
        Decoded *decoded = &flow->instructions[flow->instruction_count++];
        if (!bytecode_decode(bytecode, at, decoded))
            return false;
        if (uses_local(decoded->code) && decoded->index >= method->argument_slots) {
            if (!register_of[decoded->index])
                register_of[decoded->index] = ++flow->local_count;
            decoded->index = register_of[decoded->index] - 1;
        }
        builder->has_subroutines |= decoded->code == BC_JSR;
        at = decoded->end;
    }
    builder->instruction_at[bytecode.length] = flow->instruction_count;
    flow->words = words_for(flow->local_count);
    return true;
}

static void find_block_starts(Builder *builder) {
    const Flow *flow = builder->flow;
    bool *starts = builder->starts_block = ARENA_NEW(flow->arena, bool, flow->instruction_count + 1);
    starts[flow->instruction_count] = true;
    for (size_t i = 0; i < flow->instruction_count; i++) {
        const Decoded *decoded = &flow->instructions[i];
        starts[i + 1] |= bytecode_has_target(decoded->code) || !bytecode_falls_through(decoded->code);
        if (bytecode_has_target(decoded->code))
            starts[builder->instruction_at[decoded->number]] = true;
        for (size_t c = switch_case_count(decoded); c--;)
            starts[builder->instruction_at[switch_case(flow->code.bytecode, decoded, c).target]] = true;
    }
    for (size_t row = 0; row < flow->code.handlers.count; row++)
        for (size_t column = HANDLER_START; column <= HANDLER_TARGET; column++)
            starts[builder->instruction_at[table_cell(flow->code.handlers, row, column)]] = true;
}

/* ---- The tree of handlers ---- */

static size_t handler_bound(const Builder *builder, size_t row, size_t column) {
    return builder->instruction_at[table_cell(builder->flow->code.handlers, row, column)];
}

/* A leaf is a run of instructions in which no handler's range starts or ends. Returns the size of the tree. */
static size_t number_leaves(Builder *builder) {
    const Flow *flow = builder->flow;
    uint32_t *leaf_of = builder->leaf_of = ARENA_NEW(flow->arena, uint32_t, flow->instruction_count + 1);
    for (size_t row = 0; row < flow->code.handlers.count; row++)
        leaf_of[handler_bound(builder, row, HANDLER_START)] = leaf_of[handler_bound(builder, row, HANDLER_END)] = 1;
    for (size_t i = 1; i <= flow->instruction_count; i++)
        leaf_of[i] += leaf_of[i - 1];
    size_t first_leaf = 1;
    while (first_leaf <= leaf_of[flow->instruction_count])
        first_leaf *= 2;
    for (size_t i = 0; i <= flow->instruction_count; i++)
        leaf_of[i] += first_leaf;
    return 2 * first_leaf;
}

/* Only counts the row, until there is room for it. */
static void hang(Segment *segment, size_t row) {
    if (segment->rows)
        segment->rows[segment->row_count] = row;
    segment->row_count++;
}

static void hang_handlers(const Builder *builder) {
    for (size_t row = 0; row < builder->flow->code.handlers.count; row++) {
        size_t start = builder->leaf_of[handler_bound(builder, row, HANDLER_START)],
               end = builder->leaf_of[handler_bound(builder, row, HANDLER_END)];
        for (; start < end; start /= 2, end /= 2) {
            if (start % 2)
                hang(&builder->segments[start++], row);
            if (end % 2)
                hang(&builder->segments[--end], row);
        }
    }
}

static void plant_segments(Builder *builder) {
    Arena *arena = builder->flow->arena;
    size_t count = builder->segment_count = number_leaves(builder);
    builder->segments = ARENA_NEW(arena, Segment, count);
    hang_handlers(builder);
    for (Segment *segment = builder->segments; segment < builder->segments + count; segment++)
        if (segment->row_count)
            *segment = (Segment){.rows = ARENA_NEW(arena, uint16_t, segment->row_count)};
    hang_handlers(builder);
}

/* ---- Return addresses ---- */

static void add_address(Builder *builder, const Address **list, uint32_t slot, const Subroutine *subroutine) {
    if (subroutine)
        *list = arena_copy(builder->flow->arena, &(Address){slot, subroutine, *list}, sizeof(Address));
}

/* Takes the path over one instruction. The address that a jsr pushes is only a slot, until the call is made. */
static void step(Builder *builder, Path *path, const Decoded *decoded) {
    SlotCounts counts = bytecode_slots(builder->file, decoded);
    const Subroutine *popped[MOST_SHUFFLED_SLOTS] = {0};
    path->depth -= counts.popped;
    for (; path->on_stack && path->on_stack->slot >= path->depth; path->on_stack = path->on_stack->next)
        popped[(path->on_stack->slot - path->depth) % MOST_SHUFFLED_SLOTS] = path->on_stack->subroutine;
    if (decoded->code == BC_ASTORE)
        add_address(builder, &path->in_locals, decoded->index, popped[0]);
    for (unsigned i = 0; i < counts.pushed && bytecode_is_shuffle(decoded->code); i++)
        add_address(builder, &path->on_stack, path->depth + i, popped[shuffle_source(decoded->code, i)]);
    path->depth += counts.pushed;
    builder->deepest = size_max(builder->deepest, path->depth);
}

/* Could the innermost subroutine still return, from the block that starts with this instruction? */
static bool may_return(const Builder *builder, const Path *path, size_t first) {
    for (const Address *address = path->on_stack; address; address = address->next)
        if (address->subroutine == path->subroutine)
            return true;
    for (const Address *address = path->in_locals; address; address = address->next)
        if (address->subroutine == path->subroutine && bit_test(builder->outline[first]->block.live_in, address->slot))
            return true;
    return false;
}

/* ---- Blocks and edges ---- */

/* The path's subroutine's copy, made if need be. */
static Node *find_copy(Builder *builder, Node **copies, Path path) {
    for (Node *node = *copies; node && node->serial >= path.subroutine->first_serial; node = node->earlier_copy)
        if (node->entry.subroutine == path.subroutine)
            return node;
    Node *node = ARENA_NEW(builder->flow->arena, Node, 1);
    node->block.live_in = ARENA_NEW(builder->flow->arena, BitWord, builder->flow->words);
    node->entry = path;
    node->serial = builder->nodes.count;
    node->earlier_copy = *copies;
    VECTOR_PUSH(&builder->nodes, node);
    return *copies = node;
}

/* Code that has jumped or thrown its way out of a subroutine is its caller's again, or copies would multiply. */
static FlowBlock *block_at(Builder *builder, Path path, uint32_t bytecode_index) {
    const Flow *flow = builder->flow;
    size_t first = builder->instruction_at[bytecode_index], end = first + 1;
    while (path.subroutine->caller && !may_return(builder, &path, first))
        path.subroutine = path.subroutine->caller;
    if (!path.subroutine->caller)
        path.on_stack = path.in_locals = NULL;
    Node *node = find_copy(builder, &builder->copies[first], path);
    if (node->block.first)
        return &node->block;
    while (!builder->starts_block[end])
        end++;
    node->block.first = &flow->instructions[first];
    node->block.last = &flow->instructions[end - 1];
    builder->copied_instructions += end - first;
    VECTOR_PUSH(&builder->unfinished, node);
    return &node->block;
}

/* The nearest segment that has handlers, from this one up. */
static FlowBlock *cover_at(Builder *builder, Path path, size_t place) {
    while (place && !builder->segments[place].row_count)
        place /= 2;
    if (!place)
        return NULL;
    Segment *segment = &builder->segments[place];
    FlowBlock *cover = &find_copy(builder, &segment->copies, path)->block;
    if (cover->rows)
        return cover;
    path.depth = 1;
    path.on_stack = NULL;
    cover->rows = segment->rows;
    cover->successors = ARENA_NEW(builder->flow->arena, FlowBlock *, segment->row_count);
    cover->successor_count = segment->row_count;
    builder->copied_instructions += path.subroutine->caller ? segment->row_count : 0;
    for (size_t i = 0; i < segment->row_count; i++)
        cover->successors[i] =
            block_at(builder, path, table_cell(builder->flow->code.handlers, segment->rows[i], HANDLER_TARGET));
    cover->cover = cover_at(builder, path, place / 2);
    return cover;
}

/* Reaching a jsr that is already in the chain is no recursion: the earlier call is over. */
static FlowBlock *enter_subroutine(Builder *builder, Path path, const Decoded *jsr) {
    const Subroutine *called = path.subroutine;
    while (called && called->jsr != jsr)
        called = called->caller;
    if (!called)
        called = arena_copy(builder->flow->arena, &(Subroutine){path.subroutine, jsr, builder->nodes.count},
                            sizeof(Subroutine));
    path.subroutine = called;
    add_address(builder, &path.on_stack, path.depth - 1, called);
    return block_at(builder, path, jsr->number);
}

/* NULL for code that could not have been verified. */
static FlowBlock *leave_subroutine(Builder *builder, Path path, const Decoded *ret) {
    const Address *address = path.in_locals;
    while (address && address->slot != ret->index)
        address = address->next;
    if (!address || address->subroutine->jsr->end == builder->flow->code.bytecode.length)
        return NULL;
    path.subroutine = address->subroutine->caller;
    return block_at(builder, path, address->subroutine->jsr->end);
}

/* In the outline, a jsr is a branch that may also fall through, and a ret goes nowhere. */
static bool connect(Builder *builder, Node *node) {
    const Flow *flow = builder->flow;
    FlowBlock *block = &node->block;
    const Decoded *last = block->last;
    Path path = node->entry;
    if (builder->leaf_of)
        block->cover = cover_at(builder, path, builder->leaf_of[block->first - flow->instructions]);
    for (const Decoded *decoded = block->first; builder->tracks_stack && decoded <= last; decoded++)
        step(builder, &path, decoded);
    size_t case_count = switch_case_count(last);
    FlowBlock **next = block->successors = ARENA_NEW(flow->arena, FlowBlock *, 2 + case_count);
    if (last->code == BC_JSR && !builder->is_outlining)
        *next++ = enter_subroutine(builder, path, last);
    else if (last->code == BC_RET && !builder->is_outlining)
        *next++ = leave_subroutine(builder, path, last);
    else if (bytecode_has_target(last->code))
        *next++ = block_at(builder, path, last->number);
    for (size_t i = 0; i < case_count; i++)
        *next++ = block_at(builder, path, switch_case(flow->code.bytecode, last, i).target);
    if ((bytecode_falls_through(last->code) || (last->code == BC_JSR && builder->is_outlining)) &&
        last->end < flow->code.bytecode.length)
        *next++ = block_at(builder, path, last->end);
    block->successor_count = next - block->successors;
    return (!block->successor_count || block->successors[0]) &&
           builder->copied_instructions <= MOST_COPIED_INSTRUCTIONS;
}

/* ---- Liveness ---- */

static void add_live_in(const Flow *flow, BitWord *live, const FlowBlock *block) {
    for (size_t i = 0; block && i < flow->words; i++)
        live[i] |= block->live_in[i];
}

/* Leaves in `live` what the block's own paths need on entry; `use` makes a local live. `live_after` is optional. */
static void walk_backwards(const Flow *flow, const FlowBlock *block, Bytecode use, BitWord *live, bool *live_after) {
    memset(live, 0, flow->words * sizeof *live);
    for (size_t i = 0; i < block->successor_count; i++)
        add_live_in(flow, live, block->successors[i]);
    for (size_t i = block->first ? block->last - block->first + 1 : 0; i--;) {
        const Decoded *decoded = &block->first[i];
        if (decoded->code != use && decoded->code != BC_ASTORE)
            continue;
        if (live_after)
            live_after[i] = bit_test(live, decoded->index);
        bit_assign(live, decoded->index, decoded->code == use);
    }
}

void flow_liveness_within(const Flow *flow, const FlowBlock *block, bool *live_after) {
    BitWord live[flow->words];
    walk_backwards(flow, block, BC_ALOAD, live, live_after);
}

static bool update_liveness(const Flow *flow, FlowBlock *block, Bytecode use) {
    BitWord live[flow->words];
    walk_backwards(flow, block, use, live, NULL);
    add_live_in(flow, live, block->cover);
    bool changed = memcmp(block->live_in, live, sizeof live) != 0;
    memcpy(block->live_in, live, sizeof live);
    return changed;
}

static void add_predecessor(Arena *arena, FlowBlock *block, Node *from) {
    Edge *edge = block ? ARENA_NEW(arena, Edge, 1) : NULL;
    if (!edge)
        return;
    *edge = (Edge){from, node_of(block)->predecessors};
    node_of(block)->predecessors = edge;
}

/* Adds the node to a queue that ends at `*end`. */
static void make_pending(Node *node, Node ***end) {
    if (node->is_pending)
        return;
    node->is_pending = true;
    node->next_pending = NULL;
    **end = node;
    *end = &node->next_pending;
}

static void compute_liveness(const Builder *builder) {
    const Flow *flow = builder->flow;
    Node *first = NULL, **end = &first;
    for (size_t n = builder->nodes.count; n--;) {
        Node *node = builder->nodes.items[n];
        for (size_t i = 0; i < node->block.successor_count; i++)
            add_predecessor(flow->arena, node->block.successors[i], node);
        add_predecessor(flow->arena, node->block.cover, node);
        make_pending(node, &end);
    }
    while (first) {
        Node *node = first;
        if (!(first = node->next_pending))
            end = &first;
        node->is_pending = false;
        if (update_liveness(flow, &node->block, builder->is_outlining ? BC_RET : BC_ALOAD))
            for (const Edge *edge = node->predecessors; edge; edge = edge->next)
                make_pending(edge->from, &end);
    }
}

/* ---- The whole graph ---- */

static bool build_graph(Builder *builder, bool is_outlining) {
    static const Subroutine body;
    const Flow *flow = builder->flow;
    builder->is_outlining = is_outlining;
    builder->tracks_stack = !is_outlining && (builder->has_subroutines || flow->code.max_stack > WORD_BITS);
    builder->outline = builder->copies;
    builder->copies = ARENA_NEW(flow->arena, Node *, flow->instruction_count);
    builder->nodes.count = 0;
    for (size_t i = 0; i < builder->segment_count; i++)
        builder->segments[i].copies = NULL;
    block_at(builder, (Path){.subroutine = &body}, 0);
    while (builder->unfinished.count)
        if (!connect(builder, builder->unfinished.items[--builder->unfinished.count]))
            return false;
    compute_liveness(builder);
    return true;
}

static int compare_blocks(const void *a, const void *b) {
    const Node *left = node_of(*(FlowBlock *const *)a), *right = node_of(*(FlowBlock *const *)b);
    int order = (int)left->entry.subroutine->first_serial - (int)right->entry.subroutine->first_serial;
    return order ? order : (int)(left->block.first - right->block.first);
}

static void list_blocks(const Builder *builder) {
    Flow *flow = builder->flow;
    for (size_t i = 0; i < flow->instruction_count; i++)
        for (Node *node = builder->copies[i]; node; node = node->earlier_copy)
            VECTOR_PUSH(&flow->blocks, &node->block);
    if (builder->has_subroutines)
        VECTOR_SORT(&flow->blocks, compare_blocks);
    for (size_t i = 0; i < builder->segment_count; i++)
        for (Node *node = builder->segments[i].copies; node; node = node->earlier_copy)
            VECTOR_PUSH(&flow->covers, &node->block);
}

bool flow_analyze(Flow *flow, const Method *method, Arena *arena) {
    *flow = (Flow){.arena = arena, .code = method_code(method)};
    Builder builder = {.flow = flow, .file = method->holder->file, .deepest = 1};
    if (!decode_all(&builder, method))
        return false;
    find_block_starts(&builder);
    if (flow->code.handlers.count)
        plant_segments(&builder);
    bool built = (!builder.has_subroutines || build_graph(&builder, true)) && build_graph(&builder, false);
    list_blocks(&builder);
    if (builder.tracks_stack)
        flow->code.max_stack = builder.deepest;
    VECTOR_FREE(&builder.nodes);
    VECTOR_FREE(&builder.unfinished);
    return built;
}

void flow_free(Flow *flow) {
    native_free(flow->instructions);
    VECTOR_FREE(&flow->blocks);
    VECTOR_FREE(&flow->covers);
}
