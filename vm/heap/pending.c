/* pending.c: see pending.h. */
#include "vm/heap/pending.h"

#include "vm/heap/references.h"
#include "vm/thread/safepoint.h"

static struct {
    Mutex lock;
    Condition filled;
    bool is_filled; /* stands in for `references_pending`, which a safe thread may not read */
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
    while (!pending.is_filled)
        condition_wait(&pending.filled, &pending.lock);
    pending.is_filled = false;
    mutex_unlock(&pending.lock);
    thread_leave_safe(thread);
}

Object *heap_take_pending_references(void) { return __atomic_exchange_n(&references_pending, NULL, __ATOMIC_SEQ_CST); }
bool heap_has_pending_references(void) { return __atomic_load_n(&references_pending, __ATOMIC_SEQ_CST) != NULL; }
