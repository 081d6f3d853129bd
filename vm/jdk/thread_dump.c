/* thread_dump.c: see thread_dump.h. */
#include "vm/jdk/thread_dump.h"

#include "vm/heap/pause.h"
#include "vm/jdk/census.h"
#include "vm/jdk/threads.h"
#include "vm/thread/usage.h"

#include <inttypes.h>
#include <time.h>

#define ADDRESS "0x%016" PRIxPTR

typedef struct StatusWords {
    const char *activity, *state;
} StatusWords;

static StatusWords status_words(ThreadStatus status) {
    switch (status) {
    case STATUS_SLEEPING: return (StatusWords){"waiting on condition", "TIMED_WAITING (sleeping)"};
    case STATUS_WAITING: return (StatusWords){"in Object.wait()", "WAITING (on object monitor)"};
    case STATUS_TIMED_WAITING: return (StatusWords){"in Object.wait()", "TIMED_WAITING (on object monitor)"};
    case STATUS_PARKED: return (StatusWords){"waiting on condition", "WAITING (parking)"};
    case STATUS_TIMED_PARKED: return (StatusWords){"waiting on condition", "TIMED_WAITING (parking)"};
    case STATUS_BLOCKED: return (StatusWords){"waiting for monitor entry", "BLOCKED (on object monitor)"};
    default: return (StatusWords){"runnable", "RUNNABLE"};
    }
}

static void print_name(FILE *out, const ThreadRecord *record, const char *then) {
    OWNED char *name = thread_object_name(*record->object);
    fprintf(out, "\"%s\"%s", name ? name : "", then);
}

static void print_lock(FILE *out, const char *relation, const Object *lock) {
    bool is_mirror = class_of(lock) == KNOWN(Class);
    fprintf(out, "\t- %s <" ADDRESS "> (a %s%s)\n", relation, (uintptr_t)lock, is_mirror ? "java.lang.Class for " : "",
            class_name(is_mirror ? mirror_class(lock) : class_of(lock)));
}

static const char *relation_to_blocker(const ThreadRecord *record) {
    bool is_in_wait = traced_method(record->stack.items[0])->holder == KNOWN(Object);
    return !record->blocker_is_monitor        ? "parking to wait for "
           : record->status != STATUS_BLOCKED ? "waiting on"
           : is_in_wait                       ? "waiting to re-lock in wait()"
                                              : "waiting to lock";
}

static void print_stack(FILE *out, const ThreadRecord *record) {
    size_t next = 0;
    for (int32_t depth = 0; depth < (int32_t)record->stack.count; depth++) {
        OWNED char *place = traced_frame_describe(record->stack.items[depth]);
        fprintf(out, "\tat %s\n", place);
        if (depth == 0 && *record->blocker)
            print_lock(out, relation_to_blocker(record), *record->blocker);
        for (; next < record->monitors.count && record->monitors.items[next].depth <= depth; next++)
            if (record->monitors.items[next].depth != NO_FRAME)
                print_lock(out, "locked", *record->monitors.items[next].object);
    }
    FOR_EACH(monitor, &record->monitors)
        if (monitor->depth == NO_FRAME)
            print_lock(out, "locked through JNI", *monitor->object);
}

static void print_thread(FILE *out, const ThreadRecord *record) {
    const Thread *target = record->thread;
    StatusWords words = status_words(record->status);
    print_name(out, record, " ");
    fprintf(
        out, "#%" PRId64 "%s prio=%d os_prio=0 cpu=%.2fms elapsed=%.2fs tid=" ADDRESS " nid=0x%x %s  [" ADDRESS "]\n",
        record->id, target->is_daemon ? " daemon" : "", FIELD(int32_t, *record->object, Thread, priority),
        (double)thread_cpu_ns(target, true) / NS_PER_MS, (double)(clock_now_ns() - target->created_ns) / NS_PER_SECOND,
        (uintptr_t)target, (unsigned)target->system_id, words.activity, (uintptr_t)target->frame);
    fprintf(out, "   java.lang.Thread.State: %s\n", words.state);
    print_stack(out, record);
    fputc('\n', out);
}

static const ThreadRecord *next_in_cycle(const ThreadRecord *record, const ThreadRecord *first) {
    return record->owner == first ? NULL : record->owner;
}

/* A monitor has no address of its own, so its object's stands for it. */
static void print_deadlock(FILE *out, const ThreadRecord *first) {
    fputs("\nFound one Java-level deadlock:\n=============================\n", out);
    for (const ThreadRecord *record = first; record; record = next_in_cycle(record, first)) {
        uintptr_t address = (uintptr_t)*record->blocker;
        const char *type = class_name(class_of(*record->blocker));
        print_name(out, record, ":\n");
        if (record->blocker_is_monitor)
            fprintf(out, "  waiting to lock monitor " ADDRESS " (object " ADDRESS ", a %s),\n", address, address, type);
        else
            fprintf(out, "  waiting for ownable synchronizer " ADDRESS ", (a %s),\n", address, type);
        fputs("  which is held by ", out);
        print_name(out, record->owner, "\n\n");
    }
    fputs("Java stack information for the threads listed above:\n"
          "===================================================\n",
          out);
    for (const ThreadRecord *record = first; record; record = next_in_cycle(record, first)) {
        print_name(out, record, ":\n");
        print_stack(out, record);
    }
}

static void print_deadlocks(FILE *out, Census *census) {
    unsigned count = census_find_deadlocks(census, false);
    for (unsigned number = 1; number <= count; number++) {
        const ThreadRecord *first = census->items;
        while (first->deadlock != number)
            first++;
        print_deadlock(out, first);
    }
    if (count)
        fprintf(out, "\nFound %u deadlock%s.\n\n", count, count == 1 ? "" : "s");
}

static void print_heading(FILE *out) {
    char date[32];
    time_t now = (time_t)(clock_calendar_ns() / NS_PER_SECOND);
    strftime(date, sizeof date, "%F %T", localtime_r(&now, &(struct tm){0}));
    fprintf(out, "%s\nFull thread dump " PACKAGE_NAME " 64-Bit VM (" PACKAGE_VERSION " interpreted mode):\n\n", date);
}

static void print_heap(FILE *out) {
    Pools pools = heap_pools();
    fputs("Heap\n", out);
    FOR_EACH(pool, &pools)
        fprintf(out, " %-20s total %zuK, used %zuK\n", pool->name, pool->usage.capacity_bytes / KIB,
                pool->usage.used_bytes / KIB);
    fprintf(out, " %-20s used %zuK\n\n", "Metaspace", metaspace_totals.bytes / KIB);
}

/* The text is made in the pause, so that an object has one address throughout. */
static void print_dump(FILE *out) {
    HANDLE_SCOPE(current_thread);
    print_heading(out);
    Census census = census_take(current_thread);
    FOR_EACH(record, &census) {
        census_add_stack(current_thread, record, SIZE_MAX);
        print_thread(out, record);
    }
    print_deadlocks(out, &census);
    print_heap(out);
    census_free(&census);
}

void thread_dump_print(Thread *thread) { pause_and_print(thread, "Thread Dump", print_dump); }
