/* op_control.h: branches, switches, linking and exceptions. */
#pragma once

#include "vm/interpreter/exhaustion.h"
#include "vm/interpreter/link.h"
#include "vm/interpreter/machine.h"
#include "vm/interpreter/runtime.h"
#include "vm/thread/safepoint.h"

ALWAYS_INLINE bool take_branch(Machine *m) {
    return go_to(m, (const Instruction *)((const char *)m->pc + m->pc->number));
}

/* Every taken branch tests the poll word, so that loops need no handlers of their own. */
OPERATION(jump) { return UNLIKELY(poll_word(m)) ? divert(m, OP_poll_and_jump) : take_branch(m); }

/* Thread.stop's exception comes from the branch's target, whose registers are the ones that the map has kept. */
OPERATION(poll_and_jump) {
    if (m->pc->number > 0)
        return take_branch(m);
    thread_stop_at_poll(enter_runtime(m));
    take_branch(m);
    return thread_deliver_stop(m->thread) && divert(m, OP_unwind);
}

#define BRANCH_IF(name, condition) \
    OPERATION(name) { return (condition) ? op_jump(m, mode) : next(m); }
#define INT_BRANCHES(name, compared)  \
    BRANCH_IF(name, A.i compared B.i) \
    BRANCH_IF(name##_const, A.i compared(int16_t) m->pc->b)

INT_BRANCHES(if_eq, ==)
INT_BRANCHES(if_ne, !=)
INT_BRANCHES(if_lt, <)
INT_BRANCHES(if_ge, >=)
INT_BRANCHES(if_gt, >)
INT_BRANCHES(if_le, <=)
BRANCH_IF(if_same, A.object == B.object)
BRANCH_IF(if_not_same, A.object != B.object)
BRANCH_IF(if_null, !A.object)
BRANCH_IF(if_not_null, A.object)

/* A switch is followed by a jump for its default, whose key is the count of cases, and then a jump for each case. */
OPERATION(table_switch) {
    uint32_t index = (uint32_t)A.i - (uint32_t)m->pc->number;
    m->pc += index < (uint32_t)m->pc[1].key ? 2 + (size_t)index : 1;
    return op_jump(m, mode);
}

OPERATION(lookup_switch) {
    int32_t key = A.i;
    const Instruction *otherwise = m->pc + 1, *found = otherwise;
    for (size_t count = otherwise->key + 1; count > 1; count -= count / 2)
        found += found[count / 2].key <= key ? count / 2 : 0;
    m->pc = found->key == key ? found : otherwise;
    return op_jump(m, mode);
}

OPERATION(link) { return divert(m, link_instruction(enter_runtime(m))); }

/* Does all of what this instruction's own operation does only in the common case. */
OPERATION(run_slowly) {
    run_slowly(enter_runtime(m));
    UNWIND_IF_THROWN(m);
    return next(m);
}

OPERATION(throw) {
    REQUIRE_NOT_NULL(m, B.object);
    m->thread->exception = B.object;
    return divert(m, OP_unwind);
}

OPERATION(null_pointer) {
    throw_null_pointer(enter_runtime(m));
    return divert(m, OP_unwind);
}

OPERATION(out_of_bounds) {
    throw_out_of_bounds(enter_runtime(m), C.i, array_length(B.object));
    return divert(m, OP_unwind);
}

OPERATION(divide_by_zero) {
    throw_divide_by_zero(enter_runtime(m));
    return divert(m, OP_unwind);
}

OPERATION(stack_overflow) {
    throw_stack_overflow(enter_runtime(m));
    return divert(m, OP_unwind);
}

OPERATION(unwind) { return resume_top_frame(m, unwind(enter_runtime(m))); }
