/* graph.h: the compiler's one representation: blocks of typed nodes, in static single assignment form.
 *
 * A pass adds nodes at the end of the graph's current block. Blocks are listed as they are begun, each after all of its
 * predecessors but for a loop's header. Only a jump leads to a block that has several, so no edge is critical.
 * A node is not removed from its uses: it gets a `replacement`, which graph_tidy puts in its place. */
#pragma once

#include "vm/code/compiled.h"
#include "vm/compiler/lists.h"

#include <stdio.h>

/* An int lies in a register with its upper half zero, so any of the integer kinds may be read as a 64-bit word. */
typedef enum __attribute__((packed)) Kind {
    KIND_VOID,
    KIND_INT,
    KIND_LONG,
    KIND_REFERENCE,
    KIND_FLOAT,
    KIND_DOUBLE
} Kind;

static inline bool kind_is_floating(Kind kind) { return kind >= KIND_FLOAT; }
Kind kind_of_type(Type type);

/* clang-format off */
#define NODE_OPERATIONS(X) \
    /* These lie in no block. `number` is a constant's bits, with an int's sign extended. Only a state can \
     * have a VIRTUAL, whose `number` is a VirtualObject's. */ \
    X(CONSTANT) X(OBJECT) X(VIRTUAL) X(THREAD) X(STACK_POINTER) \
    /* Pure: they compute from their inputs alone. CONVERT has Java's meaning, and BITS changes only the kind. */ \
    X(ADD) X(SUBTRACT) X(MULTIPLY) X(DIVIDE) X(REMAINDER) X(AND) X(OR) X(XOR) X(SHIFT_LEFT) X(SHIFT_RIGHT) \
    X(SHIFT_RIGHT_UNSIGNED) X(NEGATE) X(ABSOLUTE) X(SQUARE_ROOT) X(BIT_COUNT) X(LEADING_ZEROS) X(TRAILING_ZEROS) \
    X(SWAP_BYTES) X(CONVERT) X(NARROW) X(BITS) X(COMPARE) X(TEST) X(CHOOSE) X(CLASS_OF) X(MIRROR_OF) X(IS_INSTANCE) \
    /* These too may go if they are not used. */ \
    X(PARAMETER) X(PHI) X(LOAD) \
    /* Each is only a state from which the interpreter could take over, until escape.c or loops.c has run. */ \
    X(CHECKPOINT) X(LOOP_ENTRY) \
    /* Effects that lower.c expands. */ \
    X(NEW) X(NEW_ARRAY) X(LOCK) X(UNLOCK) X(SELECT_METHOD) X(POLL) X(ENTRY_POLL) X(COUNT) X(OBSERVE) X(TICK) \
    /* Effects that the processor has. `number` is the function that a call's name does not give. */ \
    X(STORE) X(EXCHANGE) X(FETCH_ADD) X(INCREMENT) X(FENCE) X(KEEP_ALIVE) X(GUARD) X(MOVE) \
    X(CALL) X(CALL_SHORTCUT) X(CALL_LEAF) X(CALL_RUNTIME) X(THROW) \
    /* Each block ends in one of these. CATCH follows a CALL or a THROW, and has no code. */ \
    X(JUMP) X(BRANCH) X(SWITCH) X(RETURN) X(DEOPTIMIZE) X(CATCH)
/* clang-format on */

typedef enum __attribute__((packed)) NodeOperation {
#define ENUMERATE(name) NODE_##name,
    NODE_OPERATIONS(ENUMERATE)
#undef ENUMERATE
} NodeOperation;

/* Each is next to its negation. The last four are without signs. */
typedef enum __attribute__((packed)) Comparison {
    IS_EQUAL,
    IS_UNEQUAL,
    IS_LESS,
    IS_AT_LEAST,
    IS_GREATER,
    IS_AT_MOST,
    IS_BELOW,
    IS_NOT_BELOW,
    IS_ABOVE,
    IS_NOT_ABOVE,
} Comparison;

typedef struct Node Node;
typedef struct Block Block;

/* What a TEST, CHOOSE, GUARD or BRANCH asks of its first two inputs. */
typedef struct Test {
    Comparison comparison;
    Node *left, *right;
    bool holds_for_nan;
} Test;

