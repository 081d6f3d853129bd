/* counters.c: see counters.h. Names are looked up through event_names.h, and counted by event_meter.h. */
#include "vm/observe/counters.h"

#include "vm/base/messages.h"
#include "vm/base/text.h"
#include "vm/observe/event_names.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>

/* The kernel's own names, which it maps to whatever the processor has. */
static const char *const default_names[] = {
    "perf::CYCLES",        "perf::INSTRUCTIONS", "perf::CACHE-MISSES", "perf::DTLB-LOAD-MISSES",
    "perf::BRANCH-MISSES", "perf::TASK-CLOCK",   "perf::PAGE-FAULTS",
};

Counters counters;

static bool is_software(const struct perf_event_attr *event) { return event->type == PERF_TYPE_SOFTWARE; }

static bool is_refusal(int error) { return error == EACCES || error == EPERM; }

static bool happens_only_in_kernel(const struct perf_event_attr *event) {
    return event->exclude_user || (is_software(event) && (event->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
                                                          event->config == PERF_COUNT_SW_CPU_MIGRATIONS));
}

static bool counts_minor_faults(const struct perf_event_attr *event) {
    return is_software(event) && !event->exclude_user &&
           (event->config == PERF_COUNT_SW_PAGE_FAULTS || event->config == PERF_COUNT_SW_PAGE_FAULTS_MIN);
}

/* Tries the newest event alone. Most users may count only their own code, so it is narrowed to that if need be. */
static const char *absence_of_newest(void) {
    size_t newest = metered_events.count - 1;
    struct perf_event_attr *event = &metered_events.items[newest];
    if (!event_covers_every_core(event))
        return "only one of this processor's kinds of core has it: keep the VM on those with taskset";
    int error = metered_events_try(newest);
    if (is_refusal(error) && !happens_only_in_kernel(event)) {
        event->exclude_kernel = event->exclude_hv = true;
        error = metered_events_try(newest);
    }
    if (is_refusal(error))
        return "the kernel does not let this user count it: see /proc/sys/kernel/perf_event_paranoid";
    return error ? text_format("this machine has no such counter (perf_event_open: %s)", strerror(error)) : NULL;
}

static const char too_many[] = "there are too few hardware counters for it and those before it";

/* Adds the counter's events, or none of them and returns why. */
static const char *add_events(Counter *counter, const EventFormula *formula) {
    size_t first = metered_events.count;
    const char *absence = formula->absence;
    for (const struct EventTerm *term = formula->terms; term < formula->terms + formula->term_count && !absence;
         term++) {
        if (metered_events.count == MOST_EVENTS) {
            absence = too_many;
            break;
        }
        counter->weights[metered_events.count] = term->weight;
        if (counts_minor_faults(&term->event))
            counter->weights[MOST_EVENTS + TALLY_POPULATE_FAULTS] += term->weight;
        VECTOR_PUSH(&metered_events, term->event);
        absence = absence_of_newest();
        counter->counts_kernel = !metered_events.items[metered_events.count - 1].exclude_kernel;
        counter->is_software = is_software(&term->event);
    }
    if (!absence && metered_events_try(0) != 0)
        absence = too_many;
    if (absence)
        metered_events.count = first;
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

const char *counters_configure(const char *list) {
    EventLookup *look_up = load_lookup();
    if (!look_up)
        return text_format("Cannot use -XX:GCCounters: %s", dlerror());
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
