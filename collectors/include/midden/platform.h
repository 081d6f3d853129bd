/* platform.h: threads, locks, time, chance and native memory.
 * The VM and its collectors reach these only through here, so that one scheduler can stand behind all of them. */
#pragma once

#include <midden/base.h>
#include <pthread.h>

/* The VM exports these for plug-ins, and the JDK loads it ahead of every JNI library. Under these short names they
 * would replace a library's own functions of the same name. */
#pragma redefine_extname fatal midden_fatal
#pragma redefine_extname exit_with_error midden_exit_with_error
#pragma redefine_extname mutex_lock midden_mutex_lock
#pragma redefine_extname mutex_try_lock midden_mutex_try_lock
#pragma redefine_extname mutex_unlock midden_mutex_unlock
#pragma redefine_extname condition_wait midden_condition_wait
#pragma redefine_extname condition_wait_until midden_condition_wait_until
#pragma redefine_extname condition_signal midden_condition_signal
#pragma redefine_extname condition_broadcast midden_condition_broadcast
#pragma redefine_extname task_start midden_task_start
#pragma redefine_extname spin_pause midden_spin_pause
#pragma redefine_extname random_seed midden_random_seed
#pragma redefine_extname random_next midden_random_next
#pragma redefine_extname native_free midden_native_free

#pragma GCC visibility push(default)

/* Prints the message and aborts: for broken invariants, never for a user's mistake. */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1);

/* Prints the message and exits with status 1: for when the system refuses something that the VM cannot do without. */
_Noreturn void exit_with_error(const char *format, ...) PRINTF_LIKE(1);

/* Zeroed memory is an unlocked Mutex, or a Condition that nobody waits on. */
typedef struct Mutex {
    pthread_mutex_t native;
} Mutex;
typedef struct Condition {
    pthread_cond_t native;
} Condition;

void mutex_lock(Mutex *mutex);
bool mutex_try_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);

#define NO_DEADLINE UINT64_MAX
#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_SECOND UINT64_C(1000000000)

/* Both may wake early. `deadline_ns` is on clock_now_ns's scale; the result is false once it has passed. */
void condition_wait(Condition *condition, Mutex *mutex);
bool condition_wait_until(Condition *condition, Mutex *mutex, uint64_t deadline_ns);
void condition_signal(Condition *condition);
void condition_broadcast(Condition *condition);

/* What a new thread runs. Embed it in the thread's own state, which must outlive the call of `run`. */
typedef struct Task {
    void (*run)(struct Task *self);
} Task;

/* Starts a detached thread. Returns 0, or the errno value that says why the system refused. */
int task_start(Task *task, size_t stack_bytes);

/* One turn of a busy wait, and giving up the processor. */
void spin_pause(void);
void yield_processor(void);

/* As if each thread of the process ran a sequentially consistent fence. It takes microseconds, and spares the other
 * threads fences of their own, where this is the rare side of a handshake. */
void fence_every_thread(void);

/* The hardware threads that this process may run on, and the cores that they belong to. */
typedef struct Topology {
    unsigned processors, cores;
} Topology;

/* The first call takes milliseconds. */
Topology processor_topology(void);

uint64_t clock_now_ns(void);      /* monotonic */
uint64_t clock_calendar_ns(void); /* since 1970 */

/* A seed that differs from call to call, and the next number of the sequence that a seed starts. */
uint64_t random_seed(void);
uint64_t random_next(uint64_t *state);

/* Each purpose has a jemalloc arena of its own. */
typedef enum MemoryPurpose {
    MEMORY_RUNTIME,   /* threads, handles, monitors, scratch space */
    MEMORY_METADATA,  /* classes, symbols, translated code */
    MEMORY_COLLECTOR, /* work lists and side tables */
    MEMORY_PURPOSE_COUNT,
} MemoryPurpose;

/* Neither fails: if the system has no more memory, the VM exits with an error. Only native_allocate zeroes. */
void *native_allocate(MemoryPurpose purpose, size_t bytes) __attribute__((returns_nonnull));
void *native_resize(MemoryPurpose purpose, void *memory, size_t bytes) __attribute__((returns_nonnull));
void native_free(void *memory);

/* ---- Pages ----
 * Memory is reserved, then committed, then touched. Reserving takes only addresses, which `ulimit -v` limits.
 * Committing makes pages writable, which counts towards `ulimit -d` and the kernel's overcommit limit. Touching a page
 * makes it resident. */

#define HUGE_PAGE_BYTES (2 * MIB)
#define ANY_ADDRESS UINTPTR_MAX

/* 4 KB on x86-64, and up to 64 KB elsewhere. */
size_t system_page_bytes(void);

/* Both map zeroed pages. The range starts on a huge page and ends at or below `address_limit`, and is empty if there is
 * no room. The first commits all of it. The second commits none: it may be read, but not written. */
Range address_space_reserve(size_t bytes, uintptr_t address_limit);
Range address_space_reserve_uncommitted(size_t bytes, uintptr_t address_limit);

/* Reserves a table that has `entry_bytes` for each `block_bytes` of the covered range. An entry is committed when what
 * it stands for is. If there is no room, the VM exits with an error. */
Range address_space_reserve_table(Range covered, size_t block_bytes, size_t entry_bytes);

void address_space_release(Range range);

/* Commits the huge pages that the range overlaps, until they are released. It is quick if they are committed already.
 * If the system refuses, the first returns false, and the second exits with an error. */
bool address_space_try_commit(Range range);
void address_space_commit(Range range);

/* Commits and touches the range. Its contents stay as they are, so other threads may be using it. */
void address_space_touch(Range range);

/* Says that this part of the heap will be needed soon, as by the next pause. Where page faults are slow, a thread of
 * the host's then touches a few of its pages, so call this again and again. False if it is no use to ask for more now.
 */
bool address_space_prepare(Range range);

/* How many more bytes `ulimit -v` lets the process reserve, or SIZE_MAX. */
size_t address_space_room(void);

#pragma GCC visibility pop
