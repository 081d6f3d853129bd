/* policy.c: see policy.h. */
#include "vm/compiler/policy.h"

#include "vm/compiler/queue.h"
#include "vm/compiler/registry.h"
#include "vm/compiler/reports.h"
#include "vm/compiler/settings.h"
#include "vm/compiler/transitions.h"
#include "vm/compiler/x86_64/target.h"
#include "vm/interpreter/builtins.h"
#include "vm/interpreter/probes.h"

/* Each time that a gate's code is made again, it is allowed twice as many exits, up to this many doublings. Code that
 * has been retired for its exits very often is not going to settle. */
#define MOST_DOUBLINGS 8
#define MOST_RETIREMENTS 40

/* Starting the compiler's thread costs about as much as interpreting until this many counters have run out. */
#define HOT_COUNTS_TO_START 40

static _Atomic int64_t hot_counts_to_start = INT64_MAX;

void policy_begin(void) { hot_counts_to_start = settings.waits_for_code ? 0 : HOT_COUNTS_TO_START; }

static bool is_refused(const Gate *gate, Tier tier) {
    return gate->has_failed[tier] || gate->retirements[tier] >= MOST_RETIREMENTS;
}

static bool lacks(const Gate *gate, Tier tier) {
    return !gate->code[tier] && !gate->code[TIER_FULL] && !is_refused(gate, tier);
}

/* For a hot loop in a method that is called again and again, the method's own code is enough, and serves better. */
static Gate *gate_to_serve(Gate *hot, Tier tier, uint32_t call_count) {
    Gate *calls = &hot->profile->calls;
    if (hot != calls && (calls->wanted || (call_count > 1 && lacks(calls, tier))))
        return calls;
    return hot == calls || settings.replaces_frames ? hot : NULL;
}

/* Requires the lock, which it may let go of meanwhile. */
static void serve(Thread *thread, Gate *gate, Tier tier) {
    if (!gate || !lacks(gate, tier))
        return;
    queue_add(gate, tier);
    if (settings.waits_for_code)
        queue_await(thread, gate);
}

static int32_t interval_at(const Method *method, const Instruction *probe) {
    return probe == method->code->instructions ? probes.calls_until_hot : probes.rounds_until_hot;
}

static const uint8_t *find_or_request_code(Thread *thread, Profile *profile, Instruction *probe) {
    const Instruction *first = profile->method->code->instructions;
    mutex_lock(&compiler_lock);
    Gate *gate = profile_gate(profile, probe - first);
    if (!gate_best_code(gate))
        serve(thread, gate_to_serve(gate, settings.first_tier, probes.calls_until_hot - first->number),
              settings.first_tier);
    const uint8_t *entry = gate_best_code(gate) ? gate_best_code(gate)->start : NULL;
    probe->number = entry ? 0 : is_refused(gate, settings.first_tier) ? INT32_MAX : interval_at(profile->method, probe);
    mutex_unlock(&compiler_lock);
    return entry;
}

const Instruction *policy_note_hot(Thread *thread) {
    Method *method = thread->frame->method;
    Instruction *probe = (Instruction *)thread->frame->pc;
    if (hot_counts_to_start > 0) {
        hot_counts_to_start--;
        probe->number = interval_at(method, probe);
        return probe + 1;
    }
    if (probe == method->code->instructions) {
        thread->frame->pc = &stubs[OP_run_compiled]; /* so that its roots are its arguments */
        probe->number = 0;
        if (method->machine_entry != stub_call_interpreter)
            return run_compiled(thread);
    }
    Profile *profile = settings_allow(method) ? profile_of(method) : NULL;
    const uint8_t *entry = profile ? find_or_request_code(thread, profile, probe) : NULL;
    if (!profile)
        probe->number = INT32_MAX;
    return entry ? enter_compiled(thread, entry, probe + 1) : probe + 1;
}

void policy_review(Thread *thread, Method *method, uint32_t instruction) {
    Profile *profile = method->profile;
    mutex_lock(&compiler_lock);
    Gate *gate = profile_gate(profile, instruction);
    if (gate_count(gate) - gate->count_before >= (instruction ? settings.rounds_until_full : settings.calls_until_full))
        serve(thread, gate_to_serve(gate, TIER_FULL, gate_count(&profile->calls)), TIER_FULL);
    bool can_move_on = instruction && gate->code[TIER_FULL];
    mutex_unlock(&compiler_lock);
    if (!can_move_on)
        return;
    method->code->instructions[instruction].number = 0;
    MachineFrame frame = innermost_machine_frame(thread);
    machine_frame_redirect(&frame);
}

/* Its arguments are no roots now, so this does not wait. In a deterministic run, the compiler awaits its turn. */
void policy_note_native_call(Method *method) {
    if (++method->calls_from_compiled_code || method->is_synthetic || !method->builtin || !settings_allow(method) ||
        !profile_of(method))
        return;
    mutex_lock(&compiler_lock);
    if (lacks(&method->profile->calls, settings.last_tier))
        queue_add(&method->profile->calls, settings.last_tier);
    mutex_unlock(&compiler_lock);
}

void policy_note_exit(Compiled *code, const Scope *scope, Trap trap) {
    if (trap == TRAP_NONE)
        return;
    mutex_lock(&compiler_lock);
    scope->method->profile->at[scope->instruction].traps |= 1 << trap;
    if (code->gate) {
        uint8_t *retirements = &code->gate->retirements[code->tier];
        bool is_too_often = ++code->exit_count >= 2u << size_min(*retirements, MOST_DOUBLINGS);
        *retirements += is_too_often;
        report_exit(code, scope, trap, is_too_often);
        if (is_too_often)
            registry_retire(code);
    }
    mutex_unlock(&compiler_lock);
}
