/* monitor.c: see monitor.h. A blocked thread is in one queue of the bucket of its object's hash. */
#include "vm/thread/monitor.h"

#include "vm/thread/blocking.h"
#include "vm/thread/safepoint.h"
#include "vm/thread/usage.h"

#define BUCKET_COUNT 1024
/* A thread that finds a lock taken tries again after this many spins, and then after twice as many each time. Each try
 * takes the lock's cache line from its owner, who gets far more done if that is seldom. */
#define FIRST_SPINS 32
#define LAST_SPINS 128

typedef struct ThreadQueue {
    Thread *first, *last;
} ThreadQueue;

/* The monitors of all objects whose hashes end alike. Only running threads take the lock, so the addresses in
 * `queued_on` do not change under it. */
typedef struct Bucket {
    Mutex lock;
    ThreadQueue entering, waiting;
} Bucket;

static Bucket buckets[BUCKET_COUNT];

int32_t identity_hash(Thread *thread, Object *object) {
    for (;;) {
        Mark mark = object_mark(object);
        if (mark_hash(mark))
            return (int32_t)mark_hash(mark);
        Mark hash = random_next(&thread->random_state) & MARK_HASH_MASK;
        object_replace_mark(object, mark, mark | hash << MARK_HASH_SHIFT);
    }
}

static Bucket *lock_bucket(Thread *thread, Object *object) {
    Bucket *bucket = &buckets[identity_hash(thread, object) % BUCKET_COUNT];
    mutex_lock(&bucket->lock);
    return bucket;
}

static void queue_append(ThreadQueue *queue, Thread *thread) {
    thread->queue_next = NULL;
    thread->queue_previous = queue->last;
    *(queue->last ? &queue->last->queue_next : &queue->first) = thread;
    queue->last = thread;
    thread->queue = queue;
}

static void queue_unlink(ThreadQueue *queue, Thread *thread) {
    *(thread->queue_previous ? &thread->queue_previous->queue_next : &queue->first) = thread->queue_next;
    *(thread->queue_next ? &thread->queue_next->queue_previous : &queue->last) = thread->queue_previous;
}

static Thread *queue_find(Thread *from, const Object *object) {
    for (; from; from = from->queue_next) {
        thread_catch_up(from);
        if (from->queued_on == object)
            break;
    }
    return from;
}

/* Returns the state that it replaced. */
static MarkState exchange_state(Object *object, MarkState state) {
    for (;;) {
        Mark mark = object_mark(object);
        if (object_replace_mark(object, mark, mark_with_state(mark, state)))
            return mark_state(mark);
    }
}

static bool spin_to_acquire(Object *object) {
    for (unsigned spins = FIRST_SPINS;; spins *= 2) {
        Mark mark = object_mark(object);
        if (mark_state(mark) == MARK_UNLOCKED && object_replace_mark(object, mark, mark_with_state(mark, MARK_LOCKED)))
            return true;
        if (spins > LAST_SPINS)
            return false;
        for (unsigned i = 0; i < spins; i++)
            spin_pause();
    }
}

static void release(Thread *thread, Object *object) {
    if (exchange_state(object, MARK_UNLOCKED) == MARK_LOCKED)
        return;
    Bucket *bucket = lock_bucket(thread, object);
    Thread *heir = queue_find(bucket->entering.first, object);
    if (heir) {
        queue_unlink(&bucket->entering, heir);
        heir->queue = NULL;
    }
    mutex_unlock(&bucket->lock);
    if (heir)
        thread_wake(heir);
}

static void await_dequeue(Thread *thread) {
    while (thread->queue)
        thread_block(thread, NO_DEADLINE);
}

