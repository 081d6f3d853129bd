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

ALWAYS_INLINE Word staged_held_lock(Stage *s, Word thread, Word position) {
    return word_element(s, LOAD_MEMBER(s, thread, Thread, locks.items), position, sizeof(HeldLock));
}

/* These two take the uncontended case alone, and do not reach a safepoint. */
ALWAYS_INLINE bool monitor_try_enter(Stage *s, Word thread, Word object, Word frame) {
    Word zero = known(s, 0), count = LOAD_MEMBER(s, thread, Thread, locks.count);
    DECLINE_IF(s, word_is(s, count, LOAD_MEMBER(s, thread, Thread, locks.capacity)));
    Word held = staged_held_lock(s, thread, count), mark = LOAD_MEMBER(s, object, Object, mark);
    Word state = word_and(s, mark, known(s, MARK_STATE_MASK));
    WHEN(s, state) {
        DECLINE_IF(s, word_is(s, count, zero));
        Word top = word_subtract(s, held, known(s, sizeof(HeldLock)));
        DECLINE_IF(s, word_is_not(s, LOAD_MEMBER(s, top, HeldLock, object), object));
    }
    WHEN(s, word_is(s, state, zero))
        DECLINE_IF(s, word_is(s, word_replace(s, object, mark, word_or(s, mark, known(s, MARK_LOCKED))), zero));
    STORE_MEMBER(s, held, HeldLock, object, object);
    STORE_MEMBER(s, held, HeldLock, frame, frame);
    STORE_MEMBER(s, held, HeldLock, is_reentry, word_is_not(s, state, zero));
    STORE_MEMBER(s, thread, Thread, locks.count, word_add(s, count, known(s, 1)));
    return true;
}

ALWAYS_INLINE bool monitor_try_exit(Stage *s, Word thread, Word object) {
    Word zero = known(s, 0), count = LOAD_MEMBER(s, thread, Thread, locks.count);
    DECLINE_IF(s, word_is(s, count, LOAD_MEMBER(s, thread, Thread, locks.indexed_count)));
    Word position = word_subtract(s, count, known(s, 1)), held = staged_held_lock(s, thread, position);
    DECLINE_IF(s, word_is_not(s, LOAD_MEMBER(s, held, HeldLock, object), object));
    WHEN(s, word_is(s, LOAD_MEMBER(s, held, HeldLock, is_reentry), zero)) {
        Word unlocked = word_and(s, LOAD_MEMBER(s, object, Object, mark), known(s, ~MARK_STATE_MASK));
        DECLINE_IF(s, word_is(s, word_replace(s, object, word_or(s, unlocked, known(s, MARK_LOCKED)), unlocked), zero));
    }
    STORE_MEMBER(s, thread, Thread, locks.count, position);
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
