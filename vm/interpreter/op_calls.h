/* op_calls.h: calls and returns. A call's arguments start at `b`, and its result goes to `a`. None recurses in C. */
#pragma once

#include "vm/interpreter/builtins.h"
#include "vm/interpreter/natives.h"
#include "vm/interpreter/op_control.h"
#include "vm/interpreter/op_objects.h"
#include "vm/loader/dispatch.h"
#include "vm/loader/dynamic.h"

/* One comparison covers both the room for the frame and the poll. */
#define REQUIRE_ROOM(m, method, slots)                                                           \
    do {                                                                                         \
        uintptr_t poll = poll_word(m);                                                           \
        if (UNLIKELY((uintptr_t)(slots) + (method)->frame_bytes + poll > (uintptr_t)(m)->frame)) \
            return divert(m, poll ? OP_poll_and_retry : OP_stack_overflow);                      \
    } while (0)

OPERATION(poll_and_retry) {
    thread_stop_at_poll(enter_runtime(m));
    return thread_deliver_stop(m->thread) ? divert(m, OP_unwind) : go_to(m, m->pc);
}

ALWAYS_INLINE const Instruction *entry_of(const Method *method) {
    return atomic_load_explicit(&method->entry, memory_order_acquire);
}

ALWAYS_INLINE bool call(Machine *m, Method *method) {
    Value *slots = &B;
    REQUIRE_ROOM(m, method, slots);
    m->frame->pc = m->pc;
    m->frame--;
    m->frame->slots = m->slots = slots;
    m->frame->method = method;
    return go_to(m, entry_of(method));
}

/* Leaves the machine at the caller's call instruction. */
ALWAYS_INLINE void pop_frame(Machine *m) {
    m->frame++;
    m->pc = m->frame->pc;
    m->slots = m->frame->slots;
}

ALWAYS_INLINE bool return_with(Machine *m, Value result) {
    pop_frame(m);
    A = result;
    return go_to(m, m->pc + 1);
}

OPERATION(return ) { return return_with(m, B); }
OPERATION(return_boolean) { return return_with(m, int_value(B.i & 1)); }
OPERATION(return_void) {
    pop_frame(m);
    return go_to(m, m->pc + 1);
}

/* ---- Ordinary calls ---- */

OPERATION(call_static) { return call(m, method_operand(m)); }

OPERATION(call_direct) {
    REQUIRE_NOT_NULL(m, B.object);
    return call(m, method_operand(m));
}

/* `address` is the vtable index. */
OPERATION(call_virtual) {
    REQUIRE_NOT_NULL(m, B.object);
    return call(m, class_of(B.object)->vtable[m->pc->address]);
}

/* NULL if the method has not been selected yet, or the receiver is of the wrong type. */
ALWAYS_INLINE Method *selected_for_interface(const Class *receiver, const Method *resolved) {
    Implementation *implementation = class_implementation(receiver, resolved->holder);
    return implementation
               ? atomic_load_explicit(&implementation->methods[resolved->dispatch_index], memory_order_acquire)
               : NULL;
}

OPERATION(call_interface) {
    REQUIRE_NOT_NULL(m, B.object);
    Method *method = selected_for_interface(class_of(B.object), method_operand(m));
    return LIKELY(method) ? call(m, method) : divert(m, OP_select_and_call);
}

OPERATION(select_and_call) {
    Method *method = select_method(enter_runtime(m), class_of(B.object), method_operand(m));
    return method ? call(m, method) : divert(m, OP_unwind);
}

/* select_method, with its common case inline. */
ALWAYS_INLINE Method *selected_for(Machine *m, Class *receiver, Method *resolved) {
    bool is_interface_method = resolved->dispatch_index != NOT_DISPATCHED && class_is_interface(resolved->holder);
    Method *selected = is_interface_method ? selected_for_interface(receiver, resolved) : NULL;
    return selected ? selected : select_method(enter_runtime(m), receiver, resolved);
}

/* The verifier lets any object pass for an interface, and selection notices only if the method is that interface's own.
 * For other calls, `c` is the ordinal of the interface that the receiver must implement and `d` is the method's. */
ALWAYS_INLINE bool call_checked(Machine *m, bool selects) {
    REQUIRE_NOT_NULL(m, B.object);
    Class *receiver = class_of(B.object);
    _Atomic Resolution *resolved = m->frame->method->holder->resolved;
    if (UNLIKELY(!class_implementation(receiver, (Class *)resolved[m->pc->c])))
        return divert(m, OP_run_slowly);
    Method *method = (Method *)resolved[m->pc->d];
    if (selects)
        method = selected_for(m, receiver, method);
    return method ? call(m, method) : divert(m, OP_unwind);
}

