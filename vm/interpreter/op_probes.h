/* op_probes.h: the operations that only probes run. See probes.h. */
#pragma once

#include "vm/interpreter/machine.h"
#include "vm/interpreter/probes.h"

/* Racing threads may lose a count. */
OPERATION(count_down) { return UNLIKELY(--((Instruction *)m->pc)->number < 0) ? divert(m, OP_note_hot) : next(m); }
OPERATION(note_hot) { return resume_top_frame(m, upcalls.note_hot(enter_runtime(m))); }

OPERATION(tick) { return turn_is_over_after(m->pc->number) ? divert(m, OP_end_turn) : next(m); }

/* The thread is only descheduled, as a system might do anywhere. It has not reached a safepoint. */
OPERATION(end_turn) {
    enter_runtime(m);
    schedule_end_turn();
    return next(m);
}

OPERATION(count) {
    Tallies *tallies = &m->thread->account.tallies;
    tallies->counts[TALLY_BYTECODES] += m->pc->address;
    tallies->counts[TALLY_LOADS] += m->pc->a;
    return next(m);
}

OPERATION(observe) { return divert(m, observe_instruction(enter_runtime(m))); }
