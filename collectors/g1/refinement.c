/* refinement.c: see refinement.h. */
#include "refinement.h"

/* Below the threshold, a card that is stored to again and again stays dirty, and is scanned once. */
Option option_g1_refinement_threshold = {"G1ConcRefinementGreenZone", "dirty cards that may wait for a pause unrefined",
                                         .kind = OPTION_NUMBER, .number = 2048};

/* ---- Scanning ---- */

/* The remembered sets are coarsened once they take this share of the heap. */
#define REMEMBERED_SHARE 32

typedef struct Scan {
    RegionMap map;
    const Regions *regions;
    Roles role, found;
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
    size_t each_bytes = regions_bytes(scan->regions, 1) / REMEMBERED_SHARE;
    remembered_set_add(&region->remembered, card, (RememberedBudget){each_bytes, each_bytes * scan->map.count});
    scan->found |= roles_at(&scan->map, target);
    scan->last_region = region;
    scan->last_card = card;
}

ALWAYS_INLINE void scan_range(Encoding encoding, Scan *scan, Range range) {
    const Regions *regions = scan->regions;
    CardSearch search = {&regions->cards.starts, regions_with_roles(regions),
                         region_unswept(regions, region_at(regions, range.start))};
    card_search(&search, (Scanner){encoding, has_role, add_entry, scan, NULL}, range);
}

Roles refinement_scan(const Refinement *self, Range range, Roles role) {
    Scan scan = {self->regions->map, self->regions, .role = role};
    WITH_CONSTANT_ENCODING(self->collector->encoding, scan_range, &scan, range);
    return scan.found;
}

/* ---- Refining ---- */

/* Logs are refined a few at a time, which share one fence. */
#define LOGS_PER_BATCH 8

/* The next pause scans a card that points into a young region, whether it has been refined or not. So refining stops
 * until then, once a sample has shown that nearly all cards are of that kind. */
#define SAMPLED_CARDS 4096
#define FUTILE_YOUNG_PERCENT 75

static bool is_futile(const Refinement *self) {
    size_t refined_count = self->refined_count;
    return refined_count >= SAMPLED_CARDS && self->young_count * 100 > refined_count * FUTILE_YOUNG_PERCENT;
}

static Metric refined_cards = {"refined_cards", "cards", METRIC_COUNTER};

typedef struct Batch {
    size_t count;
    char *starts[LOGS_PER_BATCH * LOG_CAPACITY];
} Batch;

static void batch_clean(Batch *batch, const Regions *regions, Log *log) {
    for (size_t i = 0; i < log->count; i++)
        if (logged_card_clean(log->entries[i]))
            batch->starts[batch->count++] = regions_logged_card(regions, log->entries[i]);
    log->count = 0;
}

/* Takes what else there is room for from the queue. False if there was nothing at all. */
static bool refine_batch(Refinement *self, Batch *batch) {
    size_t taken = 0;
    for (Log *log; ++taken < LOGS_PER_BATCH && (log = log_queue_take(&self->dirty)) != NULL; native_free(log))
        batch_clean(batch, self->regions, log);
    if (batch->count == 0)
        return taken > 1;
    logged_cards_publish_cleaning();
    size_t young_count = 0;
    for (size_t i = 0; i < batch->count + CARD_PREFETCH_DISTANCE; i++) {
        if (i < batch->count)
            card_prefetch(&self->regions->cards.starts, batch->starts[i]);
        char *start = i >= CARD_PREFETCH_DISTANCE ? batch->starts[i - CARD_PREFETCH_DISTANCE] : NULL;
        if (start && refinement_scan(self, (Range){start, start + CARD_BYTES}, ROLE_TRACKED) & ROLE_YOUNG)
            young_count++;
    }
    self->refined_count += batch->count;
    self->young_count += young_count;
    host_measure(&refined_cards, batch->count);
    batch->count = 0;
    return true;
}

static void refine_all(Background *background) {
    Refinement *self = CONTAINER_OF(background, Refinement, background);
    Batch batch;
    batch.count = 0;
    while (background_yield(background) && !is_futile(self) && refine_batch(self, &batch))
        continue;
}

static NEVER_INLINE void refine_as_mutator(Refinement *self, Log *log) {
    uint64_t start_ns = clock_now_ns();
    Batch batch;
    batch.count = 0;
    batch_clean(&batch, self->regions, log);
    refine_batch(self, &batch);
    host_report_stall("Refinement", start_ns);
}

void refinement_consider(Refinement *self) {
    if (self->dirty.entry_count > option_g1_refinement_threshold.number && !self->background.is_busy &&
        !is_futile(self))
        background_request(&self->background);
}

void refinement_remember(Refinement *self, Log *log, Card *card) {
    if (LIKELY(!logged_card_dirty(card, log)))
        return;
    if (self->dirty.entry_count > self->most_cards && !is_futile(self))
        refine_as_mutator(self, log);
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
    self->background.prepare = fence_every_thread; /* the first takes milliseconds, which would hold up a pause */
    self->collector = collector;
    self->regions = regions;
    self->most_cards = size_max(most_cards, option_g1_refinement_threshold.number);
}

void refinement_stop(Refinement *self) {
    background_close(&self->background);
    log_queue_clear(&self->dirty);
}
