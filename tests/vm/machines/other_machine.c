/* other_machine.c: a library for LD_PRELOAD that makes this machine look like another to the VM, and to nothing else.
 *
 *   OLD_KERNEL=1        Linux 5.10, which has neither MADV_POPULATE_WRITE nor perf's inherit_thread
 *   NO_HUGE_PAGES=1     a kernel without transparent huge pages
 *   PAGE_BYTES=N        larger pages. Each piece of memory that is given back is reported on stderr
 *   PMU_FOLDER=PATH     the PMUs that sysfs lists, which are those of a hybrid processor
 *   FIRST_PROCESSOR=N   where a hardware event counts if it names no PMU, as Intel's do only on the large cores
 *
 * A PMU of type 100 + N is processor N's. Each of its events counts the page faults on that processor, so the kernel
 * itself works out the time for which the event was enabled and running. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))
#define POPULATE_WRITE 23
#define PMU_TYPE_OF_PROCESSOR_0 100

static bool is_in_vm(const void *address) {
    Dl_info place;
    return dladdr(address, &place) && strstr(place.dli_fname, "libjvm.so");
}

static long setting(const char *name) {
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 0;
}

static int refuse(void) {
    errno = EINVAL;
    return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library has reserved names */

/* ---- Pages ---- */

long sysconf(int name) {
    bool is_pretended = name == _SC_PAGESIZE && setting("PAGE_BYTES") && is_in_vm(__builtin_return_address(0));
    return is_pretended ? setting("PAGE_BYTES") : __sysconf(name);
}

/* As the kernel does, it refuses an address within a page, and rounds the length up. */
int madvise(void *start, size_t bytes, int advice) {
    if ((advice == POPULATE_WRITE && setting("OLD_KERNEL")) || (advice == MADV_HUGEPAGE && setting("NO_HUGE_PAGES")))
        return refuse();
    size_t page_bytes = (size_t)setting("PAGE_BYTES");
    if (page_bytes && advice == MADV_DONTNEED && is_in_vm(__builtin_return_address(0))) {
        dprintf(STDERR_FILENO, "gives back %s\n", ((uintptr_t)start | bytes) % page_bytes ? "a part" : "whole pages");
        if ((uintptr_t)start % page_bytes)
            return refuse();
        bytes = (bytes + page_bytes - 1) / page_bytes * page_bytes;
    }
    return (int)syscall(SYS_madvise, start, bytes, advice);
}

/* ---- Counters ---- */

static const char *redirect(const char *path, char buffer[PATH_MAX]) {
    static const char real_folder[] = "/sys/bus/event_source/devices";
    if (!getenv("PMU_FOLDER") || strncmp(path, real_folder, strlen(real_folder)) != 0)
        return path;
    snprintf(buffer, PATH_MAX, "%s%s", getenv("PMU_FOLDER"), path + strlen(real_folder));
    return buffer;
}

DIR *opendir(const char *path) { return REAL(opendir)(redirect(path, (char[PATH_MAX]){0})); }
FILE *fopen(const char *path, const char *mode) { return REAL(fopen)(redirect(path, (char[PATH_MAX]){0}), mode); }

static long open_event(struct perf_event_attr event, long thread, long processor, long group, long flags) {
    if (event.inherit_thread && setting("OLD_KERNEL"))
        return refuse();
    if (event.type != PERF_TYPE_SOFTWARE && getenv("PMU_FOLDER")) {
        long pmu_type = event.type == PERF_TYPE_RAW ? 0 : (long)(event.config >> 32);
        processor = pmu_type ? pmu_type - PMU_TYPE_OF_PROCESSOR_0 : setting("FIRST_PROCESSOR");
        event.type = PERF_TYPE_SOFTWARE;
        event.config = PERF_COUNT_SW_PAGE_FAULTS;
    }
    event.size = sizeof event;
    return REAL(syscall)(SYS_perf_event_open, &event, thread, processor, group, flags);
}

long syscall(long number, ...) {
    long words[6];
    va_list arguments;
    va_start(arguments, number);
    for (size_t i = 0; i < 6; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);
    if (number != SYS_perf_event_open)
        return REAL(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
    const struct perf_event_attr *given = (void *)words[0];
    struct perf_event_attr event = {0};
    memcpy(&event, given, given->size < sizeof event ? given->size : sizeof event);
    return open_event(event, words[1], words[2], words[3], words[4]);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
