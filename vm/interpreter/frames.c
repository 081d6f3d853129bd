/* frames.c: see frames.h. */
#include "vm/interpreter/frames.h"

bool method_is_transparent(const Method *method) {
    return method->is_lambda_form || EXTENDS(method->holder, MethodAccessorImpl) ||
           (method->holder == KNOWN(Method) && method->name == SYMBOL("invoke"));
}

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
    const Value *callee_slots = (const Value *)thread->frame;
    FOR_EACH_FRAME(frame, thread) {
        if (is_stub(frame->pc))
            visit_arguments(frame, batch);
        else
            visit_mapped(frame, callee_slots, batch);
        callee_slots = frame->slots;
    }
}

void frames_list_mortal_classes(Thread *thread, MirrorList *mirrors) {
    FOR_EACH_FRAME(frame, thread) {
        Object **anchor = frame->method->holder->shape.anchor;
        if (anchor && (!mirrors->count || mirrors->items[mirrors->count - 1] != *anchor))
            VECTOR_PUSH(mirrors, *anchor);
    }
}
