/* schedule.c: see schedule.h. Every choice comes from one random sequence, and no list is ordered by address. */
#include "vm/base/schedule.h"

#include "vm/base/fault_stack.h"
#include "vm/base/machine.h"
#include "vm/base/vector.h"

#include <sched.h>
#include <semaphore.h>
#include <unistd.h>

#define SHORTEST_TURN_NS 8
#define BUCKET_COUNT 1021

/* Programs take the clock's first reading for a seed, so it varies, and like a real one it is far from 0. */
#define EARLIEST_START_NS (1000 * NS_PER_SECOND)

typedef enum Standing {
    STANDING_IN,    /* it has the turn, is ready for one, or waits for another thread or a deadline */
    STANDING_AWAY,  /* the system kept it asleep during its turn */
    STANDING_ASIDE, /* by its own choice, or it has not joined yet */
} Standing;

typedef struct Runner {
    sem_t turn;
    Task *task;
    _Atomic pid_t system_id;
    Standing standing;
    atomic_bool is_back;
    bool is_restless; /* it is away, but has been seen computing */

    uintptr_t awaited; /* the address of a Mutex or a Condition */
    uint64_t deadline_ns;
    bool timed_out;

    Picoseconds *meter;
    _Atomic uintptr_t *alarm;
    uintptr_t alarm_bit;
} Runner;

typedef VECTOR(Runner *) Runners;

bool schedule_is_on;
Picoseconds turn_work_left = INT64_MAX;

static ScheduleConfig settings;
static pthread_key_t exit_key;
static _Thread_local Runner *own;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the rest */
static uint64_t random_state, turns_begun;
static Runner *holder; /* NULL while no thread can run */
static Runners ready, timed, away, waiting[BUCKET_COUNT];
static uint64_t folded_ns, idle_ns;
static Picoseconds left_when_charged = INT64_MAX, unfolded_work, total_work;

/* ---- Time ---- */

static Picoseconds work_per_ns(void) { return PS_PER_NS * (Picoseconds)size_min(ready.count + 1, settings.processors); }

static void charge(void) {
    Picoseconds spent = left_when_charged - turn_work_left;
    left_when_charged -= spent;
    unfolded_work += spent;
    total_work += spent;
    if (holder && holder->meter)
        *holder->meter += spent;
}

/* Reading the clock rounds nothing away, so that a log or a trace does not change the run. */
static uint64_t now_ns(void) {
    charge();
    return folded_ns + (uint64_t)(unfolded_work / work_per_ns());
}

/* Must precede any change to the number of threads that can run. */
static void fold_time(void) {
    folded_ns = now_ns();
    unfolded_work = 0;
}

static uint64_t earliest_deadline(void) {
    uint64_t earliest = NO_DEADLINE;
    FOR_EACH(runner, &timed)
        earliest = size_min(earliest, (*runner)->deadline_ns);
    return earliest;
}

/* Each order of magnitude is as likely as any other: short turns find races, and long ones take most of the time. */
static Picoseconds draw_turn(void) {
    unsigned doublings = 63 - (unsigned)__builtin_clzll(size_max(settings.longest_turn_ns / SHORTEST_TURN_NS, 1));
    uint64_t most_ns = settings.longest_turn_ns >> random_next(&random_state) % (doublings + 1);
    return (Picoseconds)(1 + random_next(&random_state) % most_ns) * PS_PER_NS;
}

static void limit_turn(Picoseconds most) {
    charge();
    if (most < turn_work_left)
        left_when_charged = turn_work_left = most;
}

/* ---- Who can run ---- */

static Runners *bucket_of(uintptr_t awaited) { return &waiting[awaited / sizeof(uintptr_t) % BUCKET_COUNT]; }

static void make_ready(Runner *runner) {
    fold_time();
    runner->standing = STANDING_IN;
    VECTOR_PUSH(&ready, runner);
    limit_turn(draw_turn());
}

static void wake(uintptr_t awaited, size_t most) {
    Runners *bucket = bucket_of(awaited);
    size_t woken = 0;
    FOR_EACH(runner, bucket) {
        if ((*runner)->awaited == awaited && woken++ < most) {
            (*runner)->awaited = 0;
            make_ready(*runner);
        }
    }
    if (woken) {
        VECTOR_REMOVE_IF(bucket, runner, !(*runner)->awaited);
        VECTOR_REMOVE_IF(&timed, runner, !(*runner)->awaited);
    }
}

