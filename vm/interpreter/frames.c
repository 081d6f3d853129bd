/* frames.c: see frames.h. */
#include "vm/interpreter/frames.h"

const Instruction in_compiled_code;

/* ---- Frames as they lie on the stacks: `method` is not yet that of the innermost scope ---- */

static bool is_compiled(const JavaFrame *frame) { return frame->record->pc == &in_compiled_code; }

/* Stays at this place if a frame is there, and otherwise goes outwards to the next. */
static void settle(JavaFrame *frame) {
    for (; frame->record && frame->record < frames_end(frame->thread); frame->record++) {
        frame->method = frame->record->method;
        frame->machine.site = NULL;
        if (frame->method && (!is_compiled(frame) || machine_frame_find(&frame->machine)))
            return;
        if (frame->method) {
            frame->machine.top = frame->run->outer_top;
            frame->run = frame->run->outer;
        }
    }
    frame->method = NULL;
}

static JavaFrame first_on_stack(const Thread *thread) {
    JavaFrame frame = {
        .record = thread->frame, .machine.top = thread->compiled_top, .run = thread->compiled_run, .thread = thread};
    settle(&frame);
    return frame;
}

static void next_on_stack(JavaFrame *frame) {
    if (is_compiled(frame))
        frame->machine.top = machine_frame_caller_top(&frame->machine);
    else
        frame->record++;
    settle(frame);
}

#define FOR_EACH_ON_STACK(frame, thread) \
    for (JavaFrame frame = first_on_stack(thread); frame.method; next_on_stack(&frame))

/* ---- Java's view ---- */

/* The code that stands in for a native method has no scope, and does not show. */
static void enter_innermost_scope(JavaFrame *frame) {
    while (frame->machine.site && !frame->machine.site->scope)
        next_on_stack(frame);
    frame->scope = frame->machine.site ? frame->machine.site->scope : NULL;
    if (frame->scope)
        frame->method = frame->scope->method;
}

JavaFrame frame_innermost(const Thread *thread) {
    JavaFrame frame = first_on_stack(thread);
    enter_innermost_scope(&frame);
    return frame;
}

void frame_to_caller(JavaFrame *frame) {
    if (frame->scope && frame->scope->caller) {
        frame->scope = frame->scope->caller;
        frame->method = frame->scope->method;
        return;
    }
    next_on_stack(frame);
    enter_innermost_scope(frame);
}

Value frame_register(const JavaFrame *frame, Register reg) {
    return frame->scope ? scope_register(&frame->machine, frame->scope, reg) : frame->record->slots[reg];
}

/* A frame that entered compiled code in the middle of a loop has locks of both kinds. */
bool frame_took_lock(const JavaFrame *frame, const HeldLock *lock) {
    if (frame->scope && lock->frame == scope_lock_key(&frame->machine, frame->scope))
        return true;
    bool has_record = !frame->scope || (!frame->scope->caller && machine_frame_is_outermost(&frame->machine));
    return has_record && lock->frame == (uintptr_t)frame->record;
}

bool method_is_transparent(const Method *method) {
    return method->is_lambda_form || EXTENDS(method->holder, MethodAccessorImpl) ||
           (method->holder == KNOWN(Method) && method->name == SYMBOL("invoke"));
}

/* ---- Roots ---- */

static void visit_arguments(const Frame *frame, RootBatch *batch) {
    Value *slot = frame->slots;
    if (!method_is_static(frame->method))
        root_batch_add(batch, &slot++->object);
    FOR_EACH_PARAMETER(parameter, frame->method->descriptor->text) {
        Type type = descriptor_type(parameter);
        if (type == TYPE_REFERENCE)
            root_batch_add(batch, &slot->object);
        slot += type_slots(type);
    }
}

/* A call's map has its arguments, but once the callee has a frame they are the callee's. */
static void visit_mapped(const Frame *frame, const Value *callee_slots, RootBatch *batch) {
    const Code *code = frame->method->code;
    const BitWord *map = &code->maps[frame_site(frame)->map];
    for (size_t word = 0; word < code->map_words; word++) {
        for (BitWord bits = map[word]; bits; bits &= bits - 1) {
            Value *slot = &frame->slots[word * WORD_BITS + __builtin_ctzll(bits)];
            if (slot >= callee_slots)
                return;
            root_batch_add(batch, &slot->object);
        }
    }
}

void frames_visit_roots(Thread *thread, RootBatch *batch) {
    FOR_EACH_ON_STACK(frame, thread) {
        const Frame *record = frame.record;
        if (is_compiled(&frame))
            machine_frame_visit_roots(&frame.machine, batch);
        else if (is_stub(record->pc))
            visit_arguments(record, batch);
        else
            visit_mapped(record, record == thread->frame ? (const Value *)record : record[-1].slots, batch);
    }
}

void frames_visit_compiled(Thread *thread, void (*visit)(const MachineFrame *frame)) {
    FOR_EACH_ON_STACK(frame, thread)
        if (is_compiled(&frame))
            visit(&frame.machine);
}

void frames_list_mortal_classes(Thread *thread, MirrorList *mirrors) {
    FOR_EACH_FRAME(frame, thread) {
        Object **anchor = frame->method->holder->shape.anchor;
        if (anchor && (!mirrors->count || mirrors->items[mirrors->count - 1] != *anchor))
            VECTOR_PUSH(mirrors, *anchor);
        if (frame->scope && !frame->scope->caller)
            machine_frame_list_mortals(&frame->machine, mirrors);
    }
}
