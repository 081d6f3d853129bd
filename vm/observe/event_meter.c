/* event_meter.c: see event_meter.h. */
#include "vm/observe/event_meter.h"

#include "vm/base/messages.h"
#include "vm/observe/core_kinds.h"

#include <errno.h>
#include <perfmon/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Where a generic event's `config` names the PMU that is to count it. */
#define PMU_TYPE_SHIFT 32
#define ANY_PMU 0

/* A thread's groups start one after another, so their times do not add up exactly. */
#define MOST_UNCOUNTED_NS NS_PER_MS

EventList metered_events;

/* Events that the kernel starts, stops and reads together. The first leads. */
typedef struct EventGroup {
    bool is_on_core;
    unsigned count;
    int descriptors[MOST_EVENTS];
    uint8_t indexes[MOST_EVENTS]; /* in metered_events */
} EventGroup;

/* ---- Kinds of event ---- */

static const CoreKinds *core_kinds(void) {
    static CoreKinds kinds;
    static bool are_known; /* first asked for while the VM has one thread */
    if (!are_known)
        kinds = core_kinds_find();
    are_known = true;
    return &kinds;
}

/* The kernel translates it for whichever PMU it is opened on. */
static bool is_generic(const struct perf_event_attr *event) {
    return event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_HW_CACHE;
}

static bool is_on_core(const struct perf_event_attr *event) {
    FOR_EACH(kind, core_kinds())
        if (kind->pmu_type == event->type)
            return true;
    return is_generic(event) || event->type == PERF_TYPE_RAW;
}

bool event_covers_every_core(const struct perf_event_attr *event) {
    size_t allowed_count = 0;
    bool is_of_forbidden_kind = false;
    FOR_EACH(kind, core_kinds()) {
        allowed_count += kind->is_allowed;
        is_of_forbidden_kind |= !kind->is_allowed && kind->pmu_type == event->type;
    }
    return is_generic(event) || !is_on_core(event) || (allowed_count <= 1 && !is_of_forbidden_kind);
}

/* ---- Opening. Each function is false, with errno set, if the kernel refuses. ---- */

static EventGroup *add_group(EventMeter *meter, bool on_core) {
    VECTOR_PUSH(meter, (EventGroup){.is_on_core = on_core});
    return &meter->items[meter->count - 1];
}

static bool group_add(EventGroup *group, size_t index, struct perf_event_attr *event) {
    event->read_format |= PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    event->pinned = event->disabled = group->count == 0;
    int descriptor = perf_event_open(event, 0, -1, group->count ? group->descriptors[0] : -1, PERF_FLAG_FD_CLOEXEC);
    if (descriptor < 0)
        return false;
    group->indexes[group->count] = (uint8_t)index;
    group->descriptors[group->count++] = descriptor;
    return true;
}

/* Of the events from `first` on, those that a core counts, or else the others. */
static bool open_thread_group(EventMeter *meter, size_t first, bool on_core, uint32_t pmu_type) {
    EventGroup *group = NULL;
    for (size_t i = first; i < metered_events.count; i++) {
        struct perf_event_attr event = metered_events.items[i];
        if (is_on_core(&event) != on_core)
            continue;
        if (is_generic(&event))
            event.config = (uint32_t)event.config | (uint64_t)pmu_type << PMU_TYPE_SHIFT;
        event.read_format = PERF_FORMAT_GROUP;
        group = group ? group : add_group(meter, on_core);
        if (!group_add(group, i, &event))
            return false;
    }
    return true;
}

static bool open_for_thread(EventMeter *meter, size_t first) {
    if (!open_thread_group(meter, first, false, ANY_PMU))
        return false;
    FOR_EACH(kind, core_kinds())
        if (kind->is_allowed && !open_thread_group(meter, first, true, kind->pmu_type))
            return false;
    return core_kinds()->count > 0 || open_thread_group(meter, first, true, ANY_PMU);
}

/* Each event stands alone: reading an inherited group fails with ECHILD while a thread is starting or ending. */
static bool open_for_process(EventMeter *meter) {
    for (size_t i = 0; i < metered_events.count; i++) {
        struct perf_event_attr event = metered_events.items[i];
        if (event.type != PERF_TYPE_SOFTWARE)
            continue;
        EventGroup *group = add_group(meter, false);
        event.read_format = 0;
        event.inherit = event.inherit_thread = true;
        if (group_add(group, i, &event))
            continue;
        event.inherit_thread = false; /* before Linux 5.13, child processes cannot be left out */
        if (!group_add(group, i, &event))
            return false;
    }
    return true;
}

/* Only once a group is whole: an event that joins a running one may not start until the thread is next scheduled. */
static bool enable(const EventMeter *meter) {
    FOR_EACH(group, meter)
        if (ioctl(group->descriptors[0], PERF_EVENT_IOC_ENABLE, 0) != 0)
            return false;
    return true;
}

static _Noreturn void give_up(const char *problem) { abandon_run("cannot go on counting -XX:GCCounters: %s", problem); }

EventMeter event_meter_open(MeterScope scope) {
    EventMeter meter = {0};
    if (metered_events.count == 0)
        return meter;
    if (!(scope == METER_OF_THREAD ? open_for_thread(&meter, 0) : open_for_process(&meter)) || !enable(&meter))
        give_up(errno == EMFILE ? "each thread takes a file for each event, and `ulimit -Hn` allows no more"
                                : strerror(errno));
    return meter;
}

void event_meter_close(EventMeter *meter) {
    FOR_EACH(group, meter)
        while (group->count > 0)
            close(group->descriptors[--group->count]);
    VECTOR_FREE(meter);
    *meter = (EventMeter){0};
}

/* ---- Reading ---- */

/* What `read` gives. For an event that stands alone, it ends before `counts`. */
typedef struct Reading {
    uint64_t size_or_count; /* a group's size, or a lone event's count */
    uint64_t enabled_ns;    /* how long the thread has run */
    uint64_t running_ns;    /* how much of that the group has counted */
    uint64_t counts[MOST_EVENTS];
} Reading;

/* Returns NULL, or why the counts are not whole. */
static const char *try_read(const EventMeter *meter, EventCounts *counts) {
    uint64_t enabled_ns = 0, running_ns = 0;
    FOR_EACH(group, meter) {
        Reading reading;
        ssize_t bytes = read(group->descriptors[0], &reading, sizeof reading);
        if (bytes <= 0) /* a pinned group that has lost its place reads as an empty file */
            return bytes < 0 ? strerror(errno) : "something else has taken the hardware counters";
        for (unsigned i = 0; i < group->count; i++)
            counts->counts[group->indexes[i]] +=
                bytes == offsetof(Reading, counts) ? reading.size_or_count : reading.counts[i];
        if (!group->is_on_core)
            continue;
        enabled_ns = enabled_ns ? enabled_ns : reading.enabled_ns; /* the first: the thread may be running on */
        running_ns += reading.running_ns;
    }
    return running_ns + MOST_UNCOUNTED_NS < enabled_ns
               ? "a thread has run where its hardware events were not counted, such as on another kind of core"
               : NULL;
}

EventCounts event_meter_read(const EventMeter *meter) {
    EventCounts counts = {0};
    const char *problem = try_read(meter, &counts);
    if (problem)
        give_up(problem);
    return counts;
}

int metered_events_try(size_t first) {
    EventMeter meter = {0};
    int error = !open_for_thread(&meter, first) || !enable(&meter) ? errno
                : try_read(&meter, &(EventCounts){0})              ? ENOSPC
                                                                   : 0;
    event_meter_close(&meter);
    return error;
}
