/* policy.c: see policy.h. Options and percentages have HotSpot's names and defaults. */
#include "policy.h"

#include <math.h>
#include <stdlib.h>

Option option_g1_pause_goal_millis = {"MaxGCPauseMillis",    "the goal for young and mixed pauses",
                                      .kind = OPTION_NUMBER, .least = 1,
                                      .most = UINT32_MAX,    .number = 200};
Option option_g1_initiating_occupancy = {"InitiatingHeapOccupancyPercent",
                                         "old occupancy that starts marking; it adapts upwards unless it is given",
                                         .kind = OPTION_NUMBER, .most = 100, .number = 45};
Option option_g1_reserve_percent = {"G1ReservePercent", "percentage of the heap kept free against evacuation failure",
                                    .kind = OPTION_NUMBER, .most = 50, .number = 10};
Option option_g1_heap_waste_percent = {"G1HeapWastePercent",
                                       "percentage of the heap that mixed pauses may leave as garbage",
                                       .kind = OPTION_NUMBER, .most = 100, .number = 5};
Option option_g1_live_threshold_percent = {"G1MixedGCLiveThresholdPercent",
                                           "percentage live from which an old region is not evacuated",
                                           .kind = OPTION_NUMBER, .most = 100, .number = 85};
Option option_g1_mixed_count_target = {
    "G1MixedGCCountTarget", "most mixed pauses that a cycle's candidates are spread over",
    .kind = OPTION_NUMBER,  .least = 1,
    .most = UINT32_MAX,     .number = 8};

#define LEAST_YOUNG_PERCENT 5
#define MOST_YOUNG_PERCENT 60
#define MOST_OLD_PERCENT_PER_PAUSE 10
#define WAITING_CARDS_PAUSE_PERCENT 10

static size_t percent_of(size_t amount, uint64_t percent) { return amount * percent / 100; }

static size_t tenured_count(const Regions *regions) {
    return regions_used_count(regions) - regions_young_count(regions);
}

/* ---- Prediction ---- */

#define NEWEST_SAMPLE_WEIGHT 0.3
#define FIRST_NS_PER_BYTE 2.0
#define BYTES_PER_CARD_SCANNED 96.0       /* scanning a card takes about as long as copying this much */
#define LEAST_BYTES_TO_TIME (256.0 * KIB) /* the time of a smaller trace is mostly that of the roots */

static void observe(Estimate *estimate, double sample) {
    double error = sample - estimate->mean;
    estimate->mean += NEWEST_SAMPLE_WEIGHT * error;
    estimate->deviation += NEWEST_SAMPLE_WEIGHT * (fabs(error) - estimate->deviation);
}

static double predict(Estimate estimate) { return estimate.mean + estimate.deviation; }
static double predict_survival(const Policy *self) { return predict(self->survival) < 1 ? predict(self->survival) : 1; }
static double goal_ns(void) { return (double)option_g1_pause_goal_millis.number * NS_PER_MS; }

/* In the bytes that could be copied in the same time. */
static double work_of(double copied_bytes, double cards) { return copied_bytes + cards * BYTES_PER_CARD_SCANNED; }
static double work_of_old(const Region *region) {
    return work_of((double)region->live_bytes, (double)region->remembered.card_count);
}

static double surviving_bytes(const Policy *self, size_t young_regions) {
    return predict_survival(self) * (double)regions_bytes(self->regions, young_regions);
}

/* The work that fits in the goal beside that of so many young regions. Negative if they overrun it. */
static double spare_work(const Policy *self, size_t young_regions) {
    return (goal_ns() - predict(self->fixed_ns)) / predict(self->ns_per_byte) -
           work_of(surviving_bytes(self, young_regions), predict(self->young_cards));
}

static void learn(Policy *self, const EvacuationReport *report, uint64_t pause_ns) {
    const CollectionWork *done = &report->result.work;
    if (done->promotion_failed) { /* its times say nothing about a pause that has room */
        observe(&self->survival, 1);
        return;
    }
    double work = work_of((double)done->copied_bytes, (double)report->scanned_cards);
    bool is_timed = work >= LEAST_BYTES_TO_TIME;
    if (is_timed)
        observe(&self->ns_per_byte, (double)report->trace_ns / work);
    observe(&self->fixed_ns, (double)(pause_ns - (is_timed ? report->trace_ns : 0)));
    if (self->stage != STAGE_MIXED && report->young_bytes > 0) {
        observe(&self->survival, (double)done->copied_bytes / (double)report->young_bytes);
        observe(&self->young_cards, (double)report->scanned_cards);
    }
}

size_t policy_most_waiting_cards(void) {
    return percent_of((size_t)(goal_ns() / (FIRST_NS_PER_BYTE * BYTES_PER_CARD_SCANNED)), WAITING_CARDS_PAUSE_PERCENT);
}

/* ---- Candidates ---- */

static size_t garbage_bytes(const Region *region) { return space_capacity(&region->space) - region->live_bytes; }