static inline Test test_negated(Test test) {
    return (Test){test.comparison ^ 1, test.left, test.right, !test.holds_for_nan};
}

static inline Test test_mirrored(Test test) {
    static const Comparison mirrors[] = {IS_EQUAL,    IS_UNEQUAL, IS_GREATER,   IS_AT_MOST, IS_LESS,
                                         IS_AT_LEAST, IS_ABOVE,   IS_NOT_ABOVE, IS_BELOW,   IS_NOT_BELOW};
    return (Test){mirrors[test.comparison], test.right, test.left, test.holds_for_nan};
}

/* The live registers of one Java frame, at one instruction. Before the innermost frame, a node's chain has a state for
 * each virtual object that the frames reach, whose `registers` are the offsets of its fields. */
typedef struct FrameState {
    struct FrameState *caller;
    Method *method;
    uint32_t instruction;
    uint16_t depth, count;
    Sequel sequel;
    uint16_t *registers;
    Node **values;
    const VirtualObject *object;  /* instead of a method */
    uint32_t mark;                /* for a pass that meets it many times */
    struct FrameState *rewritten; /* as escape analysis last needed it */
    const Scope *saved;           /* as the last site described it */
} FrameState;

static inline FrameState *state_innermost_frame(FrameState *state) {
    while (state->object)
        state = state->caller;
    return state;
}

/* An object that the code uses as a constant. */
typedef struct KnownObject {
    Object **handle; /* the compiling thread's */
    Class *cls;
    Class *mirrored;      /* if it is a class's mirror */
    bool is_immortal;     /* what leads to it can never be unloaded */
    uint8_t stable_depth; /* of an array: this many dimensions of it keep any element that is not zero */
    Root *root;           /* NULL until the code needs one */
    Node *node;
} KnownObject;

/* What is known of a reference's class, if it is not null. */
typedef struct KnownType {
    Class *cls; /* NULL if nothing is */
    bool is_exact;
} KnownType;

/* The inputs of a LOAD, STORE, EXCHANGE or FETCH_ADD. It is of a `type`, at base + (index << shift) + number. Once
 * instructions have been selected, a GUARD or a BRANCH may have the first three too, and compares memory with the
 * value. */
enum { ACCESS_BASE, ACCESS_INDEX, ACCESS_VALUE, ACCESS_EXPECTED };

#define MOST_REGISTER_INPUTS 4

/* A bit for each alias class: see Memory. */
typedef uint32_t AliasSet;

struct Node {
    NodeOperation operation;
    Kind kind;
    Comparison comparison;
    bool holds_for_nan;
    Type type;
    uint8_t shift;
    Trap trap;
    bool is_never_null, is_ordered; /* an ordered load is made even if its value is not used */
    bool is_fresh;                  /* a STORE's holder is; or an allocation's object must be, for such a store */
    bool tests_bits;                /* a GUARD or a BRANCH compares the AND of its operands with zero */
    bool is_repeatable;             /* a LOAD gives the same value until there is a store to its `aliases` */
    uint16_t input_count;
    AliasSet aliases; /* of a field or an element */
    uint32_t id;
    uint32_t epoch; /* a load's: see Memory */
    int64_t number;
    Node **inputs;
    FrameState *state; /* of a node at which the interpreter may take over, or the stack be walked */
    Block *block;
    Node *replacement;
    Node *next_in_chain; /* of the table of values */
    struct Fact *facts;

    /* The register allocator's. An input that the instruction has within it has no register. */
    bool is_used;
    int8_t result_register, input_registers[MOST_REGISTER_INPUTS];
    Location from, to; /* of a MOVE, which has an input only if it comes from a constant */
    uint32_t position;
    CodeSite *site;
};

#define NO_REGISTER (-1)

#define INPUTS(...) .inputs = (Node *[]){__VA_ARGS__}, .input_count = sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *)
#define FOR_EACH_INPUT(input, node) \
    for (Node **input = (node)->inputs; input != (node)->inputs + (node)->input_count; input++)

typedef VECTOR(Node *) NodeList;
typedef VECTOR(Block *) BlockList;

