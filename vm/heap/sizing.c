/* sizing.c: the policies for heap size. Each gives a band of capacities for some amount of live data. A space below
 * the band grows to it at once, and one above it shrinks, which gives memory back to the system. */
#include "vm/heap/sizing.h"

#include <math.h>
#include <midden/host.h>
#include <string.h>

Option option_heap_size_policy = {"HeapSizePolicy",
                                  "how the heap follows its live data: proportional, square-root, grow-only or maximum",
                                  .kind = OPTION_TEXT, .text = "proportional"};
Option option_min_heap_free_ratio = {"MinHeapFreeRatio", "percentage free after a collection below which a space grows",
                                     .kind = OPTION_NUMBER, .most = 100, .number = 50};
Option option_max_heap_free_ratio = {"MaxHeapFreeRatio",
                                     "percentage free after a collection above which a space shrinks",
                                     .kind = OPTION_NUMBER, .most = 100, .number = 75};
static Option option_heap_headroom = {"HeapHeadroom", "square-root policy: the live size that gets as much room again",
                                      .kind = OPTION_NUMBER, .least = 1, .number = 64 * MIB};

Option *const sizing_options[] = {
    &option_heap_size_policy, &option_min_heap_free_ratio, &option_max_heap_free_ratio, &option_heap_headroom, NULL,
};

/* Larger than any heap, and safe to round up. */
#define UNBOUNDED (SIZE_MAX / 2)

typedef struct Band {
    size_t least, most;
} Band;

typedef struct SizePolicy {
    const char *name;
    Band (*band)(size_t live_bytes);
} SizePolicy;

static size_t capacity_with_free(size_t live_bytes, uint64_t free_percent) {
    return free_percent < 100 ? live_bytes * 100 / (100 - free_percent) : UNBOUNDED;
}

/* Bounds the cost of tracing per byte allocated, however large the live data grows. A ratio that the user gave wins
 * over the other's default. */
static Band proportional(size_t live_bytes) {
    size_t least = capacity_with_free(live_bytes, option_min_heap_free_ratio.number);
    size_t most = capacity_with_free(live_bytes, option_max_heap_free_ratio.number);
    return option_max_heap_free_ratio.given ? (Band){size_min(least, most), most}
                                            : (Band){least, size_max(least, most)};
}

/* Minimises time plus a price on memory, for steady rates of allocation and tracing (Kirisame and others, 2022). */
static Band square_root(size_t live_bytes) {
    size_t room = (size_t)sqrt((double)live_bytes * (double)option_heap_headroom.number);
    return (Band){live_bytes + room, live_bytes + 2 * room};
}

static Band grow_only(size_t live_bytes) { return (Band){proportional(live_bytes).least, UNBOUNDED}; }
static Band maximum(size_t live_bytes) { return (Band){UNBOUNDED, UNBOUNDED}; }

static const SizePolicy policies[] = {
    {"proportional", proportional},
    {"square-root", square_root},
    {"grow-only", grow_only},
    {"maximum", maximum},
};

static const SizePolicy *policy = policies;

const char *sizing_configure(void) {
    if (option_min_heap_free_ratio.given && option_max_heap_free_ratio.given &&
        option_min_heap_free_ratio.number > option_max_heap_free_ratio.number)
        return "MinHeapFreeRatio must be less than or equal to MaxHeapFreeRatio";
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        if (strcmp(policies[i].name, option_heap_size_policy.text) == 0) {
            policy = &policies[i];
            return NULL;
        }
    }
    return "Unknown HeapSizePolicy: the choices are proportional, square-root, grow-only and maximum";
}

__attribute__((visibility("default"))) size_t host_target_capacity(size_t live_bytes, size_t capacity_bytes) {
    Band band = policy->band(live_bytes);
    if (capacity_bytes <= band.most)
        return size_max(capacity_bytes, band.least);
    /* Only halfway down: a program between two phases will want the memory again. */
    return band.most + (capacity_bytes - band.most) / 2;
}