static bool are_worth_collecting(const Policy *self) {
    size_t bytes = 0;
    for (size_t i = 0; i < self->candidates.count; i++)
        bytes += garbage_bytes(self->candidates.items[i]);
    return bytes >
           percent_of(regions_bytes(self->regions, self->regions->capacity), option_g1_heap_waste_percent.number);
}

static void drop_candidates(Policy *self) {
    while (self->candidates.count > 0)
        region_untrack(self->regions, self->candidates.items[--self->candidates.count]);
    self->stage = STAGE_YOUNG_ONLY;
}

const RegionList *policy_choose_candidates(Policy *self) {
    Regions *regions = self->regions;
    size_t most_live = percent_of(regions_bytes(regions, 1), option_g1_live_threshold_percent.number), garbage = 0;
    FOR_EACH_REGION(region, regions) {
        if (region_kind(regions, region) != REGION_OLD || region->live_bytes >= most_live)
            continue;
        region_list_add(&self->candidates, region);
        garbage += garbage_bytes(region);
    }
    self->live_regions = tenured_count(regions) - garbage / regions_bytes(regions, 1);
    if (!are_worth_collecting(self))
        drop_candidates(self);
    return &self->candidates;
}

static double efficiency(const Region *region) { return (double)garbage_bytes(region) / work_of_old(region); }

static int by_efficiency(const void *a, const void *b) {
    double first = efficiency(*(Region *const *)a), second = efficiency(*(Region *const *)b);
    return (first > second) - (first < second);
}

static size_t most_old_per_pause(const Policy *self) {
    return size_max(percent_of(self->regions->capacity, MOST_OLD_PERCENT_PER_PAUSE), self->least_per_pause);
}

/* The regions that the next pause would fill with copies, if it took all the candidates that it may. */
static size_t room_for_candidates(const Policy *self) {
    size_t count = self->stage == STAGE_MIXED ? size_min(most_old_per_pause(self), self->candidates.count) : 0;
    size_t bytes = 0;
    for (size_t i = self->candidates.count - count; i < self->candidates.count; i++)
        bytes += self->candidates.items[i]->live_bytes;
    return regions_to_hold(self->regions, bytes);
}

/* The least number is taken even if it overruns the goal, so that the cycle's garbage goes before more piles up. */
size_t policy_condemn_old(Policy *self, Evacuation *evacuation) {
    if (self->stage != STAGE_MIXED)
        return 0;
    Regions *regions = self->regions;
    size_t young = regions_young_count(regions), count = 0;
    size_t most = most_old_per_pause(self);
    double work = spare_work(self, young);
    double room = (double)regions_bytes(regions, regions_free_count(regions)) - surviving_bytes(self, young + 1);
    for (; count < most && self->candidates.count > 0; count++) {
        Region *best = self->candidates.items[self->candidates.count - 1];
        work -= work_of_old(best);
        room -= (double)best->live_bytes;
        if (count > 0 && (room < 0 || (work < 0 && count >= self->least_per_pause)))
            break;
        evacuation_condemn(evacuation, best);
        self->candidates.count--;
    }
    return count;
}

/* ---- Sizes ---- */

static size_t young_bound(const Policy *self, const Option *option, unsigned percent) {
    const Regions *regions = self->regions;
    size_t bytes = size_min(option->number, regions_bytes(regions, regions->map.count));
    return size_max(option->given ? regions_to_hold(regions, bytes) : percent_of(regions->capacity, percent), 1);
}

static size_t most_young(const Policy *self) {
    size_t most = young_bound(self, &option_max_new_size, MOST_YOUNG_PERCENT);
    return option_new_size.given ? size_max(most, young_bound(self, &option_new_size, 0)) : most;
}

static size_t least_young(const Policy *self) {
    return size_min(young_bound(self, &option_new_size, LEAST_YOUNG_PERCENT), most_young(self));
}

static size_t humongous_count(const Regions *regions, size_t bytes) {
    bool could_fit = bytes <= regions_bytes(regions, regions->map.count);
    return could_fit && regions_is_humongous_size(regions, bytes) ? regions_to_hold(regions, bytes) : 0;
}

static void resize_heap(Policy *self, size_t waiting_regions, bool may_shrink) {
    Regions *regions = self->regions;
    size_t needed =
        regions_used_count(regions) + (waiting_regions <= regions_free_count(regions) ? waiting_regions : 0);
    size_t target = host_target_capacity(regions_bytes(regions, needed), regions_bytes(regions, regions->capacity));
    size_t least = size_max(needed + least_young(self), may_shrink ? self->least_capacity : regions->capacity);
    regions_resize(regions, size_max(regions_to_hold(regions, target), least));
}

/* The most young regions that, with the copies of their survivors, fit in so many. */
static size_t young_within(const Policy *self, size_t regions) {
    return (size_t)((double)regions / (1 + predict_survival(self)));
}

