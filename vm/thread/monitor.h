/* monitor.h: objects' locks, wait sets and identity hashes. Nothing here throws, but for Thread.stop in a wait.
 *
 * The mark word's two state bits are the lock, and its owner is whichever thread has the object on its lock stack.
 * A monitor is only the threads that queue for an object or wait on it, in a side table keyed by identity hash. So it
 * inflates when the first thread blocks, deflates when the last one leaves, and gives a collector nothing to do.
 * MARK_HAS_MONITOR means locked, and that the owner must look in that table when it leaves. */
#pragma once

#include "vm/thread/handle.h"

/* Never 0. Does not reach a safepoint. */
int32_t identity_hash(Thread *thread, Object *object);

/* These two take the uncontended case alone, and do not reach a safepoint. */
ALWAYS_INLINE bool monitor_try_enter(Thread *thread, Object *object, const struct Frame *frame) {
    size_t count = thread->locks.count;
    if (UNLIKELY(count == thread->locks.capacity))
        return false;
    Mark mark = object_mark(object);
    bool is_reentry = mark_state(mark) != MARK_UNLOCKED;
    if (is_reentry ? !count || thread->locks.items[count - 1].object != object
                   : !object_replace_mark(object, mark, mark_with_state(mark, MARK_LOCKED)))
        return false;
    thread->locks.items[count] = (HeldLock){object, frame, is_reentry, 0};
    thread->locks.count = count + 1;
    return true;
}

ALWAYS_INLINE bool monitor_try_exit(Thread *thread, Object *object) {
    size_t count = thread->locks.count;
    if (UNLIKELY(count == thread->locks.indexed_count || thread->locks.items[count - 1].object != object))
        return false;
    Mark mark = object_mark(object);
    if (!thread->locks.items[count - 1].is_reentry &&
        !object_replace_mark(object, mark_with_state(mark, MARK_LOCKED), mark_with_state(mark, MARK_UNLOCKED)))
        return false;
    thread->locks.count = count - 1;
    return true;
}

void monitor_enter(Thread *thread, Handle object);

/* These do not reach a safepoint. Each is false if the thread does not own the lock. */
bool monitor_is_held(Thread *thread, Object *object);
bool monitor_exit(Thread *thread, Object *object);
bool monitor_notify(Thread *thread, Object *object, bool all);

/* Lets other threads have a lock that this one holds, however often, until it takes it back. */
void monitor_lend(Thread *thread, Object *object);
void monitor_take_back(Thread *thread, Handle object);

typedef enum WaitOutcome { WAIT_ENDED, WAIT_INTERRUPTED, WAIT_NOT_OWNER } WaitOutcome;
WaitOutcome monitor_wait(Thread *thread, Handle object, uint64_t deadline_ns);
