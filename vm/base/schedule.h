/* schedule.h: -XX:+Deterministic. Threads take turns, one at a time, in an order and for amounts of work that a seed
 * decides. While it is on, <midden/platform.h> blocks, wakes and tells the time through here.
 *
 * The clock runs as if the threads that can run were sharing a number of processors, and when none can, it jumps to the
 * next deadline. A thread that was not started here joins in at its first call, and every thread leaves as it exits. */
#pragma once

#include <midden/platform.h>
#include <midden/stage.h>

typedef int64_t Picoseconds;
#define PS_PER_NS INT64_C(1000)

typedef struct ScheduleConfig {
    uint64_t seed;
    unsigned processors;
    uint64_t longest_turn_ns;
} ScheduleConfig;

extern __attribute__((visibility("hidden"))) bool schedule_is_on;

/* Requires that no other thread has used the platform. Returns 0, or an errno value. */
int schedule_start(ScheduleConfig config);

/* ---- Work, which is all that takes time ---- */

extern __attribute__((visibility("hidden"))) Picoseconds turn_work_left;

/* True if the caller must now call schedule_end_turn. While the schedule is off, that takes months. */
ALWAYS_INLINE Word staged_turn_is_over_after(Stage *s, Word work) {
    Word left = word_subtract(s, LOAD_GLOBAL(s, turn_work_left), work);
    word_store(s, sizeof turn_work_left, known(s, &turn_work_left), left);
    return word_is_above(s, left, known(s, INT64_MAX));
}
ALWAYS_INLINE bool turn_is_over_after(Picoseconds work) {
    return UNLIKELY(staged_turn_is_over_after(NULL, WORD_OF(work)).bits);
}
void schedule_end_turn(void);

ALWAYS_INLINE void schedule_work(Picoseconds work) {
    if (turn_is_over_after(work))
        schedule_end_turn();
}

uint64_t schedule_now_ns(void);

/* The calling thread's work is added to `*meter`, unless that is NULL. */
void schedule_set_meter(Picoseconds *meter);

/* Brings the meters up to date, and returns the work of all threads. */
Picoseconds schedule_total_work(void);

/* ---- The platform's other functions ---- */

int schedule_start_task(Task *task, const pthread_attr_t *attributes);
void schedule_lock(Mutex *mutex);
void schedule_unlock(Mutex *mutex);
bool schedule_wait(const Condition *condition, Mutex *mutex, uint64_t deadline_ns);
void schedule_wake(const Condition *condition, size_t most);

/* ---- The world outside ---- */

/* A thread that the system keeps asleep, in a read from a pipe say, loses its turn. This bit is then set in its word,
 * so that it can call schedule_rejoin as soon as it is back. NULL is no word. */
void schedule_set_alarm(_Atomic uintptr_t *word, uintptr_t bit);

/* Gives up the turn, for a wait that may well last for ever, and that the clock is to ignore. */
void schedule_step_aside(void);

/* Returns when the calling thread has the turn. All three do nothing while the schedule is off. */
void schedule_rejoin(void);
