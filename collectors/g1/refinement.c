/* refinement.c: see refinement.h. */
#include "g1/refinement.h"

/* Below the threshold, a card that is stored to again and again stays dirty, and is scanned once. */
Option g1_refinement_threshold = {"G1ConcRefinementGreenZone", "dirty cards that may wait for a pause unrefined",
                                  .kind = OPTION_NUMBER, .number = 2048};

/* ---- Scanning ---- */

typedef struct Scan {
    RegionMap map;
    const Regions *regions;
    Roles role;
    const Region *last_region; /* neighbouring slots often make the same entry */
    size_t last_card;
} Scan;

ALWAYS_INLINE bool has_role(void *context, Object *target) {
    const Scan *scan = context;
    return roles_at(&scan->map, target) & scan->role;
}

ALWAYS_INLINE void add_entry(void *context, Slot slot, Object *target) {
    Scan *scan = context;
    Region *region = region_at(scan->regions, target);
    size_t card = regions_card_number(scan->regions, slot.address);
    if (!crosses_regions(slot, target, scan->map.shift) || (region == scan->last_region && card == scan->last_card))
        return;
    remembered_set_add(&region->remembered, card);
    scan->last_region = region;
    scan->last_card = card;
}

ALWAYS_INLINE void scan_range(Encoding encoding, Scan *scan, Range range) {
    const Regions *regions = scan->regions;
    CardRun run = {range, object_starts_find(&regions->cards.starts, range.start)};
    card_run_scan((Scanner){encoding, has_role, add_entry, scan, NULL}, run,
                  region_unswept(regions, region_at(regions, range.start)));
}

void refinement_scan(const Refinement *self, Range range, Roles role) {
    Scan scan = {self->regions->map, self->regions, .role = role};
    WITH_CONSTANT_ENCODING(self->collector->encoding, scan_range, &scan, range);
}

/* ---- Refining ---- */

static void refine(Refinement *self, Log *log) {
    static Metric refined_cards = {"refined_cards", "cards", METRIC_COUNTER};
    host_measure(&refined_cards, log->count);
    while (log->count > 0) {
        Card *card = log->entries[--log->count];
        char *start = regions_logged_card(self->regions, card);
        if (logged_card_clean(card))
            refinement_scan(self, (Range){start, start + CARD_BYTES}, ROLE_TRACKED);
    }
}

static void refine_all(Background *background) {
    Refinement *self = CONTAINER_OF(background, Refinement, background);
    for (Log *log; background_yield(background) && (log = log_queue_take(&self->dirty)) != NULL; native_free(log))
        refine(self, log);
}

void refinement_consider(Refinement *self) {
    if (self->dirty.entry_count > g1_refinement_threshold.number && !self->background.is_busy)
        background_request(&self->background);
}

void refinement_remember(Refinement *self, Log *log, Card *card) {
    if (LIKELY(!logged_card_dirty(card, log)))
        return;
    if (self->dirty.entry_count > self->most_cards) {
        uint64_t start_ns = clock_now_ns();
        refine(self, log);
        host_report_stall("Refinement", start_ns);
    }
    log_queue_add(&self->dirty, log);
    refinement_consider(self);
}

static bool is_in_use(void *context, void *card) {
    const Regions *regions = context;
    return region_is_tenured(regions, region_at(regions, regions_logged_card(regions, card)));
}

void refinement_forget_freed(Refinement *self) { log_queue_filter(&self->dirty, is_in_use, self->regions); }

void refinement_start(Refinement *self, const Collector *collector, Regions *regions, size_t most_cards) {
    self->background.run_cycle = refine_all;
    self->background.name = "G1 Refine";
    self->collector = collector;
    self->regions = regions;
    self->most_cards = size_max(most_cards, g1_refinement_threshold.number);
}

void refinement_stop(Refinement *self) {
    background_close(&self->background);
    log_queue_clear(&self->dirty);
}