struct Block {
    NodeList phis, nodes;
    BlockList predecessors;
    BlockList successors; /* a BRANCH goes to the first if its test holds; a CATCH, if a CALL has returned */
    Block *dominator;
    uint32_t depth; /* in the tree of dominators */
    uint32_t position;
    float frequency; /* for each entry to the code */
    bool is_listed, is_cold;
    bool is_dead; /* nothing leads to it, and so what is added to it is lost */
    bool changes_all_memory;
    Landing landing; /* if a CATCH leads to it */
};

/* A load gives what an earlier one did if its alias class is still in the same epoch. A store starts a new one. */
#define ALIAS_CLASSES 32
typedef struct Memory {
    uint32_t epochs[ALIAS_CLASSES];
} Memory;

#define VALUE_CHAINS 1024

typedef struct Graph {
    Arena *arena;
    BlockList blocks;
    Block *current;
    Memory memory;
    uint32_t node_count, last_epoch, last_mark;
    bool reuses_values; /* not once there are addresses within objects, which a safepoint spoils */
    Node *nothing;      /* a constant that stands for an absent input */
    Node *thread, *stack_pointer;
    Node *chains[VALUE_CHAINS];
} Graph;

/* ---- graph.c: making blocks and nodes ---- */

void graph_start(Graph *g, Arena *arena);

/* A block that nothing leads to yet, and the same for the next successor of the block that has just ended. */
Block *graph_new_block(Graph *g);
Block *graph_add_successor(Graph *g, Block *ended, float probability);

/* Makes it current. A block that was begun and has not ended may be begun again. */
void graph_begin(Graph *g, Block *block);
static inline bool graph_is_reachable(const Graph *g) { return !g->current->is_dead; }

/* Each ends the current block and returns it. A dead one is then current. */
Block *graph_end(Graph *g, Node terminator);
Block *graph_branch(Graph *g, Test test, float probability);
void graph_jump(Graph *g, Block *target);

/* A copy of the pattern that lies in no block, and one at the end of the current block. */
Node *graph_node(Graph *g, const Node *pattern);
Node *graph_append(Graph *g, Node pattern);
void graph_place(Graph *g, Node *node);
/* Takes over `inputs`, which has one for each predecessor. */
Node *graph_phi(Graph *g, Block *block, Kind kind, Node **inputs, size_t count);

bool block_dominates(const Block *block, const Block *other);
static inline Node *block_terminator(const Block *block) { return block->nodes.items[block->nodes.count - 1]; }
static inline bool block_heads_loop(const Block *block) {
    return block->predecessors.count > 1 &&
           block->predecessors.items[block->predecessors.count - 1]->position >= block->position;
}
size_t block_predecessor_index(const Block *block, const Block *predecessor);

/* One that would be wrong to repeat. */
bool node_has_effect(const Node *node);
static inline bool node_is_constant(const Node *node) { return node->operation == NODE_CONSTANT; }
static inline bool node_is(const Node *node, int64_t bits) { return node_is_constant(node) && node->number == bits; }
static inline bool node_has_no_block(const Node *node) { return node->operation <= NODE_STACK_POINTER; }
static inline KnownObject *node_object(const Node *node) {
    return node->operation == NODE_OBJECT ? (KnownObject *)node->number : NULL;
}
static inline Test node_test(const Node *node) {
    return (Test){node->comparison, node->inputs[0], node->inputs[1], node->holds_for_nan};
}
#define TESTING(test) .comparison = (test).comparison, .holds_for_nan = (test).holds_for_nan

#define GUARD_OF(test) NODE_GUARD, TESTING(test), INPUTS((test).left, (test).right)

static inline Node *node_resolved(Node *node) {
    while (node->replacement)
        node = node->replacement;
    return node;
}

/* ---- values.c: pure nodes, which are simplified, and made only if there is no equal one ---- */

Node *graph_constant(Graph *g, Kind kind, int64_t bits);
static inline Node *graph_int(Graph *g, int64_t value) { return graph_constant(g, KIND_INT, (int32_t)value); }
static inline Node *graph_long(Graph *g, int64_t value) { return graph_constant(g, KIND_LONG, value); }
static inline Node *graph_null(Graph *g) { return graph_constant(g, KIND_REFERENCE, 0); }
/* The address of something in class space. */
static inline Node *graph_metadata(Graph *g, const void *address) { return graph_int(g, (intptr_t)address); }

