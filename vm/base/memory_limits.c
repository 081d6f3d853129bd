/* memory_limits.c: see memory_limits.h. What runs when memory is short allocates nothing. */
#include "vm/base/memory_limits.h"

#include <midden/platform.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define CUSHION_PART_BYTES (2 * MIB)
#define LEAST_CUSHION_PARTS 12
#define MOST_CUSHION_PARTS 32
#define LIMIT_PER_CUSHION 10

static size_t limit_of(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : SIZE_MAX;
}

/* ---- Room ---- */

/* The columns of /proc/self/statm, which counts pages. */
typedef enum Usage { USAGE_RESERVED = 0, USAGE_COMMITTED = 5 } Usage;

static size_t used_bytes(Usage usage) {
    FILE *file = fopen("/proc/self/statm", "re");
    char line[256] = "", *next = line;
    if (file) {
        next = fgets(line, sizeof line, file);
        fclose(file);
    }
    size_t pages = 0;
    for (Usage column = 0; next && column <= usage; column++)
        pages = strtoull(next, &next, 10);
    return pages * system_page_bytes();
}

static size_t room_under(int resource, Usage usage) {
    size_t limit = limit_of(resource);
    return limit == SIZE_MAX ? limit : limit - size_min(used_bytes(usage), limit);
}

size_t address_space_room(void) { return room_under(RLIMIT_AS, USAGE_RESERVED); }
size_t memory_commit_room(void) { return room_under(RLIMIT_DATA, USAGE_COMMITTED); }

/* ---- The cushion ---- */

static void *_Atomic cushion[MOST_CUSHION_PARTS];

/* The system is asked once, since each class that is loaded needs the answer. */
static size_t lower_limit(void) {
    static atomic_size_t limit;
    if (!limit)
        limit = size_min(limit_of(RLIMIT_AS), limit_of(RLIMIT_DATA));
    return limit;
}

bool memory_is_limited(void) { return lower_limit() != SIZE_MAX; }

static void *take(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static size_t parts_when_whole(void) {
    size_t limit = lower_limit();
    if (limit == SIZE_MAX)
        return 0;
    return size_clamp(limit / LIMIT_PER_CUSHION / CUSHION_PART_BYTES, LEAST_CUSHION_PARTS, MOST_CUSHION_PARTS);
}

static bool refill_first(size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (cushion[i])
            continue;
        void *part = take(CUSHION_PART_BYTES);
        if (!part)
            return false;
        void *absent = NULL;
        if (!atomic_compare_exchange_strong(&cushion[i], &absent, part))
            munmap(part, CUSHION_PART_BYTES);
    }
    return true;
}

bool cushion_refill(void) { return refill_first(parts_when_whole()); }
bool cushion_refill_third(void) { return refill_first(parts_when_whole() / 3); }

bool cushion_spend(void) {
    for (size_t i = MOST_CUSHION_PARTS; i-- > 0;) {
        void *part = atomic_exchange(&cushion[i], NULL);
        if (part)
            return munmap(part, CUSHION_PART_BYTES) == 0;
    }
    return false;
}

bool cushion_make_room(size_t bytes) {
    void *room;
    while (!(room = take(bytes)))
        if (!cushion_spend())
            return false;
    return munmap(room, bytes) == 0;
}

/* ---- Giving up ---- */

enum { LIMIT_TEXT_BYTES = 32 };

/* As `ulimit` prints it. */
static const char *describe_limit(int resource, char text[LIMIT_TEXT_BYTES]) {
    snprintf(text, LIMIT_TEXT_BYTES, "%zu", limit_of(resource) / KIB);
    return limit_of(resource) == SIZE_MAX ? "unlimited" : text;
}

void exit_for_lack_of_memory(const char *action, size_t bytes) {
    char reserved[LIMIT_TEXT_BYTES], committed[LIMIT_TEXT_BYTES];
    exit_with_error("there is insufficient memory for the VM to continue: the system refuses to %s %zu more bytes "
                    "(`ulimit -v` is %s, and `ulimit -d` is %s). A smaller -Xmx leaves more for the rest",
                    action, bytes, describe_limit(RLIMIT_AS, reserved), describe_limit(RLIMIT_DATA, committed));
}
