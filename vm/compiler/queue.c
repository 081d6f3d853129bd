/* queue.c: see queue.h. */
#include "vm/compiler/queue.h"

#include "vm/compiler/pipeline.h"
#include "vm/compiler/registry.h"
#include "vm/heap/heap.h"
#include "vm/thread/safepoint.h"

/* The passes recurse as deeply as a method is long. */
#define NATIVE_STACK_BYTES (8 * MIB)
#define JAVA_STACK_BYTES (4 * KIB)

static VECTOR(Gate *) jobs;
static Condition job_added, job_ended;
static enum { NOT_STARTED, STARTED, CANNOT_START } state;

/* Quick jobs are cheap and save most, and go in order. Then comes whichever has run most, for its length, while
 * waiting. */
static float urgency(const Gate *gate) {
    const Method *method = gate->profile->method;
    if (gate->wanted == TIER_QUICK || method->flags & ACC_NATIVE)
        return (float)UINT32_MAX;
    return (float)(gate_count(gate) - gate->count_before) / (float)(method->code->instruction_count + 50);
}

static Gate *take_most_urgent(void) {
    Gate **best = jobs.items;
    FOR_EACH(job, &jobs)
        best = urgency(*job) > urgency(*best) ? job : best;
    Gate *gate = *best;
    memmove(best, best + 1, (jobs.items + --jobs.count - best) * sizeof *best);
    return gate;
}

/* The handle keeps the gate's class loaded. If that has just died, its job is dropped along with it. */
static void do_next_job(Thread *thread) {
    HANDLE_SCOPE(thread);
    mutex_lock(&compiler_lock);
    Gate *gate = jobs.count ? take_most_urgent() : NULL;
    mutex_unlock(&compiler_lock);
    if (!gate || !*handle_new(thread, weak_root_load(gate->profile->method->holder->mirror, true)))
        return;
    compile(thread, gate);
    mutex_lock(&compiler_lock);
    gate->wanted = TIER_INTERPRETED;
    condition_broadcast(&job_ended);
    mutex_unlock(&compiler_lock);
    registry_sweep_if_due(thread);
}

static void serve_jobs(Task *task) {
    Thread *thread = CONTAINER_OF(task, Thread, task);
    thread_make_current(thread, ACTIVITY_COMPILER);
    thread_set_system_name("Compiler");
    account_set_name(&thread->account, "Compiler");
    heap_attach(NULL, thread);
    for (;;) {
        mutex_lock(&compiler_lock);
        while (!jobs.count)
            condition_wait(&job_added, &compiler_lock);
        mutex_unlock(&compiler_lock);
        thread_leave_safe(thread);
        do_next_job(thread);
        thread_enter_safe(thread);
    }
}

static bool start_thread(void) {
    Thread *thread = thread_create(JAVA_STACK_BYTES);
    if (!thread)
        return false;
    thread->is_daemon = true;
    thread->task.run = serve_jobs;
    if (task_start(&thread->task, NATIVE_STACK_BYTES) == 0)
        return true;
    thread_destroy(thread);
    return false;
}

void queue_add(Gate *gate, Tier tier) {
    if (state == NOT_STARTED)
        state = registry_start() && start_thread() ? STARTED : CANNOT_START;
    if (state != STARTED || gate->wanted || registry_is_full())
        return;
    gate->wanted = tier;
    gate->count_before = gate_count(gate);
    VECTOR_PUSH(&jobs, gate);
    condition_signal(&job_added);
}

void queue_await(Thread *thread, const Gate *gate) {
    thread_enter_safe(thread);
    while (gate->wanted)
        condition_wait(&job_ended, &compiler_lock);
    mutex_unlock(&compiler_lock);
    thread_leave_safe(thread);
    mutex_lock(&compiler_lock);
}

void queue_forget_dead_classes(void) { VECTOR_REMOVE_IF(&jobs, job, class_is_dead((*job)->profile->method->holder)); }
