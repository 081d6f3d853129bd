/* probes.h: what is added to a method as it is translated, for the compiler or an instrument. With none, nothing is.
 *
 * `count_down`, first in each method and in each loop, finds what is hot. Its counter is its own `number`.
 * `tick`, at each entry and in each loop, is work for the schedule. `count`, at the start of each block, tallies all of
 * it in advance. An observed instruction keeps its place and operands, and `observe` runs before its handler does. */
#pragma once

#include "vm/interpreter/emitter.h"

typedef struct Probes {
    bool finds_hot_code;
    int32_t calls_until_hot, rounds_until_hot;
    unsigned speedup; /* of mutators' work, in a deterministic run; otherwise 0 */
    bool counts;
    bool keeps_calls; /* a getter, a setter or an empty method is called like any other */
    bool is_observed[OPCODE_COUNT];
} Probes;

extern INTERNAL Probes probes;

/* Each must precede the first translation. */
void probes_count_operations(void);
void probes_watch_accesses(void);
void probes_observe_allocations(void);

void probes_emit_for_entry(Emitter *emitter);
void probes_emit_for_block(Emitter *emitter, const FlowBlock *block);

/* An exception is leaving the frame's block: takes back what was counted and has not run. */
void probes_uncount(Thread *thread, const Frame *frame);

/* Returns the operation that is to run on the thread's instruction. */
Opcode observe_instruction(Thread *thread);
