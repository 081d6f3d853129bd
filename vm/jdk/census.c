/* census.c: see census.h. */
#include "vm/jdk/census.h"

#include "vm/heap/pause.h"
#include "vm/heap/verifier.h"
#include "vm/interpreter/frames.h"
#include "vm/jdk/threads.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_ids(const void *a, const void *b) {
    return COMPARE(((const ThreadRecord *)a)->id, ((const ThreadRecord *)b)->id);
}

ThreadRecord *census_find(const Census *census, int64_t id) {
    return VECTOR_SEARCH(census, &(ThreadRecord){.id = id}, compare_ids);
}

/* ---- Who waits for whom ---- */

typedef struct Ownership {
    const Object *monitor;
    ThreadRecord *owner;
} Ownership;

static int compare_monitors(const void *a, const void *b) {
    return COMPARE((uintptr_t)((const Ownership *)a)->monitor, (uintptr_t)((const Ownership *)b)->monitor);
}

static ThreadRecord *synchronizer_owner(const Census *census, Object *object) {
    Object *owner = IS_A(object, AbstractOwnableSynchronizer)
                        ? GET_OBJECT(object, AbstractOwnableSynchronizer, exclusiveOwnerThread)
                        : NULL;
    return owner ? census_find(census, FIELD(int64_t, owner, Thread, tid)) : NULL;
}

/* A monitor does not know its owner, so this indexes the lock stacks. */
static void find_owners(Census *census) {
    VECTOR(Ownership) owned = {0};
    FOR_EACH(record, census)
        FOR_EACH(lock, &record->thread->locks)
            if (lock->object && lock->object != record->thread->queued_on)
                VECTOR_PUSH(&owned, (Ownership){lock->object, record});
    VECTOR_SORT(&owned, compare_monitors);
    FOR_EACH(record, census) {
        const Ownership *found = VECTOR_SEARCH(&owned, &(Ownership){.monitor = *record->blocker}, compare_monitors);
        record->owner = !record->blocker_is_monitor ? synchronizer_owner(census, *record->blocker)
                        : found                     ? found->owner
                                                    : NULL;
    }
    VECTOR_FREE(&owned);
}

/* A thread in Object.wait is after a notification, and not yet after the lock. */
static ThreadRecord *awaited_by(const ThreadRecord *record, bool monitors_only) {
    return (record->blocker_is_monitor ? record->status == STATUS_BLOCKED : !monitors_only) ? record->owner : NULL;
}

/* Each thread awaits at most one other, so a walk that meets its own trail has found a cycle. */
unsigned census_find_deadlocks(Census *census, bool monitors_only) {
    OWNED const ThreadRecord **reached_from = native_allocate(MEMORY_RUNTIME, census->count * sizeof *reached_from);
    unsigned count = 0;
    FOR_EACH(start, census) {
        ThreadRecord *record = start;
        for (; record && !reached_from[record - census->items]; record = awaited_by(record, monitors_only))
            reached_from[record - census->items] = start;
        if (record && reached_from[record - census->items] == start)
            for (count++; !record->deadlock; record = record->owner)
                record->deadlock = count;
    }
    return count;
}

/* ---- Taking it ---- */

static Delays delays_so_far(Delays delays) {
    return (Delays){delays.count, delays.total_ns + (delays.since_ns ? clock_now_ns() - delays.since_ns : 0), 0};
}

static ThreadRecord record_of(Thread *thread, Thread *target) {
    JavaFrame top = frame_innermost(target);
    bool is_parked = target->status == STATUS_PARKED || target->status == STATUS_TIMED_PARKED;
    return (ThreadRecord){
        .thread = target,
        .object = handle_new(thread, target->object),
        .id = thread_java_id(target),
        .status = target->status,
        .is_in_native = target != thread && target->status == STATUS_RUNNABLE &&
                        (!top.method || top.record->pc == &stubs[OP_run_native]),
        .is_suspended = thread_is_suspended(target),
        .blocked = delays_so_far(target->blocked),
        .waited = delays_so_far(target->waited),
        .blocker = handle_new(thread, is_parked ? GET_OBJECT(target->object, Thread, parkBlocker) : target->queued_on),
        .blocker_is_monitor = target->queued_on != NULL,
    };
}

Census census_take(Thread *thread) {
    Census census = {0};
    FOR_EACH_THREAD(target)
        if (thread_is_alive(target) && handles_reserve(thread, 2))
            VECTOR_PUSH(&census, record_of(thread, target));
    VECTOR_SORT(&census, compare_ids);
    find_owners(&census);
    return census;
}

Census census_begin(Thread *thread) {
    stop_the_world(thread, "Thread Dump");
    return census_take(thread);
}

void census_end(void) { resume_the_world(); }

/* Locks were taken in the order of their frames. One that a hidden frame took goes to that frame's caller. */
void census_add_stack(Thread *thread, ThreadRecord *record, size_t depth) {
    const Thread *target = record->thread;
    if (record->stack.count || record->monitors.count)
        return;
    stack_snapshot_take(thread, &record->stack, target, depth);
    JavaFrame frame = frame_innermost(target);
    size_t frames_passed = 0;
    for (size_t i = target->locks.count; i--;) {
        const HeldLock *lock = &target->locks.items[i];
        for (; frame.method && lock->object && lock->frame && !frame_took_lock(&frame, lock); frame_to_caller(&frame))
            frames_passed += !frame.method->is_hidden;
        if (lock->object && (!lock->frame || frames_passed < record->stack.count) && handles_reserve(thread, 1))
            VECTOR_PUSH(&record->monitors, (LockedMonitor){handle_new(thread, lock->object),
                                                           lock->frame ? (int32_t)frames_passed : NO_FRAME});
    }
}

typedef struct Search {
    ObjectVisitor visitor;
    VECTOR(Object *) found;
} Search;

static void note_synchronizer(ObjectVisitor *visitor, Object *object) {
    if (IS_A(object, AbstractOwnableSynchronizer))
        VECTOR_PUSH(&CONTAINER_OF(visitor, Search, visitor)->found, object);
}

void census_add_synchronizers(Thread *thread, Census *census) {
    Search search = {.visitor = {note_synchronizer}};
    heap_visit_reachable(collector, &search.visitor);
    FOR_EACH(object, &search.found) {
        ThreadRecord *owner = synchronizer_owner(census, *object);
        if (owner && handles_reserve(thread, 1))
            VECTOR_PUSH(&owner->synchronizers, handle_new(thread, *object));
    }
    VECTOR_FREE(&search.found);
}

void census_free(Census *census) {
    FOR_EACH(record, census) {
        VECTOR_FREE(&record->stack);
        VECTOR_FREE(&record->monitors);
        VECTOR_FREE(&record->synchronizers);
    }
    VECTOR_FREE(census);
}