/* A thread that has queued cannot know that it was the last, so it takes the lock as MARK_HAS_MONITOR. */
static void queue_to_acquire(Thread *thread, Handle object) {
    for (;;) {
        Bucket *bucket = lock_bucket(thread, *object);
        bool acquired = exchange_state(*object, MARK_HAS_MONITOR) == MARK_UNLOCKED;
        thread->queued_on = acquired ? NULL : *object;
        if (!acquired)
            queue_append(&bucket->entering, thread);
        mutex_unlock(&bucket->lock);
        if (!acquired) {
            thread_set_status(thread, STATUS_BLOCKED);
            await_dequeue(thread);
        } else if (thread_is_suspended(
                       thread)) { /* it passes its turn on, or the others would wait for its resumption */
            thread->queued_on = *object;
            release(thread, *object);
            thread_stop_at_poll(thread);
        } else {
            break;
        }
    }
    thread_set_status(thread, STATUS_RUNNABLE);
}

bool monitor_is_held(Thread *thread, Object *object) {
    return mark_state(object_mark(object)) != MARK_UNLOCKED && lock_stack_find(&thread->locks, object);
}

void monitor_enter(Thread *thread, Handle object) {
    bool is_reentry = monitor_is_held(thread, *object);
    if (!is_reentry && !spin_to_acquire(*object))
        queue_to_acquire(thread, object);
    VECTOR_PUSH(&thread->locks, (HeldLock){*object, (uintptr_t)thread->frame, is_reentry, 0});
}

bool monitor_exit(Thread *thread, Object *object) {
    HeldLock *held = lock_stack_find(&thread->locks, object);
    if (!held)
        return false;
    if (!held->is_reentry)
        release(thread, object);
    lock_stack_remove(&thread->locks, held);
    return true;
}

/* The object stays on the lock stack, as it does in a wait. */
void monitor_lend(Thread *thread, Object *object) {
    thread->queued_on = object;
    release(thread, object);
}

void monitor_take_back(Thread *thread, Handle object) { queue_to_acquire(thread, object); }

/* A notified thread moves straight to the entry queue: waking it now would only have it block on the lock. */
bool monitor_notify(Thread *thread, Object *object, bool all) {
    if (!monitor_is_held(thread, object))
        return false;
    if (!mark_hash(object_mark(object)))
        return true;
    Bucket *bucket = lock_bucket(thread, object);
    for (Thread *waiter = queue_find(bucket->waiting.first, object), *next; waiter; waiter = next) {
        next = all ? queue_find(waiter->queue_next, object) : NULL;
        queue_unlink(&bucket->waiting, waiter);
        queue_append(&bucket->entering, waiter);
        thread_set_status(waiter, STATUS_BLOCKED);
        exchange_state(object, MARK_HAS_MONITOR);
    }
    mutex_unlock(&bucket->lock);
    return true;
}

/* The object stays on the lock stack throughout, which keeps the count of re-entries. */
WaitOutcome monitor_wait(Thread *thread, Handle object, uint64_t deadline_ns) {
    if (!monitor_is_held(thread, *object))
        return WAIT_NOT_OWNER;
    if (thread_take_interrupt(thread))
        return WAIT_INTERRUPTED;
    thread_set_status(thread, deadline_ns == NO_DEADLINE ? STATUS_WAITING : STATUS_TIMED_WAITING);
    Bucket *bucket = lock_bucket(thread, *object);
    thread->queued_on = *object;
    queue_append(&bucket->waiting, thread);
    mutex_unlock(&bucket->lock);
    release(thread, *object);

    while (thread->queue == &bucket->waiting && !thread_is_interrupted(thread) && thread_block(thread, deadline_ns))
        continue;
    mutex_lock(&bucket->lock);
    bool notified = thread->queue != &bucket->waiting;
    if (!notified) {
        queue_unlink(&bucket->waiting, thread);
        thread->queue = NULL;
    }
    mutex_unlock(&bucket->lock);
    await_dequeue(thread);
    queue_to_acquire(thread, object);
    /* A notification is never lost to an interrupt (JLS 17.2.4). */
    bool was_interrupted = !notified && thread_take_interrupt(thread);
    return thread_deliver_stop(thread) || !was_interrupted ? WAIT_ENDED : WAIT_INTERRUPTED;
}
