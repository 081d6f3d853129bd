/* machine.h: what this process may use of the machine, within the limits of its control groups.
 * It takes a few small files to find out, and not the topology. */
#pragma once

#include <midden/platform.h>
#include <sys/types.h>
#include <time.h>

size_t machine_memory_bytes(void);
unsigned machine_processor_count(void);

/* The limits alone, with UINT64_MAX for none. `root` is put before /proc and /sys, and is empty but in tests. */
uint64_t cgroup_memory_limit(const char *root);
uint64_t cgroup_processor_limit(const char *root);

/* Raises the soft limit on open files to the hard one. */
void process_allow_most_files(void);

/* Whether a thread of this process is waiting for an event. One that waits for a disk or a processor is not. */
bool system_thread_sleeps(pid_t system_id);

/* One of the system's clocks, whatever the schedule says. -1 for that of a thread which has ended. */
static inline int64_t system_clock_ns(clockid_t clock) {
    struct timespec time;
    return clock_gettime(clock, &time) == 0 ? time.tv_sec * (int64_t)NS_PER_SECOND + time.tv_nsec : -1;
}
