/* slow_paths.c: see slow_paths.h. The stress modes act here. */
#include "vm/compiler/slow_paths.h"

#include "vm/compiler/policy.h"
#include "vm/compiler/registry.h"
#include "vm/compiler/settings.h"
#include "vm/compiler/transitions.h"
#include "vm/heap/allocate.h"
#include "vm/heap/collect.h"
#include "vm/interpreter/runtime.h"
#include "vm/thread/monitor.h"

/* Apart from the thread's own sequence, so that identity hashes are the same under stress. */
static bool happens(const Thread *thread, uint64_t odds) {
    static _Thread_local uint64_t state;
    if (!state)
        state = settings.stress_seed + thread->mutator.number * UINT32_MAX;
    return odds && random_next(&state) % odds == 0;
}

uintptr_t guard_fails_at_random(Thread *thread) { return happens(thread, settings.guard_failure_odds); }

static void stress(Thread *thread) {
    if (happens(thread, settings.collection_odds))
        heap_stress(thread);
    if (happens(thread, settings.invalidation_odds))
        registry_invalidate_now(thread, innermost_machine_frame(thread).code);
}

void poll_slowly(Thread *thread) {
    if (thread->poll)
        thread_stop_at_poll(thread);
    if (settings.is_stressed)
        stress(thread);
    if (thread_deliver_stop(thread) || (const char *)thread->compiled_top >= thread->compiled_stack_limit)
        return;
    MachineFrame frame = innermost_machine_frame(thread);
    machine_frame_redirect(&frame);
}

/* The interpreter makes another, and runs its barriers. */
static Object *leave_unless_fresh(Thread *thread, Object *object) {
    const Elisions *may_skip = &access_barriers.may_skip;
    if (object && may_skip->allows && !may_skip->allows(collector, object)) {
        MachineFrame frame = innermost_machine_frame(thread);
        policy_note_exit(frame.code, frame.site->scope, TRAP_STALE);
        machine_frame_redirect(&frame);
    }
    return object;
}

Object *new_fresh_instance(Thread *thread, const Class *cls) {
    return leave_unless_fresh(thread, instance_new(thread, cls));
}

Object *new_fresh_array(Thread *thread, const Class *cls, int32_t length) {
    return leave_unless_fresh(thread, array_new_checked(thread, cls, length));
}

void lock_slowly(Thread *thread, Object *object, uintptr_t key) {
    HANDLE_SCOPE(thread);
    monitor_enter(thread, handle_new(thread, object));
    thread->locks.items[thread->locks.count - 1].frame = key;
}

void unlock_slowly(Thread *thread, Object *object) {
    if (!monitor_exit(thread, object))
        throw_not_owner(thread);
}
