/* machine.c: see machine.h. It knows both versions of control groups, where they are usually mounted. */
#include "vm/base/machine.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define NO_LIMIT UINT64_MAX

/* ---- One group's limits ---- */

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path ? fopen(path, "re") : NULL;
}

/* The number that is word `index` of a file. "max", -1 and a missing file all mean that there is no limit. */
static uint64_t read_number(const char *folder, const char *name, unsigned index) {
    FILE *file = open_in(folder, name);
    if (!file)
        return NO_LIMIT;
    char word[32] = "";
    for (unsigned i = 0; i <= index; i++)
        if (fscanf(file, "%31s", word) != 1)
            word[0] = '\0';
    fclose(file);
    long long number = strtoll(word, NULL, 10);
    return number > 0 ? (uint64_t)number : NO_LIMIT;
}

typedef uint64_t LimitReader(const char *folder, bool is_unified);

static uint64_t read_memory_limit(const char *folder, bool is_unified) {
    return read_number(folder, is_unified ? "memory.max" : "memory.limit_in_bytes", 0);
}

static uint64_t read_processor_limit(const char *folder, bool is_unified) {
    uint64_t quota = read_number(folder, is_unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota == NO_LIMIT)
        return NO_LIMIT;
    uint64_t period = is_unified ? read_number(folder, "cpu.max", 1) : read_number(folder, "cpu.cfs_period_us", 0);
    return period == NO_LIMIT ? NO_LIMIT : (quota - 1) / period + 1;
}

/* ---- The groups that this process is in ---- */

/* Every group above the process's own limits it too. A container may see only the last of them, at the mount point. */
static uint64_t least_on_path(const char *root, const char *mount, const char *group, LimitReader *read) {
    char folder[PATH_MAX];
    int length =
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, mount, strcmp(group, "/") != 0 ? group : "");
    if (length >= (int)sizeof folder)
        return NO_LIMIT;
    const char *mount_end = folder + strlen(root) + strlen("/sys/fs/cgroup/") + strlen(mount);
    uint64_t least = NO_LIMIT;
    for (char *end = folder + length; end && end >= mount_end; end = strrchr(folder, '/')) {
        *end = '\0';
        least = size_min(least, read(folder, !*mount));
    }
    return least;
}

static bool list_has(char *list, const char *wanted) {
    for (const char *item; (item = strsep(&list, ",")) != NULL;)
        if (strcmp(item, wanted) == 0)
            return true;
    return false;
}

/* Each line is "number:controllers:group". The unified hierarchy's has no controllers. */
static uint64_t cgroup_limit(const char *root, const char *controller, LimitReader *read) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return NO_LIMIT;
    uint64_t least = NO_LIMIT;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        bool is_unified = group && !*controllers;
        if (is_unified || (group && list_has(controllers, controller)))
            least = size_min(least, least_on_path(root, is_unified ? "" : controller, group, read));
    }
    fclose(file);
    return least;
}

uint64_t cgroup_memory_limit(const char *root) { return cgroup_limit(root, "memory", read_memory_limit); }
uint64_t cgroup_processor_limit(const char *root) { return cgroup_limit(root, "cpu", read_processor_limit); }

size_t machine_memory_bytes(void) {
    return size_min((size_t)sysconf(_SC_PHYS_PAGES) * system_page_bytes(), cgroup_memory_limit(""));
}

unsigned machine_processor_count(void) {
    static _Atomic uint64_t quota; /* read once: the class library asks often */
    if (!quota)
        quota = cgroup_processor_limit("");
    cpu_set_t allowed;
    long count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)size_min((size_t)count, quota);
}

void process_allow_most_files(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

/* The state follows the thread's name, which may hold any character, but no more than 15. */
bool system_thread_sleeps(pid_t system_id) {
    char text[64];
    snprintf(text, sizeof text, "/proc/self/task/%d/stat", system_id);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t length = read(file, text, sizeof text);
    close(file);
    const char *name_end = length > 0 ? memrchr(text, ')', (size_t)length) : NULL;
    return name_end && name_end + 2 < text + length && name_end[2] == 'S';
}
