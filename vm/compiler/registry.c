/* registry.c: see registry.h. */
#include "vm/compiler/registry.h"

#include "vm/base/options.h"
#include "vm/code/code_cache.h"
#include "vm/compiler/reports.h"
#include "vm/compiler/x86_64/target.h"
#include "vm/interpreter/frames.h"

/* A sweep is due when this share of the code is retired, and the cache is this far filled. */
#define RETIRED_SHARE 4
#define FILLED_SHARE 32
/* Under `ulimit -v`, the cache takes no more than this share of the addresses that are left. */
#define SHARE_OF_ADDRESSES 16

static VECTOR(Compiled *) all_code;
static size_t retired_bytes;
static bool has_run_out; /* since it last had room to give back */

/* Sweeps are numbered as they begin. One that begins after code is retired sees all of its remaining frames. */
static uint64_t last_sweep;
static _Atomic uint64_t sweep_needed, sweep_finished; /* for invalid code */

bool registry_start(void) {
    redirected_return = (uintptr_t)stub_redirected;
    size_t bytes = size_min(options.ReservedCodeCacheSize.number, address_space_room() / SHARE_OF_ADDRESSES);
    return code_cache_reserve(bytes) && stubs_install();
}

/* With code to free, the next job's sweep will make room. */
bool registry_is_full(void) { return has_run_out && retired_bytes < code_cache_capacity_bytes() / FILLED_SHARE; }

/* ---- Using code, and ceasing to ---- */

/* The interpreter tries a builtin's shortcut, and then finds the code through the method's counter. */
static void publish(const Gate *gate) {
    Method *method = gate->profile->method;
    const Compiled *code = gate_best_code(gate);
    if (!(method->flags & ACC_NATIVE))
        method->code->instructions[gate->instruction].number = 0;
    if (gate->instruction)
        return;
    method->machine_entry = code ? code->start : stub_call_interpreter;
    if (!method->builtin)
        method->entry = code ? &stubs[OP_run_compiled] : method->code->instructions;
}

void registry_retire(Compiled *code) {
    Gate *gate = code->gate;
    if (!gate)
        return;
    gate->code[code->tier] = NULL;
    gate->count_before = gate_count(gate);
    publish(gate);
    code->gate = NULL;
    code->state = CODE_RETIRED;
    code->last_seen = last_sweep;
    retired_bytes += code->bytes;
}

static void invalidate(Compiled *code, const char *reason) {
    if (code->gate)
        report_invalidation(code, reason);
    registry_retire(code);
    code->state = CODE_INVALID;
    sweep_needed = last_sweep + 1;
}

static void free_code(Compiled *code) {
    if (code->start)
        code_cache_free(code->start, code->bytes);
    FOR_EACH(root, &code->roots)
        root_remove(*root);
    VECTOR_FREE(&code->roots);
    VECTOR_FREE(&code->mortal_classes);
    VECTOR_FREE(&code->final_methods);
    arena_free(&code->arena);
    native_free(code);
}

static bool assumptions_hold(const Compiled *code) {
    FOR_EACH(method, &code->final_methods)
        if ((*method)->is_overridden)
            return false;
    return true;
}

void registry_install(Compilation *c) {
    Compiled *code = c->code;
    Gate *gate = c->gate;
    mutex_lock(&compiler_lock);
    bool is_usable = code->start && assumptions_hold(code);
    gate->has_failed[c->tier] = c->failure != NULL;
    has_run_out |= !c->failure && !code->start;
    if (is_usable) {
        FOR_EACH(method, &code->final_methods)
            (*method)->is_assumed_final = true;
        gate->code[c->tier] = code;
        code->gate = gate;
        VECTOR_PUSH(&all_code, code);
        publish(gate);
    }
    mutex_unlock(&compiler_lock);
    if (!is_usable)
        free_code(code);
}

/* ---- Sweeping ---- */

static void visit_frame(const MachineFrame *frame) {
    frame->code->last_seen = last_sweep;
    if (frame->code->state == CODE_INVALID)
        machine_frame_redirect(frame);
}

static void visit_thread(Thread *thread) {
    mutex_lock(&compiler_lock);
    frames_visit_compiled(thread, visit_frame);
    mutex_unlock(&compiler_lock);
}

/* True if it has been freed. */
static bool free_if_unseen(Compiled *code, uint64_t sweep) {
    if (code->state == CODE_IN_USE || code->last_seen >= sweep)
        return false;
    retired_bytes -= code->bytes;
    has_run_out = false;
    free_code(code);
    return true;
}

static void sweep(Thread *thread) {
    mutex_lock(&compiler_lock);
    uint64_t number = ++last_sweep;
    mutex_unlock(&compiler_lock);
    threads_handshake(thread, visit_thread);
    mutex_lock(&compiler_lock);
    VECTOR_REMOVE_IF(&all_code, code, free_if_unseen(*code, number));
    sweep_finished = size_max(sweep_finished, number);
    mutex_unlock(&compiler_lock);
}

/* Quick code is kept behind full code, to fall back on, for as long as there is room. */
void registry_sweep_if_due(Thread *thread) {
    mutex_lock(&compiler_lock);
    for (size_t i = 0; has_run_out && i < all_code.count; i++) {
        Compiled *code = all_code.items[i];
        if (code->gate && code != gate_best_code(code->gate))
            registry_retire(code);
    }
    size_t used_bytes = code_cache_used_bytes();
    bool is_worth_it =
        retired_bytes > used_bytes / RETIRED_SHARE && used_bytes > code_cache_capacity_bytes() / FILLED_SHARE;
    bool is_due = has_run_out ? retired_bytes > 0 : is_worth_it;
    mutex_unlock(&compiler_lock);
    if (is_due)
        sweep(thread);
}

void registry_invalidate_now(Thread *thread, Compiled *code) {
    mutex_lock(&compiler_lock);
    invalidate(code, "a stress mode");
    mutex_unlock(&compiler_lock);
    sweep(thread);
}

/* ---- Classes that come and go ---- */

/* Invalid code is passed over, since the methods and classes that it lists may have been freed. */
static void note_override(Method *overridden) {
    overridden->is_overridden = true;
    for (size_t i = 0; overridden->is_assumed_final && i < all_code.count; i++)
        if (all_code.items[i]->state != CODE_INVALID && !assumptions_hold(all_code.items[i]))
            invalidate(all_code.items[i], "a method is overridden");
    overridden->is_assumed_final = false;
}

void registry_admit_class(Thread *thread, Class *cls) {
    mutex_lock(&compiler_lock);
    for (size_t i = 0; cls->super && i < cls->super->vtable_length; i++)
        if (cls->vtable[i] != cls->super->vtable[i])
            note_override(cls->super->vtable[i]);
    mutex_unlock(&compiler_lock);
    if (sweep_finished < sweep_needed)
        sweep(thread);
}

static bool names_dead_class(const Compiled *code) {
    FOR_EACH(cls, &code->mortal_classes)
        if (class_is_dead(*cls))
            return true;
    return false;
}

void registry_forget_dead_classes(void) {
    FOR_EACH(code, &all_code)
        if ((*code)->state != CODE_INVALID && names_dead_class(*code))
            invalidate(*code, "a class is unloaded");
}
