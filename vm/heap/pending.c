/* pending.c: see pending.h. */
#include "vm/heap/pending.h"

#include "vm/heap/references.h"
#include "vm/thread/safepoint.h"

static struct {
    Mutex lock;
    Condition filled;
    bool is_filled; /* stands in for `references_pending`, which a safe thread may not read */
    bool is_awaited;
    uint64_t round_count;
    const Thread *_Atomic handler;
} pending;

void wake_reference_handler(void) {
    mutex_lock(&pending.lock);
    pending.is_filled = true;
    condition_signal(&pending.filled);
    mutex_unlock(&pending.lock);
}

FOR_PLUG_INS void host_queue_references(ReferenceList *list) {
    if (references_queue(list))
        wake_reference_handler();
}

void heap_await_pending_references(Thread *thread) {
    thread_enter_safe(thread);
    mutex_lock(&pending.lock);
    pending.handler = thread;
    pending.is_awaited = true;
    pending.round_count++;
    while (!pending.is_filled)
        condition_wait(&pending.filled, &pending.lock);
    pending.is_filled = pending.is_awaited = false;
    mutex_unlock(&pending.lock);
    thread_leave_safe(thread);
}

bool reference_handler_is(const Thread *thread) { return thread == pending.handler; }

bool reference_handler_is_busy(void) {
    mutex_lock(&pending.lock);
    bool is_busy = pending.is_filled || (pending.handler && !pending.is_awaited);
    mutex_unlock(&pending.lock);
    return is_busy;
}

uint64_t reference_handler_round_count(void) {
    mutex_lock(&pending.lock);
    uint64_t count = pending.round_count;
    mutex_unlock(&pending.lock);
    return count;
}

Object *heap_take_pending_references(void) { return __atomic_exchange_n(&references_pending, NULL, __ATOMIC_SEQ_CST); }
bool heap_has_pending_references(void) { return __atomic_load_n(&references_pending, __ATOMIC_SEQ_CST) != NULL; }
