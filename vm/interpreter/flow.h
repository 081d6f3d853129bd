/* flow.h: a method's basic blocks, and which locals hold live references in them.
 *
 * Verified code loads a local with `aload` only if it holds a reference on every path there. So "some path reaches an
 * aload before a store" is by itself an exact map, and no types are inferred for locals. That argument fails for a
 * subroutine that is shared between callers, so each `jsr` gets its own copy of the subroutine's blocks.
 *
 * An edge from each block to each of its handlers could make billions. So blocks lead to handlers through covers, which
 * are blocks without instructions. They are the nodes of a segment tree over the code: a handler hangs from the few
 * whose ranges add up to its own, and a block's handlers are those of its cover, that one's cover, and so on. */
#pragma once

#include "vm/classfile/bytecode.h"
#include "vm/interpreter/code.h"

typedef struct FlowBlock FlowBlock;

/* The same exception handlers cover all of a block. */
struct FlowBlock {
    const Decoded *first, *last; /* NULL in a cover */
    FlowBlock **successors;      /* a branch's target or a switch's default, then the cases or the block fallen into */
    const uint16_t *rows;        /* a cover's: for each successor, its row of the exception table */
    uint32_t successor_count;
    FlowBlock *cover; /* NULL if there are no more handlers */
    BitWord *live_in;

    /* The translator's. */
    BitWord *stack_references; /* a map of the stack on entry; NULL until some path has reached the block */
    uint32_t stack_depth;
    bool is_queued;
    const Decoded *last_branch_here;
    uint32_t emitted_start, emitted_end; /* its latest translation */
    uint32_t position, end_position;     /* in the finished code; a cover's span all that it covers */
};

typedef struct Flow {
    Arena *arena;
    CodeAttribute code;    /* a large `max_stack` is cut down to what the code needs */
    Decoded *instructions; /* each local's `index` is replaced by its register */
    uint32_t instruction_count;
    uint32_t local_count;       /* registers: the arguments keep their places, and unused locals take none */
    Register *register_of;      /* 1 + the register of each local past the arguments; 0 if it is unused */
    size_t words;               /* of a set of locals */
    VECTOR(FlowBlock *) blocks; /* the reachable ones, copy by copy, in the order of the bytecode */
    VECTOR(FlowBlock *) covers;
} Flow;

/* False if copying subroutines would make the method unreasonably large, or if unverified code cannot be decoded. */
bool flow_analyze(Flow *flow, const Method *method, Arena *arena);
void flow_free(Flow *flow);

/* May also be false when they do. */
static inline bool blocks_have_same_catches(const FlowBlock *a, const FlowBlock *b) { return a->cover == b->cover; }

/* For each instruction of the block that loads or stores a reference: is its local live after it? */
void flow_liveness_within(const Flow *flow, const FlowBlock *block, bool *live_after);
