/* ergonomics.c: see ergonomics.h. Names, defaults and meanings of the options are HotSpot's. */
#include "ergonomics.h"

#include "kit/pages.h"

#define NEWEST_WEIGHT 0.25
#define COST_TOLERANCE 1.1 /* two costs within this factor are in balance */
#define LEAST_YOUNG_BYTES MIB
#define FUTILE_COLLECTIONS_ALLOWED 4

Option option_use_adaptive_size_policy = {"UseAdaptiveSizePolicy", "adapt the young generation and tenuring to costs",
                                          .kind = OPTION_FLAG, .flag = true};
Option option_pause_goal_millis = {"MaxGCPauseMillis", "the goal for young pauses (default: none)",
                                   .kind = OPTION_NUMBER, .least = 1};
Option option_gc_time_ratio = {"GCTimeRatio", "the goal for mutator time over collection time", .kind = OPTION_NUMBER,
                               .number = 99};
Option option_initial_tenuring_threshold = {"InitialTenuringThreshold", "where adaptive tenuring starts",
                                            .kind = OPTION_NUMBER, .most = MARK_AGE_LIMIT + 1, .number = 7};
Option option_use_gc_overhead_limit = {"UseGCOverheadLimit", "throw OutOfMemoryError when collection is futile",
                                       .kind = OPTION_FLAG, .flag = true};
Option option_gc_time_limit = {"GCTimeLimit", "percentage of time in collection above which it may be futile",
                               .kind = OPTION_NUMBER, .most = 100, .number = 98};
Option option_gc_heap_free_limit = {"GCHeapFreeLimit", "percentage of the heap that a collection must leave free",
                                    .kind = OPTION_NUMBER, .most = 100, .number = 2};

/* ---- Costs ---- */

static double blend(double average, double sample) { return average + NEWEST_WEIGHT * (sample - average); }

static void cost_observe(Cost *cost, Interval pause) {
    uint64_t period_ns = size_max(pause.end_ns - cost->last_end_ns, 1);
    double pause_ns = (double)(pause.end_ns - pause.start_ns), share = pause_ns / (double)period_ns;
    bool is_first = cost->last_period_ns == 0;
    *cost = (Cost){is_first ? share : blend(cost->share, share), is_first ? pause_ns : blend(cost->pause_ns, pause_ns),
                   pause.end_ns, period_ns};
}

/* A kind of collection that is overdue costs less than it did. */
static double cost_share(const Cost *cost, uint64_t now_ns) {
    uint64_t since_ns = now_ns - cost->last_end_ns;
    return since_ns > cost->last_period_ns ? cost->share * (double)cost->last_period_ns / (double)since_ns
                                           : cost->share;
}

static double total_share(const Ergonomics *self, uint64_t now_ns) {
    return cost_share(&self->young, now_ns) + cost_share(&self->full, now_ns);
}

/* ---- Decisions ---- */

static size_t choose_young_bytes(const Ergonomics *self, uint64_t now_ns) {
    const GenerationSizes *bounds = &self->bounds;
    size_t bytes = self->young_bytes;
    if (option_pause_goal_millis.given && self->young.pause_ns > (double)option_pause_goal_millis.number * NS_PER_MS) {
        size_t least =
            option_new_size.given ? bounds->initial_young : size_min(LEAST_YOUNG_BYTES, bounds->initial_young);
        return size_max(bytes - bytes / 4, least);
    }
    double share = total_share(self, now_ns), goal = 1 / (1 + (double)option_gc_time_ratio.number);
    if (share > goal) /* under a pause goal, doubling would overshoot it */
        return size_min(bytes + (option_pause_goal_millis.given ? bytes / 8 + SPACE_ALIGNMENT : bytes),
                        bounds->max_young);
    if (share < goal / 2 && bytes > bounds->initial_young)
        return size_max(bytes - bytes / 16, bounds->initial_young);
    return bytes;
}

static size_t most_survivor_bytes(const Ergonomics *self) { return align_down(self->young_bytes / 3, SPACE_ALIGNMENT); }

static void choose_sizes(Ergonomics *self, uint64_t now_ns) {
    self->young_bytes = align_down(choose_young_bytes(self, now_ns), SPACE_ALIGNMENT);
    self->survivor_bytes = size_clamp(align_up(self->survivors.bytes, SPACE_ALIGNMENT),
                                      generation_survivor_bytes(self->young_bytes), most_survivor_bytes(self));
}

/* Promoting sooner moves cost from young collections to full ones, and promoting later moves it back. */
static void choose_tenuring_threshold(Ergonomics *self, uint64_t now_ns) {
    double young = cost_share(&self->young, now_ns), full = cost_share(&self->full, now_ns);
    if (self->survivors.bytes > most_survivor_bytes(self) || young > full * COST_TOLERANCE)
        self->tenuring_threshold -= self->tenuring_threshold > 1;
    else if (full > young * COST_TOLERANCE)
        self->tenuring_threshold += self->tenuring_threshold < option_max_tenuring_threshold.number;
}

Ergonomics ergonomics_create(GenerationSizes bounds, uint64_t now_ns) {
    return (Ergonomics){
        .bounds = bounds,
        .young = {.last_end_ns = now_ns},
        .full = {.last_end_ns = now_ns},
        .young_bytes = bounds.initial_young,
        .survivor_bytes = generation_survivor_bytes(bounds.initial_young),
        .tenuring_threshold =
            (unsigned)size_min(option_initial_tenuring_threshold.number, option_max_tenuring_threshold.number),
    };
}

void ergonomics_observe_young(Ergonomics *self, Interval pause, const EvacuationResult *result) {
    cost_observe(&self->young, pause);
    /* After an overflow, any of what was promoted may have been for lack of room. */
    forecast_observe(&self->survivors,
                     result->work.copied_bytes - (result->survivors_overflowed ? 0 : result->work.promoted_bytes));
    choose_sizes(self, pause.end_ns);
    choose_tenuring_threshold(self, pause.end_ns);
}

void ergonomics_observe_full(Ergonomics *self, Interval pause) {
    cost_observe(&self->full, pause);
    choose_sizes(self, pause.end_ns);
}

Outcome ergonomics_judge_overhead(Ergonomics *self, const CollectionRequest *request, HeapUsage after) {
    if (!option_use_gc_overhead_limit.flag || request->failed_bytes == 0)
        return OUTCOME_COLLECTED;
    bool is_slow = total_share(self, self->full.last_end_ns) * 100 >= (double)option_gc_time_limit.number;
    bool is_full = (after.limit_bytes - after.used_bytes) * 100 < after.limit_bytes * option_gc_heap_free_limit.number;
    self->futile_collections = is_slow && is_full ? self->futile_collections + 1 : 0;
    if (self->futile_collections <= FUTILE_COLLECTIONS_ALLOWED)
        return OUTCOME_COLLECTED;
    if (request->effort == EFFORT_LAST_RESORT)
        self->futile_collections = 0; /* the program is about to hear of it, and may recover */
    return OUTCOME_OVERHEAD_LIMIT;
}
