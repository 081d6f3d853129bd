/* machine.h: what an operation is written in.
 *
 * An operation is an inline function on the Machine, which the compiler keeps in registers. It either falls through,
 * by returning `next(m)`, or says which handler runs instead. It knows nothing of how handlers are dispatched, so one
 * definition yields the handler for each AccessMode and each superinstruction that starts or ends with it. */
#pragma once

#include "vm/interpreter/code.h"

typedef struct Machine {
    const Instruction *pc;
    Value *slots;
    Frame *frame;
    Thread *thread;
    Handler continuation; /* set by an operation that does not fall through */
} Machine;

#define OPERATION(name) ALWAYS_INLINE bool op_##name(Machine *m, AccessMode mode)

/* The registers that the instruction names. */
#define A (m->slots[m->pc->a])
#define B (m->slots[m->pc->b])
#define C (m->slots[m->pc->c])
#define D (m->slots[m->pc->d])

ALWAYS_INLINE Class *class_operand(const Machine *m) { return (Class *)(uintptr_t)m->pc->address; }
ALWAYS_INLINE Method *method_operand(const Machine *m) { return (Method *)(uintptr_t)m->pc->address; }

ALWAYS_INLINE Handler handler_at(const Instruction *pc) {
    return atomic_load_explicit(&pc->handler, memory_order_acquire);
}

ALWAYS_INLINE bool next(Machine *m) {
    m->pc++;
    return true;
}

ALWAYS_INLINE bool yield(Machine *m, Value result) {
    A = result;
    return next(m);
}

ALWAYS_INLINE bool go_to(Machine *m, const Instruction *pc) {
    m->pc = pc;
    m->continuation = handler_at(pc);
    return false;
}

/* Runs another operation on this same instruction. Rare paths do so, which keeps them out of every hot handler. */
ALWAYS_INLINE bool divert(Machine *m, Opcode opcode) {
    m->continuation = handler_at(&stubs[opcode]);
    return false;
}

ALWAYS_INLINE uintptr_t poll_word(const Machine *m) {
    return atomic_load_explicit(&m->thread->poll, memory_order_relaxed);
}

/* Must precede anything that may walk the stack: a safepoint, an exception, a call of Java code. */
ALWAYS_INLINE Thread *enter_runtime(Machine *m) {
    m->frame->pc = m->pc;
    m->thread->frame = m->frame;
    return m->thread;
}

/* After the runtime has pushed or popped frames. */
ALWAYS_INLINE bool resume_top_frame(Machine *m, const Instruction *pc) {
    m->frame = m->thread->frame;
    m->slots = m->frame->slots;
    return go_to(m, pc);
}

#define UNWIND_IF_THROWN(m)               \
    if (UNLIKELY((m)->thread->exception)) \
    return divert(m, OP_unwind)

#define REQUIRE_NOT_NULL(m, object) \
    if (UNLIKELY(!(object)))        \
    return divert(m, OP_null_pointer)