Node *graph_value(Graph *g, Node pattern);
Node *graph_unary(Graph *g, NodeOperation operation, Kind kind, Node *input);
Node *graph_combine(Graph *g, NodeOperation operation, Kind kind, Node *left, Node *right);
/* The same, with the kind of `left`. */
Node *graph_binary(Graph *g, NodeOperation operation, Node *left, Node *right);

/* An int as it is once it has been through a field of that type. */
Node *graph_narrow(Graph *g, Type type, Node *value);
Node *graph_widen(Graph *g, Node *value);
Node *graph_low_bit(Graph *g, Node *value);

/* Empties the table but for constants, for a pass that reuses only its own values and tests. */
void graph_forget_values(Graph *g);

/* For the other files that add to the table. */
Node *graph_find_equal(const Graph *g, const Node *pattern);
void graph_remember(Graph *g, Node *node);

/* ---- memory.c ---- */

typedef struct Address {
    Node *base, *index; /* the index may be NULL */
    unsigned shift;
    int64_t offset;
} Address;

/* An access of the processor's, with as much of the address folded into it as can be. Its inputs last. */
Node graph_access(Graph *g, NodeOperation operation, Type type, Address address, Node *value, Node *expected);

/* Of a field, or of an element if there is an index. */
Node *graph_load(Graph *g, Type type, Address address);
void graph_store(Graph *g, Type type, Address address, Node *value);
/* Of what never changes, and of what may at any time. Both read a TYPE_REFERENCE through the collector's barriers. */
Node *graph_load_constant(Graph *g, Type type, Node *base, size_t offset);
Node *graph_load_anew(Graph *g, Type type, Node *base, size_t offset);
void graph_store_anew(Graph *g, Type type, Node *base, size_t offset, Node *value);

/* A root in the Thread, such as its pending exception; and one of the `arguments` there. */
Node *graph_load_thread_root(Graph *g, size_t offset);
void graph_pass_argument(Graph *g, size_t slot, Node *value);

/* After anything that may change any of the heap, or that orders accesses to it. */
void graph_forget_memory(Graph *g);
/* The same for what may not have happened yet, at a loop's header. */
void graph_doubt_memory(Graph *g);
/* Keeps only what another path's memory agrees with. */
void graph_merge_memory(Graph *g, const Memory *other);

/* ---- facts.c: what the tests on the way to the current block have shown ---- */

typedef enum Verdict { NEVER_HOLDS, ALWAYS_HOLDS, MAY_HOLD } Verdict;

/* Also puts the test in its simplest form. */
Verdict graph_decide(Graph *g, Test *test);
void graph_assume(Graph *g, Test test);
void graph_assume_type(Graph *g, Node *object, KnownType type);

KnownType graph_type_of(const Graph *g, const Node *object);
static inline Test test_is_not_null(Graph *g, Node *object) { return (Test){IS_UNEQUAL, object, graph_null(g)}; }
static inline Test test_is_true(Graph *g, Node *flag) {
    return (Test){IS_UNEQUAL, flag, graph_constant(g, flag->kind, 0)};
}
bool graph_is_not_null(Graph *g, Node *object);

/* 1 or 0. */
Node *graph_test_value(Graph *g, Test test);
/* One of two integers, without a branch. */
Node *graph_choose(Graph *g, Test test, Node *if_it_holds, Node *otherwise);

/* These two require an object that is not null. A Class is its address, as an int. */
Node *graph_class_of(Graph *g, Node *object);
Node *graph_length_of(Graph *g, Node *array);
/* The Class that a mirror stands for, if that is known without a load; otherwise NULL. */
Node *graph_mirrored_class(Graph *g, const Node *mirror);
Test graph_instance_test(Graph *g, Node *object, Node *cls, bool null_passes);

/* ---- The other passes over a whole graph ---- */

/* tidy.c: removes the phis that choose nothing and the nodes that nothing uses, and makes all replacements. */
void graph_tidy(Graph *g);
/* verify.c: it is fatal if an invariant is broken. `pass` is for the message. */
void graph_verify(const Graph *g, const char *pass);
void graph_print(const Graph *g, FILE *out);
