/* lock_stack.h: the monitors that one thread holds, in the order in which it took them.
 *
 * Locks nearly always nest, so the entry that is wanted is on top. To find one that is not, a deep stack gets an index,
 * which covers its oldest entries. No operation then takes longer for the number of locks that are held. */
#pragma once

#include <midden/object.h>

/* One acquisition of an object's lock. */
typedef struct HeldLock {
    Object *object;  /* NULL in a gap, which an exit out of order has left among the indexed entries */
    uintptr_t frame; /* that took it: see frame_took_lock. 0 for JNI's MonitorEnter, whose lock may outlast its frame */
    bool is_reentry; /* an earlier entry holds the same object */
    uint32_t older;  /* if indexed: 1 + the position of the next entry in its chain */
} HeldLock;

/* Zeroed memory is an empty one. The entries from `indexed_count` up may be pushed and popped directly. */
typedef struct LockStack {
    HeldLock *items;
    size_t count, capacity;
    size_t indexed_count, gap_count;
    uint32_t *chains; /* by identity hash: 1 + the position of the latest entry */
    size_t chain_count;
} LockStack;

/* The latest entry for the object, or NULL. Gives identity hashes to the objects that it indexes. */
HeldLock *lock_stack_find(LockStack *locks, Object *object);
/* Requires the entry that the last call of that returned. */
void lock_stack_remove(LockStack *locks, HeldLock *held);
void lock_stack_free(LockStack *locks);