static void wake_the_overdue(void) {
    FOR_EACH(runner, &timed) {
        if ((*runner)->deadline_ns > now_ns())
            continue;
        Runners *bucket = bucket_of((*runner)->awaited);
        VECTOR_REMOVE_IF(bucket, other, *other == *runner);
        (*runner)->awaited = 0;
        (*runner)->timed_out = true;
        make_ready(*runner);
    }
    VECTOR_REMOVE_IF(&timed, runner, !(*runner)->awaited);
}

#define MOST_GLANCES_AT_THE_RESTLESS 20000

/* One that the last turn woke, by writing to its pipe say, is on its way back. Waiting for it makes that repeatable. */
static void admit_the_returning(void) {
    FOR_EACH(entry, &away) {
        Runner *runner = *entry;
        for (unsigned glances = 0; !runner->is_back && !runner->is_restless && !system_thread_sleeps(runner->system_id);
             sched_yield())
            runner->is_restless = ++glances == MOST_GLANCES_AT_THE_RESTLESS;
        if (atomic_exchange(&runner->is_back, false))
            make_ready(runner);
    }
    VECTOR_REMOVE_IF(&away, runner, (*runner)->standing == STANDING_IN);
}

/* While a thread is away, time passes at its real speed, or a wait for that thread would end at once. */
static void skip_idle_time(void) {
    uint64_t skipped = away.count || ready.count ? idle_ns : NO_DEADLINE, deadline = earliest_deadline();
    if (ready.count || (deadline != NO_DEADLINE && deadline - size_min(folded_ns, deadline) <= skipped)) {
        folded_ns += size_min(skipped, deadline - size_min(folded_ns, deadline));
        idle_ns = 0;
    }
}

/* The last holder is already in whichever list it belongs. */
static void pass_turn(void) {
    fold_time();
    holder = NULL;
    admit_the_returning();
    skip_idle_time();
    wake_the_overdue();
    if (!ready.count)
        return;
    Runner **chosen = &ready.items[random_next(&random_state) % ready.count];
    holder = *chosen;
    *chosen = ready.items[--ready.count];
    turns_begun++;
    left_when_charged = turn_work_left = draw_turn();
    limit_turn((Picoseconds)size_min(earliest_deadline() - folded_ns, settings.longest_turn_ns) * work_per_ns());
    sem_post(&holder->turn);
}

/* ---- Having the turn ---- */

static Runner *runner_create(Task *task) {
    Runner *runner = native_allocate(MEMORY_RUNTIME, sizeof *runner);
    sem_init(&runner->turn, 0, 0);
    runner->task = task;
    runner->standing = STANDING_ASIDE;
    return runner;
}

static void become(Runner *runner) {
    own = runner;
    runner->system_id = gettid();
    pthread_setspecific(exit_key, runner);
}

static void await_turn(void) {
    while (sem_wait(&own->turn) != 0)
        continue;
}

/* Returns with the lock and the turn. A thread may be given the turn before it asks, so a wake-up proves nothing. */
static void enter(void) {
    if (!own)
        become(runner_create(NULL));
    own->is_back = true;
    pthread_mutex_lock(&lock);
    while (holder != own) {
        if (own->standing == STANDING_ASIDE)
            make_ready(own);
        if (!holder)
            pass_turn();
        pthread_mutex_unlock(&lock);
        await_turn();
        own->is_back = true;
        pthread_mutex_lock(&lock);
    }
    own->is_back = false;
}

static void leave(void) { pthread_mutex_unlock(&lock); }

/* Gives up the lock and the turn, and returns with both. */
static void switch_away(void) {
    pass_turn();
    leave();
    await_turn();
    enter();
}

static bool block(uintptr_t awaited, uint64_t deadline_ns) {
    own->awaited = awaited;
    own->deadline_ns = deadline_ns;
    own->timed_out = false;
    VECTOR_PUSH(bucket_of(awaited), own);
    if (deadline_ns != NO_DEADLINE)
        VECTOR_PUSH(&timed, own);
    switch_away();
    return !own->timed_out;
}

