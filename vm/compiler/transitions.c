/* transitions.c: see transitions.h. */
#include "vm/compiler/transitions.h"

#include "vm/compiler/compilation.h"
#include "vm/compiler/policy.h"
#include "vm/compiler/x86_64/target.h"
#include "vm/interpreter/builtins.h"
#include "vm/interpreter/frames.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/runtime.h"
#include "vm/thread/monitor.h"

/* ---- Into compiled code ---- */

/* Compiled code never overflows a stack. Where it would, the interpreter goes on until the Java stack does. */
static bool has_room_for_run(const Thread *thread) {
    return (const char *)__builtin_frame_address(0) - 2 * MOST_REBUILT_BYTES > thread->compiled_stack_limit &&
           frames_room(thread) > MOST_REBUILT_BYTES + sizeof(Frame);
}

const Instruction *enter_compiled(Thread *thread, const uint8_t *entry, const Instruction *instead) {
    if (!has_room_for_run(thread))
        return instead;
    Frame *record = thread->frame;
    CompiledRun run = {thread->compiled_run, thread->compiled_top};
    for (size_t slot = 0; slot < record->method->argument_slots; slot++)
        thread->arguments[slot] = record->slots[slot];
    record->pc = &in_compiled_code;
    thread->compiled_run = &run;
    Value result = target_enter(thread, entry);
    thread->compiled_run = run.outer;
    thread->compiled_top = run.outer_top;
    if (record->pc != &in_compiled_code) /* it has been deoptimised */
        return thread->exception ? unwind(thread) : thread->frame->pc;
    Frame *caller = thread->frame = record + 1;
    if (thread->exception)
        return unwind(thread);
    if (record->method->result != TYPE_VOID)
        caller->slots[caller->pc->a] = result;
    return caller->pc + 1;
}

const Instruction *run_compiled(Thread *thread) {
    const Method *method = thread->frame->method;
    const uint8_t *entry = method->machine_entry;
    const Instruction *probe = method->code->instructions;
    return entry == stub_call_interpreter ? probe : enter_compiled(thread, entry, probe + 1);
}

/* ---- Out of it ---- */

/* Its bytecode must run for the compiler to learn of it, and its machine code tries the shortcut itself. */
static bool prefers_bytecode(const Method *method) {
    return method->builtin && method->builtin->shortcut && method->builtin->role <= SHORTCUT_SPARES_CALLS &&
           !(method->flags & ACC_NATIVE);
}

Resumption call_interpreter(Thread *thread, Method *method) {
    if (UNLIKELY(method->flags & ACC_NATIVE))
        policy_note_native_call(method);
    const Instruction *entry = prefers_bytecode(method) ? &stubs[OP_run_body] : method->entry;
    return return_to_compiled(thread, interpreter_call_at(thread, method, thread->arguments, entry));
}

Resumption return_to_compiled(Thread *thread, Value result) {
    return UNLIKELY(thread->exception) ? unwind_compiled(thread) : (Resumption){thread->compiled_top, result};
}

/* ---- Exceptions ---- */

typedef struct Catcher {
    const Scope *scope; /* NULL if no scope of the frame has a handler for the exception */
    const Catch *catch;
} Catcher;

static Catcher find_catcher(const MachineFrame *frame, const Object *exception) {
    for (const Scope *scope = frame->site->scope; scope; scope = scope->caller) {
        const Catch *catch = find_catch(scope->method, scope->instruction, class_of(exception));
        if (catch)
            return (Catcher){scope, catch};
    }
    return (Catcher){0};
}

static const Landing *find_landing(const MachineFrame *frame, Catcher catcher) {
    const CodeSite *site = frame->site;
    for (size_t i = 0; i < site->landing_count && *frame->top != redirected_return; i++)
        if (site->landings[i].catch == catcher.catch && site->landings[i].depth == catcher.scope->depth)
            return &site->landings[i];
    return NULL;
}

static void leave_scopes(Thread *thread, const MachineFrame *frame, const Scope *staying) {
    for (const Scope *scope = frame->site->scope; scope != staying; scope = scope->caller) {
        bool has_lock = holds_own_lock(scope->method, scope->instruction);
        Object *locked = has_lock ? scope_register(frame, scope, code_lock_register(scope->method->code)).object : NULL;
        if (locked) /* a virtual object's lock was never taken */
            monitor_exit(thread, locked);
    }
}

/* A handler that was not compiled is reached by a return, so that the popped frames' stack is free while it runs. */
static void enter_handler(Thread *thread, const MachineFrame *frame, Catcher catcher) {
    const Landing *landing = find_landing(frame, catcher);
    if (landing) {
        leave_scopes(thread, frame, catcher.scope);
        *frame->top = (uintptr_t)frame->code->start + landing->offset;
    } else {
        policy_note_exit(frame->code, catcher.scope, TRAP_EXCEPTION);
        machine_frame_redirect(frame);
    }
}

Resumption unwind_compiled(Thread *thread) {
    MachineFrame frame = {.top = thread->compiled_top};
    for (; machine_frame_find(&frame); frame.top = machine_frame_caller_top(&frame)) {
        Catcher catcher = find_catcher(&frame, thread->exception);
        if (catcher.scope) {
            enter_handler(thread, &frame, catcher);
            break;
        }
        leave_scopes(thread, &frame, NULL);
    }
    return (Resumption){frame.top, NO_VALUE};
}