OPERATION(call_checked) { return call_checked(m, true); }
OPERATION(call_checked_special) { return call_checked(m, false); }

/* A virtual call of a getter reads the field, unless the receiver's class overrides it. */
ALWAYS_INLINE bool call_getter(Machine *m, AccessMode mode, Type type) {
    Object *receiver = B.object;
    REQUIRE_NOT_NULL(m, receiver);
    Method *getter = method_operand(m), *selected = class_of(receiver)->vtable[getter->dispatch_index];
    return LIKELY(selected == getter) ? yield(m, read_value(mode, receiver, getter->getter_offset, type))
                                      : call(m, selected);
}

OPERATION(call_byte_getter) { return call_getter(m, mode, TYPE_BYTE); }
OPERATION(call_int_getter) { return call_getter(m, mode, TYPE_INT); }
OPERATION(call_reference_getter) { return call_getter(m, mode, TYPE_REFERENCE); }

/* ---- Methods with no Code: these are their entries ---- */

OPERATION(first_call) {
    const Instruction *entry = method_prepare(enter_runtime(m), m->frame->method);
    return entry ? go_to(m, entry) : divert(m, OP_unwind);
}

OPERATION(run_shortcut) {
    const Method *method = m->frame->method;
    Answer answer = method->builtin->shortcut(m->slots);
    return LIKELY(answer.is_given) ? return_with(m, answer.value) : divert(m, OP_run_body);
}

OPERATION(run_compiled) { return resume_top_frame(m, upcalls.run_compiled(enter_runtime(m))); }

OPERATION(run_body) {
    const Instruction *body = method_body(enter_runtime(m), m->frame->method);
    return body ? go_to(m, body) : divert(m, OP_unwind);
}

OPERATION(call_shortcut) {
    Method *method = method_operand(m);
    if (!method_is_static(method))
        REQUIRE_NOT_NULL(m, B.object);
    Answer answer = method->builtin->shortcut(&B);
    return LIKELY(answer.is_given) ? yield(m, answer.value) : divert(m, OP_call_static);
}

OPERATION(run_native) {
    Value result = native_call(enter_runtime(m), m->frame->method, m->slots);
    UNWIND_IF_THROWN(m);
    return return_with(m, result);
}

OPERATION(run_builtin) {
    Value result = m->frame->method->builtin->run(enter_runtime(m), m->slots);
    UNWIND_IF_THROWN(m);
    return return_with(m, result);
}

/* A call and its run_builtin in one. The frame is there for stack traces, and as the arguments' roots. */
OPERATION(call_builtin) {
    Method *method = method_operand(m);
    Value *slots = &B;
    if (!method_is_static(method))
        REQUIRE_NOT_NULL(m, slots->object);
    REQUIRE_ROOM(m, method, slots);
    m->frame->pc = m->pc;
    m->thread->frame = m->frame - 1;
    m->frame[-1] = (Frame){&stubs[OP_run_builtin], slots, method};
    Value result = method->builtin->run(m->thread, slots);
    UNWIND_IF_THROWN(m);
    return yield(m, result);
}

/* ---- Method handles ---- */

/* invokedynamic, MethodHandle.invoke and their like. `number` is the site's first constant. */
OPERATION(call_site) {
    const Class *holder = m->frame->method->holder;
    Method *adapter = member_name_method(class_constant_in(mode, holder, m->pc->number + CALL_SITE_ADAPTER));
    Object *appendix = class_constant_in(mode, holder, m->pc->number + CALL_SITE_APPENDIX);
    if (appendix)
        (&B)[adapter->argument_slots - 1] = object_value(appendix);
    return call(m, adapter);
}

/* The frame of invokeBasic or of a linkTo method becomes that of its target. */
ALWAYS_INLINE bool become(Machine *m, Method *target) {
    REQUIRE_ROOM(m, target, m->slots);
    m->frame->method = target;
    return go_to(m, entry_of(target));
}

OPERATION(invoke_basic) {
    Object *form = access_load(mode, m->slots[0].object, OFFSET(MethodHandle, form));
    return become(m, member_name_method(access_load(mode, form, OFFSET(LambdaForm, vmentry))));
}

ALWAYS_INLINE Method *trailing_member(const Machine *m) {
    return member_name_method(m->slots[m->frame->method->argument_slots - 1].object);
}

OPERATION(link_to_static) { return become(m, trailing_member(m)); }

OPERATION(link_to_special) {
    REQUIRE_NOT_NULL(m, m->slots[0].object);
    return become(m, trailing_member(m));
}

OPERATION(link_to_virtual) {
    REQUIRE_NOT_NULL(m, m->slots[0].object);
    Method *target = selected_for(m, class_of(m->slots[0].object), trailing_member(m));
    return target ? become(m, target) : divert(m, OP_unwind);
}