static void acquire(Mutex *mutex) {
    while (pthread_mutex_trylock(&mutex->native) != 0)
        block((uintptr_t)mutex, NO_DEADLINE);
}

static void release(Mutex *mutex) {
    pthread_mutex_unlock(&mutex->native);
    wake((uintptr_t)mutex, 1);
}

static void *run_task(void *runner) {
    become(runner);
    await_turn();
    fault_stack_prepare();
    own->task->run(own->task);
    return NULL;
}

static void at_thread_exit(void *runner) {
    enter();
    pass_turn();
    leave();
    own = NULL;
    native_free(runner);
}

/* ---- The sentry: the one thread outside the schedule ---- */

/* It is slow to act at first, so that a brief wait for a terminal changes nothing. */
typedef struct Patience {
    unsigned microseconds, glances;
} Patience;

static void send_holder_away(void) {
    holder->standing = STANDING_AWAY;
    holder->is_restless = false;
    if (holder->alarm)
        *holder->alarm |= holder->alarm_bit;
    VECTOR_PUSH(&away, holder);
    pass_turn();
}

static void *keep_watch(void *unused) {
    Patience patience = {10000, 5};
    uint64_t turn = 0;
    unsigned glances_asleep = 0;
    for (pid_t watched = 0;; usleep(patience.microseconds)) {
        bool sleeps = watched && system_thread_sleeps(watched);
        pthread_mutex_lock(&lock);
        glances_asleep = turn == turns_begun ? glances_asleep + sleeps : 0;
        if (!holder && away.count) {
            idle_ns += patience.microseconds * UINT64_C(1000);
            pass_turn();
        } else if (holder && sleeps && glances_asleep >= patience.glances) {
            send_holder_away();
            patience = (Patience){500, 2};
        }
        turn = turns_begun;
        watched = holder ? holder->system_id : 0;
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

/* ---- The interface ---- */

int schedule_start(ScheduleConfig config) {
    settings = config;
    random_state = settings.seed;
    folded_ns = EARLIEST_START_NS + random_next(&random_state) % EARLIEST_START_NS;
    pthread_key_create(&exit_key, at_thread_exit);
    schedule_is_on = true;
    left_when_charged = turn_work_left;
    schedule_rejoin();
    pthread_t sentry;
    return pthread_create(&sentry, NULL, keep_watch, NULL);
}

void schedule_end_turn(void) {
    enter();
    fold_time();
    VECTOR_PUSH(&ready, own);
    switch_away();
    leave();
}

uint64_t schedule_now_ns(void) {
    enter();
    uint64_t now = now_ns();
    leave();
    return now;
}

void schedule_set_meter(Picoseconds *meter) {
    if (!schedule_is_on)
        return;
    enter();
    charge();
    own->meter = meter;
    leave();
}

Picoseconds schedule_total_work(void) {
    enter();
    charge();
    Picoseconds work = total_work;
    leave();
    return work;
}

int schedule_start_task(Task *task, const pthread_attr_t *attributes) {
    Runner *runner = runner_create(task);
    pthread_t thread;
    int error = pthread_create(&thread, attributes, run_task, runner);
    enter();
    if (error)
        native_free(runner);
    else
        make_ready(runner);
    leave();
    return error;
}

void schedule_lock(Mutex *mutex) {
    enter();
    acquire(mutex);
    leave();
}

void schedule_unlock(Mutex *mutex) {
    enter();
    release(mutex);
    leave();
}

bool schedule_wait(const Condition *condition, Mutex *mutex, uint64_t deadline_ns) {
    enter();
    release(mutex);
    bool in_time = block((uintptr_t)condition, deadline_ns);
    acquire(mutex);
    leave();
    return in_time;
}

void schedule_wake(const Condition *condition, size_t most) {
    enter();
    wake((uintptr_t)condition, most);
    leave();
}

void schedule_set_alarm(_Atomic uintptr_t *word, uintptr_t bit) {
    if (!schedule_is_on)
        return;
    enter();
    own->alarm = word;
    own->alarm_bit = bit;
    leave();
}

void schedule_step_aside(void) {
    if (!schedule_is_on)
        return;
    enter();
    own->standing = STANDING_ASIDE;
    pass_turn();
    leave();
}

void schedule_rejoin(void) {
    if (!schedule_is_on)
        return;
    enter();
    leave();
}
