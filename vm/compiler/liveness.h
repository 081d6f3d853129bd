/* liveness.h: where each value of a lowered graph is needed. Positions number the nodes, block by block. */
#pragma once

#include "vm/compiler/graph.h"

/* As an instruction's operand, outside cold code. A state can find a value anywhere, and so is no such use. */
typedef struct Use {
    uint32_t position;
    const struct Use *next;
} Use;

typedef struct Life {
    Node *node;
    uint32_t start, end; /* it is live nowhere outside these */
    const Use *uses;
    Node *phi; /* one that it flows into, or NULL */

    /* The allocator's. */
    uint32_t last_use;
    uint16_t word; /* of the frame; 0 until it has one */
    int8_t reg, preferred_register;
} Life;

typedef enum RegisterClass { INTEGER_REGISTERS, FLOATING_REGISTERS, REGISTER_CLASS_COUNT } RegisterClass;
static inline RegisterClass register_class_of(const Node *node) { return (RegisterClass)kind_is_floating(node->kind); }

typedef struct BlockLife {
    BitWord *live_in; /* without its own phis */
    uint32_t start, end;
    uint32_t pressure[REGISTER_CLASS_COUNT]; /* the most values that are live at once */
    bool has_call;
    const Block *last_of_loop; /* if it is a loop's header */
    const Block *loop;         /* the header of the innermost loop whose positions it lies among, itself included */
} BlockLife;

typedef struct ValueLiveness {
    Life *lives; /* by each value's `id`, which is made dense */
    size_t value_count, words;
    BitWord *references, *floats;
    BlockLife *blocks;
    NodeList *deaths; /* by position: the values that are not live after that node */
} ValueLiveness;

static inline bool node_is_value(const Node *node) { return node->kind != KIND_VOID && !node_has_no_block(node); }

ValueLiveness liveness_of(Graph *g);
