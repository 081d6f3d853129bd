/* counters.c: see counters.h. Names are looked up through event_names.h, and counted by perf_event_open. */
#include "vm/observe/counters.h"

#include "vm/base/messages.h"
#include "vm/base/text.h"
#include "vm/observe/event_names.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <sys/resource.h>

#include <sys/ioctl.h>
#include <unistd.h>

/* The kernel's own names, which it maps to whatever the processor has. */
static const char *const default_names[] = {
    "perf::CYCLES",        "perf::INSTRUCTIONS", "perf::CACHE-MISSES", "perf::DTLB-LOAD-MISSES",
    "perf::BRANCH-MISSES", "perf::TASK-CLOCK",   "perf::PAGE-FAULTS",
};

Counters counters;
static struct perf_event_attr events[MOST_EVENTS];
static unsigned event_count;

/* ---- Meters ---- */

static bool is_software(const struct perf_event_attr *event) { return event->type == PERF_TYPE_SOFTWARE; }

/* False, with errno set, if the kernel refuses. The first event leads the group. */
static bool meter_add(EventMeter *meter, unsigned index, MeterScope scope) {
    struct perf_event_attr event = events[index];
    event.read_format = PERF_FORMAT_GROUP;
    event.pinned = event.disabled = meter->count == 0;
    event.inherit = event.inherit_thread = scope == METER_OF_PROCESS;
    int descriptor = perf_event_open(&event, 0, -1, meter->count ? meter->descriptors[0] : -1, PERF_FLAG_FD_CLOEXEC);
    if (descriptor < 0)
        return false;
    meter->indexes[meter->count] = (uint8_t)index;
    meter->descriptors[meter->count++] = descriptor;
    return true;
}

/* Opens the events from `first` on. */
static bool meter_try_open(EventMeter *meter, unsigned first, MeterScope scope) {
    *meter = (EventMeter){0};
    for (unsigned i = first; i < event_count; i++)
        if ((scope == METER_OF_THREAD || is_software(&events[i])) && !meter_add(meter, i, scope))
            return false;
    /* An event that joins a running group may not start until the thread is next scheduled. */
    return meter->count == 0 || ioctl(meter->descriptors[0], PERF_EVENT_IOC_ENABLE, 0) == 0;
}

/* A pinned group that has lost its place on the hardware reads as an empty file. */
static bool meter_try_read(const EventMeter *meter, EventCounts *counts) {
    uint64_t group[1 + MOST_EVENTS];
    if (meter->count && read(meter->descriptors[0], group, sizeof group) <= 0)
        return false;
    for (unsigned i = 0; i < meter->count; i++)
        counts->counts[meter->indexes[i]] = group[1 + i];
    return true;
}

static _Noreturn void give_up(const char *problem) { abandon_run("cannot go on counting -XX:GCCounters: %s", problem); }

EventMeter event_meter_open(MeterScope scope) {
    EventMeter meter;
    if (!meter_try_open(&meter, 0, scope))
        give_up(errno == EMFILE ? "each thread takes a file for each event, and `ulimit -Hn` allows no more"
                                : strerror(errno));
    return meter;
}

EventCounts event_meter_read(const EventMeter *meter) {
    EventCounts counts = {0};
    if (!meter_try_read(meter, &counts))
        give_up("something else has taken the hardware counters");
    return counts;
}

void event_meter_close(EventMeter *meter) {
    while (meter->count > 0)
        close(meter->descriptors[--meter->count]);
}

/* ---- Choosing the events ---- */

/* 0 if the events from `first` on can be counted together, or else why not. */
static int try_events(unsigned first) {
    EventMeter meter;
    int error = !meter_try_open(&meter, first, METER_OF_THREAD) ? errno
                : !meter_try_read(&meter, &(EventCounts){0})    ? ENOSPC
                                                                : 0;
    event_meter_close(&meter);
    return error;
}

static bool is_refusal(int error) { return error == EACCES || error == EPERM; }

static bool happens_only_in_kernel(const struct perf_event_attr *event) {
    return event->exclude_user || (is_software(event) && (event->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
                                                          event->config == PERF_COUNT_SW_CPU_MIGRATIONS));
}

