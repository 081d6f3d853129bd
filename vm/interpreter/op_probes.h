/* op_probes.h: the operations that only an instrument's probes run. See probes.h. */
#pragma once

#include "vm/interpreter/machine.h"
#include "vm/interpreter/probes.h"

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
