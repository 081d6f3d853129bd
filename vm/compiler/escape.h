/* escape.h: partial escape analysis with scalar replacement (Stadler, Würthinger and Mössenböck, 2014).
 *
 * A new object starts out *virtual*: it is not allocated, and its fields are values of the graph. Loads, stores, locks
 * and tests of it then need no code. Where any other node needs the object, it is *materialised*, on that path alone.
 *
 * The pass goes through the blocks in order, and guesses that what is virtual on the way into a merge can stay so. When
 * a guess turns out wrong it notes a Demand, and the round is made again. Demands only grow, so the rounds end. */
#pragma once

#include "vm/compiler/compilation.h"

/* Stands for a virtual object's locks among its fields. Its value is as virtual_locks_push makes it. */
#define LOCK_FIELD 0

typedef struct VirtualField {
    uint16_t offset;
    Type type;
} VirtualField;

/* An allocation that may be removed. */
typedef struct Candidate {
    VirtualObject description; /* without fields */
    const Node *allocation;
    Node *name; /* the VIRTUAL that replaces the allocation */
    VECTOR(VirtualField) fields;
    float materialising_frequency; /* in this round */
    bool is_given_up;              /* so it is allocated where the bytecode says */
} Candidate;

/* What has become of a candidate at some point. It is virtual if it has neither of the first two. Never changed. */
typedef struct Status {
    Node *real;
    const Block *conflict; /* a merge whose paths disagree about it, which is harmless if it is not used again */
    Node *fields[];
} Status;

/* By candidate's number; NULL for one that has not been allocated. Never changed. */
typedef const Status *const *Statuses;

typedef struct Point {
    Statuses statuses; /* NULL before any candidate */
    /* The last CHECKPOINT's state, unless an effect has followed it. The interpreter can start again from there. */
    FrameState *restart;
    Statuses at_restart;
} Point;

/* On the ways into a block, the candidate must be real; or one of its fields must be a phi. */
typedef struct Demand {
    Candidate *candidate;
    size_t field;
} Demand;
#define WHOLE_OBJECT SIZE_MAX

typedef struct AnalysedBlock {
    NodeList phis, nodes; /* as they were built */
    VECTOR(Demand) demands;
    Statuses at_entry;
    Point at_exit;
} AnalysedBlock;

typedef struct Analysis {
    Graph *g;
    VECTOR(Candidate *) candidates;
    AnalysedBlock *blocks; /* by position */
    Point now;
    bool must_repeat;
} Analysis;

static inline bool status_is_virtual(const Status *status) { return status && !status->real && !status->conflict; }

/* NULL unless the value, which has been resolved, is one's name. */
static inline Candidate *candidate_named(const Analysis *a, const Node *value) {
    return value->operation == NODE_VIRTUAL ? a->candidates.items[value->number] : NULL;
}
static inline const Status *status_among(Statuses statuses, const Candidate *candidate) {
    return statuses ? statuses[candidate->description.number] : NULL;
}

/* ---- escape_objects.c ---- */

/* NULL if the node is no allocation, or of an object that cannot be virtual. */
Candidate *candidate_new(Graph *g, const Node *allocation, size_t number);
void candidate_give_up(Analysis *a, Candidate *candidate);
void demand(Analysis *a, const Block *block, Demand demand);

/* With the fields of `like`, or all zero if that is NULL. */
Status *status_new_virtual(Analysis *a, const Candidate *candidate, const Status *like);
void status_set(Analysis *a, const Candidate *candidate, const Status *status);

/* The value as a node that has code can use it. This materialises what it must, at the end of the current block. */
Node *real_value(Analysis *a, Node *value);
/* The state, with real objects in place of their names, and after the contents of the virtual ones that it reaches. */
FrameState *state_with_objects(Analysis *a, FrameState *state, Statuses statuses);

/* ---- escape_merges.c. Both add to the end of predecessors, whose jumps have yet to be placed. ---- */

/* Sets `now` for the start of the block, from its predecessors but for back edges. */
void merge_paths(Analysis *a, Block *block);
/* The current block goes back to the header. */
void close_back_edge(Analysis *a, const Block *header);
