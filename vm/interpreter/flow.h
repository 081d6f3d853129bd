/* flow.h: a method's basic blocks, and which locals hold live references in them.
 *
 * Verified code loads a local with `aload` only if it holds a reference on every path there. So "some path reaches an
 * aload before a store" is by itself an exact map, and no types are inferred for locals. That argument fails for a
 * subroutine that is shared between callers, so each `jsr` gets its own copy of the subroutine's blocks. */
#pragma once

#include "vm/classfile/bytecode.h"
#include "vm/interpreter/code.h"

static inline bool bit_test(const BitWord *bits, size_t index) {
    return bits[index / WORD_BITS] >> index % WORD_BITS & 1;
}
static inline void bit_assign(BitWord *bits, size_t index, bool value) {
    bits[index / WORD_BITS] = (bits[index / WORD_BITS] & ~((BitWord)1 << index % WORD_BITS)) | (BitWord)value
                                                                                                   << index % WORD_BITS;
}
static inline size_t words_for(size_t bits) { return bits / WORD_BITS + 1; }

typedef struct Block Block;

typedef struct BlockCatch {
    Block *target;
    ConstantIndex type;
} BlockCatch;

/* The same exception handlers cover all of a block. */
struct Block {
    const Decoded *first, *last;
    struct Subroutine *subroutine;
    Block **successors; /* a branch's target or a switch's default, then the cases or the block fallen into */
    BlockCatch *catches;
    uint32_t successor_count, catch_count;
    BitWord *live_in;
    BitWord *live_in_handlers;

    /* The translator's. */
    BitWord *stack_references; /* on entry; NULL until some path has reached the block */
    uint32_t stack_depth;
    bool is_queued;
    uint32_t emitted_start, emitted_end; /* its latest translation */
    uint32_t position;                   /* in the finished code */
};

typedef struct Flow {
    Arena *arena;
    CodeAttribute code;
    Decoded *instructions; /* each local's `index` is replaced by its register */
    uint32_t instruction_count;
    uint32_t local_count;   /* registers: the arguments keep their places, and unused locals take none */
    size_t words;           /* of a set of locals */
    VECTOR(Block *) blocks; /* the reachable ones, in the order of the bytecode */
} Flow;

/* False if copying subroutines would make the method unreasonably large. */
bool flow_analyze(Flow *flow, const Method *method, Arena *arena);
void flow_free(Flow *flow);

bool blocks_have_same_catches(const Block *a, const Block *b);

/* For each instruction of the block that loads or stores a reference: is its local live after it? */
void flow_liveness_within(const Flow *flow, const Block *block, bool *live_after);