/* Tries the newest event alone. Most users may count only their own code, so it is narrowed to that if need be. */
static const char *absence_of_newest(void) {
    struct perf_event_attr *event = &events[event_count - 1];
    int error = try_events(event_count - 1);
    if (is_refusal(error) && !happens_only_in_kernel(event)) {
        event->exclude_kernel = event->exclude_hv = true;
        error = try_events(event_count - 1);
    }
    if (is_refusal(error))
        return "the kernel does not let this user count it: see /proc/sys/kernel/perf_event_paranoid";
    return error ? text_format("this machine has no such counter (perf_event_open: %s)", strerror(error)) : NULL;
}

static const char too_many[] = "there are too few hardware counters for it and those before it";

/* Adds the counter's events, or none of them and returns why. */
static const char *add_events(Counter *counter, const EventFormula *formula) {
    unsigned first = event_count;
    const char *absence = formula->absence;
    for (size_t i = 0; i < formula->term_count && !absence; i++) {
        if (event_count == MOST_EVENTS) {
            absence = too_many;
            break;
        }
        counter->weights[event_count] = formula->terms[i].weight;
        events[event_count++] = formula->terms[i].event;
        absence = absence_of_newest();
        counter->counts_kernel = !events[event_count - 1].exclude_kernel;
        counter->is_software = is_software(&events[event_count - 1]);
    }
    if (!absence && try_events(0) != 0)
        absence = too_many;
    if (absence)
        event_count = first;
    return absence;
}

static const char *add_counter(EventLookup *look_up, const char *name, bool is_optional) {
    FOR_EACH(counter, &counters)
        if (strcasecmp(counter->name, name) == 0)
            return NULL;
    EventFormula formula;
    if (!look_up(name, &formula))
        return text_format("Unknown counter '%s' in -XX:GCCounters. papi_avail and papi_native_avail list the names",
                           name);
    Counter counter = {.name = text_copy(name)};
    counter.absence = add_events(&counter, &formula);
    if (counter.absence == too_many && !is_optional)
        return text_format(
            "Cannot count %s: %s, and no more than %d events are counted at once. Divide them among runs", name,
            too_many, MOST_EVENTS);
    VECTOR_PUSH(&counters, counter);
    return NULL;
}

/* It lies beside the VM. */
static EventLookup *load_lookup(void) {
    Dl_info vm;
    dladdr((void *)load_lookup, &vm);
    OWNED char *folder = text_copy(vm.dli_fname), *path = text_format("%s/event_names.so", dirname(folder));
    void *library = dlopen(path, RTLD_NOW);
    return library ? (EventLookup *)dlsym(library, "event_look_up") : NULL;
}

static void allow_most_files(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

const char *counters_configure(const char *list) {
    EventLookup *look_up = load_lookup();
    if (!look_up)
        return text_format("Cannot use -XX:GCCounters: %s", dlerror());
    allow_most_files();
    OWNED char *names = text_copy(list);
    const char *error = NULL;
    for (char *rest = names, *name; !error && (name = strtok_r(rest, ", ", &rest)) != NULL;) {
        if (strcasecmp(name, "default") != 0)
            error = add_counter(look_up, name, false);
        else
            for (size_t i = 0; i < COUNT_OF(default_names) && !error; i++)
                error = add_counter(look_up, default_names[i], true);
    }
    FOR_EACH(counter, &counters)
        if (counter->absence && !error)
            complain("Warning: the counter %s is absent: %s", counter->name, counter->absence);
    return error || counters.count ? error : "-XX:GCCounters names no counter";
}

void counters_add_tallied(const char *name, CounterSource source, Tally added, Tally taken) {
    Counter counter = {.name = name, .source = source};
    counter.weights[MOST_EVENTS + added] = 1;
    if (taken != NO_TALLY)
        counter.weights[MOST_EVENTS + taken] = -1;
    VECTOR_PUSH(&counters, counter);
}

int64_t counter_value(const Counter *counter, const EventCounts *counted) {
    int64_t value = 0;
    for (unsigned i = 0; i < EVENT_AND_TALLY_COUNT; i++)
        value += counter->weights[i] * (int64_t)counted->counts[i];
    return value;
}
