/* platform.c: the threads, locks, clocks and random numbers of <midden/platform.h>, on POSIX or by the schedule. */
#include <midden/platform.h>

#include "vm/base/fault_stack.h"
#include "vm/base/machine.h"
#include "vm/base/memory_limits.h"
#include "vm/base/repeatable.h"
#include "vm/base/schedule.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <sched.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

__attribute__((format(printf, 2, 0))) static void say(const char *heading, const char *format, va_list arguments) {
    fputs(heading, stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void fatal(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("Midden: fatal error: ", format, arguments);
    va_end(arguments);
    abort();
}

void exit_with_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("Error: ", format, arguments);
    va_end(arguments);
    _exit(1);
}

/* Virtual times. The calendar starts with 2025. */
#define SPIN_WORK (20 * PS_PER_NS)
#define YIELD_WORK (500 * PS_PER_NS)
#define CALENDAR_ORIGIN_NS (1735689600 * NS_PER_SECOND)

void mutex_lock(Mutex *mutex) {
    if (UNLIKELY(schedule_is_on))
        schedule_lock(mutex);
    else
        pthread_mutex_lock(&mutex->native);
}

bool mutex_try_lock(Mutex *mutex) { return pthread_mutex_trylock(&mutex->native) == 0; }

void mutex_unlock(Mutex *mutex) {
    if (UNLIKELY(schedule_is_on))
        schedule_unlock(mutex);
    else
        pthread_mutex_unlock(&mutex->native);
}

void condition_signal(Condition *condition) {
    if (schedule_is_on)
        schedule_wake(condition, 1);
    else
        pthread_cond_signal(&condition->native);
}

void condition_broadcast(Condition *condition) {
    if (schedule_is_on)
        schedule_wake(condition, SIZE_MAX);
    else
        pthread_cond_broadcast(&condition->native);
}

void condition_wait(Condition *condition, Mutex *mutex) { condition_wait_until(condition, mutex, NO_DEADLINE); }

bool condition_wait_until(Condition *condition, Mutex *mutex, uint64_t deadline_ns) {
    if (schedule_is_on)
        return schedule_wait(condition, mutex, deadline_ns);
    if (deadline_ns == NO_DEADLINE)
        return pthread_cond_wait(&condition->native, &mutex->native) == 0;
    struct timespec deadline = {(time_t)(deadline_ns / NS_PER_SECOND), (long)(deadline_ns % NS_PER_SECOND)};
    return pthread_cond_clockwait(&condition->native, &mutex->native, CLOCK_MONOTONIC, &deadline) != ETIMEDOUT;
}

static void *run_task(void *argument) {
    Task *task = argument;
    fault_stack_prepare();
    task->run(task);
    return NULL;
}

/* Under a limit, the parent makes room for the new thread's first allocation, and takes no more until that is done. */
typedef struct Launch {
    Task *task;
    sem_t has_allocated;
} Launch;

static void *run_launched_task(void *argument) {
    Launch *launch = argument;
    Task *task = launch->task;
    fault_stack_prepare();
    sem_post(&launch->has_allocated);
    task->run(task);
    return NULL;
}

static int launch_and_wait(Task *task, const pthread_attr_t *attributes) {
    Launch launch = {task};
    sem_init(&launch.has_allocated, 0, 0);
    int error = pthread_create(&(pthread_t){0}, attributes, run_launched_task, &launch);
    while (!error && sem_wait(&launch.has_allocated) != 0)
        continue;
    sem_destroy(&launch.has_allocated);
    return error;
}

int task_start(Task *task, size_t stack_bytes) {
    bool is_limited = memory_is_limited();
    if (is_limited && !cushion_make_room(stack_bytes + FIRST_ALLOCATION_BYTES))
        return ENOMEM;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    int error = pthread_attr_setstacksize(&attributes, stack_bytes);
    if (!error)
        error = schedule_is_on ? schedule_start_task(task, &attributes)
                : is_limited   ? launch_and_wait(task, &attributes)
                               : pthread_create(&(pthread_t){0}, &attributes, run_task, task);
    pthread_attr_destroy(&attributes);
    return error;
}

void spin_pause(void) {
    if (schedule_is_on) {
        schedule_work(SPIN_WORK);
        return;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

void yield_processor(void) {
    if (!schedule_is_on) {
        sched_yield();
        return;
    }
    turn_is_over_after(YIELD_WORK);
    schedule_end_turn();
}

/* The first call fails, since a process must register. */
void fence_every_thread(void) {
    while (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0)
        if (errno != EPERM || syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) != 0)
            exit_with_error("the VM needs the membarrier system call of Linux 4.14, which fails: %s", strerror(errno));
}

uint64_t clock_now_ns(void) { return schedule_is_on ? schedule_now_ns() : (uint64_t)system_clock_ns(CLOCK_MONOTONIC); }
uint64_t clock_calendar_ns(void) {
    return schedule_is_on ? CALENDAR_ORIGIN_NS + schedule_now_ns() : (uint64_t)system_clock_ns(CLOCK_REALTIME);
}

/* SplitMix64 (Steele, Lea and Flood, 2014). */
uint64_t random_next(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static _Atomic uint64_t next_seed;

void random_reseed(uint64_t seed) { next_seed = random_next(&seed); }

/* The same seeds in every run, so that a single-threaded program's identity hashes repeat, as they do on HotSpot. */
uint64_t random_seed(void) {
    uint64_t state = next_seed++;
    return random_next(&state);
}
