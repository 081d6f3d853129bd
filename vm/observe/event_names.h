/* event_names.h: what a counter's name means to the kernel. PAPI knows the presets, and its libpfm the native events.
 * Their tables take milliseconds to load, so this is a library of its own, which is opened only if counters are wanted.
 *
 * PAPI does not do the counting, because it turns all events off, the kernel's too, on a processor newer than itself.
 */
#pragma once

#include <midden/base.h>
#include <perfmon/perf_event.h>

#define MOST_FORMULA_TERMS 12

typedef struct EventFormula {
    const char *absence; /* why the name has no meaning on this machine, or NULL */
    size_t term_count;
    struct EventTerm {
        struct perf_event_attr event;
        int32_t weight;
    } terms[MOST_FORMULA_TERMS];
} EventFormula;

/* False if no machine has an event of that name. */
typedef bool EventLookup(const char *name, EventFormula *formula);
EventLookup event_look_up;

/* The weights of the `count` events in one of PAPI's formulas, such as "N0|N1|2|*|-|". False unless it is a weighted
 * sum. */
bool event_formula_weights(const char *postfix, size_t count, int32_t weights[]);
