/* allocator.h: gives each value a register or a word of the frame, in one scan of the blocks in their order.
 *
 * A value moves between the two as it needs to (second-chance binpacking: Traub, Holloway and Smith, 1998). It is
 * stored only when its register is wanted, so a call in cold code costs the hot code nothing. Where paths meet, the
 * hottest one says where values are, and the others are made to agree. Invariant: a live value that is in no register
 * is in its word. */
#pragma once

#include "vm/compiler/compilation.h"
#include "vm/compiler/liveness.h"
#include "vm/compiler/x86_64/target.h"

/* What the registers hold at one point. */
typedef struct Holdings {
    Node *values[MACHINE_REGISTER_COUNT];
    RegisterSet occupied, stored; /* the second's values are in their words too */
} Holdings;

typedef struct Allocator {
    Compilation *c;
    Graph *g;
    ValueLiveness liveness;
    RegisterSet usable[REGISTER_CLASS_COUNT];
    Holdings now, *at_entry, *at_exit; /* the last two by block */
    BitWord *live;
    VECTOR(uint32_t) word_ends; /* the last position at which each word of the frame is in use */
    Block *block;
    uint32_t position;
    NodeList output; /* the block's nodes so far, with the moves between them */
} Allocator;

#define FOR_EACH_MEMBER(reg, set)                                                                    \
    for (RegisterSet reg##_rest = (set), reg; reg##_rest && (reg = __builtin_ctz(reg##_rest), true); \
         reg##_rest &= reg##_rest - 1)

static inline Life *life_of(const Allocator *a, const Node *value) { return &a->liveness.lives[value->id]; }
static inline Location in_register(unsigned reg) { return (Location){IN_REGISTER, reg}; }

/* allocate.c. The first gives it a word, if it has none. The second is where it is best read from now. */
Location word_of(Allocator *a, const Node *value);
Location location_of(Allocator *a, const Node *value);

/* moves.c */
typedef struct Move {
    Location to, from;
    Node *constant; /* instead of `from` */
} Move;
typedef VECTOR(Move) Moves;

void add_move(Allocator *a, Move move);
/* Orders them so that each reads its source before another overwrites that. */
void add_parallel_moves(Allocator *a, Moves *moves);
/* Once both have been allocated: puts moves before the jump from the one to the other. */
void resolve_edge(Allocator *a, Block *from, const Block *to);

/* sites.c: says where the node's state and all live references are now. */
CodeSite *describe_site(Allocator *a, const Node *node);
