/* consumers.c: see consumers.h. A wait is counted in ticks, so that a pause or a stopped process does not use it up. */
#include "vm/heap/consumers.h"

#include "vm/heap/pending.h"
#include "vm/thread/blocking.h"

#include <midden/report.h>

#define TICK_NS NS_PER_MS
#define MOST_TICKS 1000

/* The consumers are taken to be stuck after so many ticks with no progress. A queue that no thread has ever waited on
 * is at best polled now and then, and usually belongs to a WeakHashMap that is not in use. */
#define PATIENCE_TICKS 250
#define UNSERVED_PATIENCE_TICKS 25

/* A consumer that is short of memory gives up much sooner, since the others may be waiting for it. */
#define MOST_CONSUMER_TICKS 10

/* A queue is busy from an enqueue until its consumer has emptied it. Its `busyEpoch` is then the present epoch, negated
 * if it is not served. Queues can be forgotten or die, so giving up on the busy ones begins an epoch in which none is.
 */
static Mutex lock;
static _Atomic int16_t epoch = 1;
static _Atomic size_t busy_served_count, busy_unserved_count;

static _Atomic uint64_t enqueued_count, progress;
static Thread *_Atomic latest_remover;
static _Thread_local bool is_remover;

static void count_busy(int16_t busy_epoch, int change) {
    busy_served_count += busy_epoch == epoch ? change : 0;
    busy_unserved_count += busy_epoch == -epoch ? change : 0;
}

static int16_t busy_epoch_for(Object *queue, bool is_busy) {
    return (int16_t)(!is_busy ? 0 : FIELD(_Atomic bool, queue, ReferenceQueue, isServed) ? epoch : -epoch);
}

static void set_busy(Object *queue, bool is_busy) {
    _Atomic int16_t *busy_epoch = &FIELD(_Atomic int16_t, queue, ReferenceQueue, busyEpoch);
    if (*busy_epoch == busy_epoch_for(queue, is_busy))
        return;
    progress += !is_busy;
    mutex_lock(&lock);
    int16_t former = atomic_exchange(busy_epoch, busy_epoch_for(queue, is_busy));
    count_busy(*busy_epoch, +1);
    count_busy(former, -1);
    mutex_unlock(&lock);
}

static void give_up_on_busy_queues(void) {
    mutex_lock(&lock);
    epoch = (int16_t)(epoch % INT16_MAX + 1);
    busy_served_count = busy_unserved_count = 0;
    mutex_unlock(&lock);
}

void consumers_note_enqueue(Object *queue) {
    enqueued_count++;
    set_busy(queue, true);
}

void consumers_note_remove(Object *queue) {
    atomic_store_explicit(&FIELD(_Atomic bool, queue, ReferenceQueue, isServed), true, memory_order_relaxed);
    is_remover = true;
}

/* A remover has finished with the last reference only when it comes back for another. Others do not come back. */
void consumers_note_poll(Object *queue) {
    int64_t length = FIELD(int64_t, queue, ReferenceQueue, queueLength);
    set_busy(queue, length > (is_remover ? 0 : 1));
    if (length == 0)
        return;
    progress++;
    if (is_remover && latest_remover != current_thread)
        latest_remover = current_thread;
}

uint64_t consumers_progress(void) { return progress + reference_handler_round_count(); }

/* 0 if there is nothing to wait for. The handler comes first, since it makes queues busy. */
static unsigned patience_ticks(void) {
    if (reference_handler_is_busy() || busy_served_count > 0)
        return PATIENCE_TICKS;
    return busy_unserved_count > 0 ? UNSERVED_PATIENCE_TICKS : 0;
}

static void sleep_for_a_tick(Thread *thread) {
    for (uint64_t deadline_ns = clock_now_ns() + TICK_NS; thread_block(thread, deadline_ns);)
        continue;
}

void consumers_await(Thread *thread) {
    uint64_t start_ns = clock_now_ns();
    unsigned ticks = 0;
    for (unsigned idle_ticks = 0, patience; ticks < MOST_TICKS && (patience = patience_ticks()) > 0; ticks++) {
        if (ticks >= MOST_CONSUMER_TICKS && (thread == latest_remover || reference_handler_is(thread)))
            break;
        if (idle_ticks >= patience) {
            give_up_on_busy_queues();
            break;
        }
        uint64_t events = enqueued_count + progress;
        sleep_for_a_tick(thread);
        idle_ticks = enqueued_count + progress == events ? idle_ticks + 1 : 0;
    }
    if (ticks > 0)
        host_report_stall("Reference Processing", start_ns);
}
