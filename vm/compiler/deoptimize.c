/* deoptimize.c: turns a compiled frame into the interpreted frames that it stands for. See transitions.h.
 * There is no safepoint until they have been built, so the references that are being copied stay where they are. */
#include "vm/compiler/transitions.h"

#include "vm/compiler/policy.h"
#include "vm/interpreter/frames.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/runtime.h"

/* Pushes its callers' frames, from `slots` up, and then its own. A register that is not listed may be in a map. */
static void rebuild(Thread *thread, const MachineFrame *frame, const Scope *scope, Value *slots) {
    if (scope->caller) {
        rebuild(thread, frame, scope->caller, slots);
        slots = &thread->frame->slots[thread->frame->pc->b];
    }
    Frame *record = --thread->frame;
    *record = (Frame){&scope->method->code->instructions[scope->instruction], slots, scope->method};
    memset(slots, 0, (frame_slots_end(record) - slots) * sizeof *slots);
    for (size_t i = 0; i < scope->register_count; i++)
        slots[scope->registers[i].reg] = machine_frame_value(frame, scope->registers[i].location);
}

/* The frame's locks are the latest, but for any that JNI has taken. */
static void hand_over_locks(Thread *thread, const MachineFrame *frame, const Scope *innermost) {
    for (size_t i = thread->locks.count; i--;) {
        HeldLock *lock = &thread->locks.items[i];
        size_t levels_out = scope_lock_key(frame, innermost) - lock->frame;
        if (levels_out <= innermost->depth)
            lock->frame = (uintptr_t)(thread->frame + levels_out);
        else if (lock->frame && lock->object)
            return;
    }
}

static void apply_sequel(Frame *record, Sequel sequel, Value result) {
    if (sequel == SEQUEL_NEXT_WITH_RESULT)
        record->slots[record->pc->a] = result;
    record->pc += sequel != SEQUEL_REPEAT;
}

/* The outermost frame of a run takes the run's place, and the interpreter that began the run goes on with it. Any other
 * has compiled frames to return to, and so is interpreted from here. */
static Resumption deoptimize(Thread *thread, const MachineFrame *frame, Value result) {
    const Scope *innermost = frame->site->scope;
    bool ends_run = machine_frame_is_outermost(frame);
    rebuild(thread, frame, innermost, ends_run ? thread->frame++->slots : interpreter_open(thread));
    hand_over_locks(thread, frame, innermost);
    if (!thread->exception)
        apply_sequel(thread->frame, frame->site->sequel, result);
    thread->compiled_top = machine_frame_caller_top(frame);
    if (ends_run)
        return (Resumption){thread->compiled_top, NO_VALUE};
    if (thread->exception) {
        const Instruction *handler = unwind(thread);
        thread->frame->pc = handler;
    }
    return return_to_compiled(thread, interpreter_run(thread));
}

Resumption exit_compiled(Thread *thread) {
    MachineFrame frame = innermost_machine_frame(thread);
    policy_note_exit(frame.code, frame.site->scope, frame.site->trap);
    return deoptimize(thread, &frame, NO_VALUE);
}

Resumption return_to_invalid_code(Thread *thread, Value result) {
    MachineFrame frame = innermost_machine_frame(thread);
    return deoptimize(thread, &frame, result);
}