static size_t young_within_goal(const Policy *self) {
    double fitting = spare_work(self, 0) / (surviving_bytes(self, 1) + 1);
    return self->stage == STAGE_YOUNG_ONLY && fitting > 0 ? (size_t)fitting : 0; /* mixed pauses need the time */
}

/* Copies may go beyond the capacity, so only the heap's maximum has to have room for them. */
static void plan(Policy *self, size_t waiting_regions) {
    const Regions *regions = self->regions;
    size_t tenured = tenured_count(regions) + waiting_regions, survivors = regions_young_count(regions);
    size_t available = regions->map.count - size_min(tenured, regions->map.count);
    available -= size_min(room_for_candidates(self), available / 2);
    size_t reserve = size_min(percent_of(regions->map.count, option_g1_reserve_percent.number), available);
    size_t young = size_min(young_within_goal(self), young_within(self, available - reserve));
    young = size_min(young, regions->capacity - size_min(tenured, regions->capacity));
    young = size_min(size_clamp(young, least_young(self), most_young(self)), young_within(self, available));

    self->eden_regions = young > survivors ? young - survivors : 1;
    self->survivor_regions = size_max(young / option_survivor_ratio.number, 1);
    size_t expected = regions_to_hold(regions, (size_t)surviving_bytes(self, young));
    self->expected_survivor_regions = size_min(expected, self->survivor_regions);
    self->expected_old_regions = size_min(expected, 1 + regions_to_hold(regions, self->promotions.bytes));
}

void policy_observe_evacuation(Policy *self, const EvacuationReport *report, uint64_t pause_ns, size_t waiting_bytes) {
    learn(self, report, pause_ns);
    forecast_observe(&self->promotions, evacuation_likely_promotion(&report->result));
    if (self->stage == STAGE_PREPARE_MIXED)
        self->stage = STAGE_MIXED;
    else if (self->stage == STAGE_MIXED && !are_worth_collecting(self))
        drop_candidates(self);

    size_t waiting_regions = humongous_count(self->regions, waiting_bytes);
    resize_heap(self, waiting_regions, false);
    plan(self, waiting_regions);
    self->tenuring = tenuring_choose(&report->result.ages, regions_bytes(self->regions, self->survivor_regions));
}

/* ---- When to mark ---- */

/* With much live data, a fixed threshold would have one cycle follow another. This one lets half of the free room fill
 * first, if that leaves as much as was tenured during the last cycle. */
static void set_marking_threshold(Policy *self, size_t growth) {
    size_t usable = percent_of(self->regions->capacity, 100 - option_g1_reserve_percent.number);
    self->marking_threshold = size_min((self->live_regions + usable) / 2, usable - size_min(growth, usable));
}

bool policy_wants_cycle(const Policy *self, size_t waiting_bytes) {
    const Regions *regions = self->regions;
    size_t threshold = size_max(percent_of(regions->capacity, option_g1_initiating_occupancy.number),
                                option_g1_initiating_occupancy.given ? 0 : self->marking_threshold);
    return self->stage == STAGE_YOUNG_ONLY &&
           tenured_count(regions) + humongous_count(regions, waiting_bytes) >= threshold;
}

void policy_begin_cycle(Policy *self) {
    drop_candidates(self);
    self->tenured_at_start = tenured_count(self->regions);
}

void policy_end_cycle(Policy *self) {
    size_t count = self->candidates.count, tenured = tenured_count(self->regions);
    qsort(self->candidates.items, count, sizeof(Region *), by_efficiency);
    self->least_per_pause = (count + option_g1_mixed_count_target.number - 1) / option_g1_mixed_count_target.number;
    bool is_short_of_room =
        regions_free_count(self->regions) < percent_of(self->regions->map.count, option_g1_reserve_percent.number);
    self->stage = count == 0 ? STAGE_YOUNG_ONLY : is_short_of_room ? STAGE_MIXED : STAGE_PREPARE_MIXED;
    resize_heap(self, 0, true);
    set_marking_threshold(self, tenured - size_min(self->tenured_at_start, tenured) +
                                    2 * (self->expected_survivor_regions + self->expected_old_regions));
}

void policy_observe_full(Policy *self, size_t waiting_bytes) {
    drop_candidates(self);
    self->marking_threshold = 0;
    size_t waiting_regions = humongous_count(self->regions, waiting_bytes);
    resize_heap(self, waiting_regions, true);
    plan(self, waiting_regions);
}

/* ---- Setting up ---- */

void policy_create(Policy *self, Regions *regions) {
    *self = (Policy){
        .regions = regions,
        .least_capacity = regions->capacity,
        .ns_per_byte = {.mean = FIRST_NS_PER_BYTE},
        .survival = {.mean = 1},
        .candidates = region_list_create(regions),
        .tenuring = tenuring_choose(&(AgeTable){{0}}, 0),
    };
    regions_resize(regions, size_max(regions->capacity, least_young(self)));
    self->promotions = forecast_before_any(regions_bytes(regions, most_young(self)));
    plan(self, 0);
}

void policy_destroy(Policy *self) { region_list_destroy(&self->candidates); }
