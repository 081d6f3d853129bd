/* deoptimize.c: turns a compiled frame into the interpreted frames that it stands for. See transitions.h.
 * Its virtual objects are made first. From then on there is no safepoint until the frames have been built, so the
 * references that are being copied stay where they are. */
#include "vm/compiler/transitions.h"

#include "vm/compiler/outline.h"
#include "vm/compiler/policy.h"
#include "vm/compiler/virtual_objects.h"
#include "vm/interpreter/frames.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/runtime.h"
#include "vm/thread/monitor.h"

/* Pushes its callers' frames, from `slots` up, and then its own. A register that is not listed may be in a map. */
static void rebuild(Thread *thread, const MachineFrame *frame, const Scope *scope, Handle objects, Value *slots) {
    if (scope->caller) {
        rebuild(thread, frame, scope->caller, objects, slots);
        slots = &thread->frame->slots[thread->frame->pc->b];
    }
    Frame *record = --thread->frame;
    *record = (Frame){&scope->method->code->instructions[scope->instruction], slots, scope->method};
    memset(slots, 0, (frame_slots_end(record) - slots) * sizeof *slots);
    for (size_t i = 0; i < scope->register_count; i++)
        slots[scope->registers[i].reg] = virtual_objects_value(frame, objects, scope->registers[i].location);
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

/* Returns NULL, with OutOfMemoryError in place of any other exception, if the heap has no room. */
static Handle make_virtual_objects(Thread *thread, const MachineFrame *frame, Value *result) {
    const Scope *scope = frame->site->scope;
    bool has_reference = frame->site->sequel == SEQUEL_NEXT_WITH_RESULT && !thread->exception &&
                         instruction_result_type(scope->method, scope->instruction) == TYPE_REFERENCE;
    Handle returned = handle_new(thread, has_reference ? result->object : NULL);
    Handle thrown = handle_new(thread, thread_take_exception(thread));
    Handle objects = virtual_objects_make(thread, frame);
    if (!objects)
        return NULL;
    virtual_objects_lock(thread, frame, objects);
    thread->exception = *thrown;
    *result = has_reference ? object_value(*returned) : *result;
    return objects;
}

/* The scopes that are inside `staying` cannot run their handlers, so their locks are let go of for them. */
static void abandon_scopes(Thread *thread, const MachineFrame *frame, const Scope *staying) {
    JavaFrame java = frame_innermost(thread);
    for (const Scope *scope = frame->site->scope; scope != staying; scope = scope->caller, frame_to_caller(&java))
        for (size_t i = thread->locks.count; i; i = size_min(i - 1, thread->locks.count))
            if (thread->locks.items[i - 1].object && frame_took_lock(&java, &thread->locks.items[i - 1]))
                monitor_exit(thread, thread->locks.items[i - 1].object);
}

/* False if every scope had to be abandoned. */
static bool replace_frame(Thread *thread, const MachineFrame *frame, Value result, bool ends_run) {
    HANDLE_SCOPE(thread);
    const Scope *innermost = frame->site->scope;
    Handle objects = frame->site->virtual_objects ? make_virtual_objects(thread, frame, &result) : NULL;
    if (frame->site->virtual_objects && !objects) {
        innermost = virtual_objects_spare_scope(thread, frame);
        abandon_scopes(thread, frame, innermost);
    }
    thread->compiled_top = machine_frame_caller_top(frame);
    if (!innermost)
        return false;
    rebuild(thread, frame, innermost, objects, ends_run ? thread->frame++->slots : interpreter_open(thread));
    hand_over_locks(thread, frame, innermost);
    if (!thread->exception)
        apply_sequel(thread->frame, frame->site->sequel, result);
    return true;
}

/* The outermost frame of a run takes the run's place, and the interpreter that began the run goes on with it. Any other
 * has compiled frames to return to, and so is interpreted from here. */
static Resumption deoptimize(Thread *thread, const MachineFrame *frame, Value result) {
    bool ends_run = machine_frame_is_outermost(frame);
    if (!replace_frame(thread, frame, result, ends_run))
        return unwind_compiled(thread);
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
