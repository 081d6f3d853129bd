/* generational.c: copying.c with a nursery. A young collection promotes all that is live in it.
 *
 *     | old                 | nursery | old                 |
 *
 * The nursery and either old space make one range. Invariants: the nursery's capacity fits in what `old` has free, so
 * no collection runs out of room; and each old slot that points into the nursery lies on a dirty card. */
#include "kit/card_table.h"
#include "kit/moving.h"
#include "kit/space.h"

static Option nursery_percent = {
    "NurseryPercent", "the nursery's share of the heap", .kind = OPTION_NUMBER, .least = 1, .most = 30, .number = 10};

static Option filter_stores = {"FilterStores", "dirty a card only for an old slot that gets a young object",
                               .kind = OPTION_FLAG};

static Metric dirty_cards = {"dirty_cards", "cards", METRIC_COUNTER};

static const CollectorType type;
static Collector collector;
static Reservation reservation;
static Space nursery, old, reserve;
static CardTable cards;
static Tracer copier;

/* Of the collection in progress. */
static Range condemned;
static Space *destination;

ALWAYS_INLINE bool is_condemned(void *tracer, Object *object) { return range_contains(condemned, object); }

ALWAYS_INLINE Object *promote(Tracer *tracer, Slot slot, Object *object) {
    Object *copy = object_forwardee(object), *grey = NULL;
    if (!copy) {
        size_t bytes = object_bytes(object);
        char *memory = space_bump(destination, bytes);
        object_starts_record(&cards.starts, memory, bytes);
        copy = grey = object_evacuate(object, memory, bytes);
    }
    slot_store(slot, copy);
    return grey;
}

static void trace(Tracer *tracer, Object **const roots[], size_t count) {
    tracer_loop(tracer, roots, count, (TraceLoop){is_condemned, promote, IGNORE_ANCHORS, EXCLUSIVE});
}

static Object *survivor(Tracer *tracer, Object *object) {
    return is_condemned(tracer, object) ? object_forwardee(object) : object;
}

static const TracePolicy promoting = {.wants = is_condemned, .trace = trace, .survivor = survivor};

/* Empties `from` into `to`, tracing also from the dirty cards of `remembered`. Returns the bytes copied. */
static size_t evacuate(Range from, Space *to, Range remembered) {
    size_t used_before = space_used_bytes(to);
    condemned = from;
    destination = to;
    space_set_capacity(to, SIZE_MAX);
    tracer_begin(&copier, &promoting, collector.encoding);
    host_phase_begin("Cards");
    for (CardBatch batch; card_table_take_dirty(&cards, &remembered, &batch); tracer_drain(&copier)) {
        card_batch_sift(&batch, from, (Unswept){0}, &copier, is_condemned);
        host_measure(&dirty_cards, batch.card_count);
    }
    host_phase_next("Roots");
    tracer_trace_roots(&copier);
    host_phase_end();
    tracer_process_weak(&copier);
    space_reset(&nursery);
    return space_used_bytes(to) - used_before;
}

static CollectionWork collect_young(void) {
    size_t bytes = evacuate(nursery.extent, &old, space_used(&old));
    return (CollectionWork){.copied_bytes = bytes, .promoted_bytes = bytes};
}

static CollectionWork collect_full(void) {
    Range both = {address_min(old.extent.start, nursery.extent.start), address_max(old.extent.end, nursery.extent.end)};
    size_t bytes = evacuate(both, &reserve, (Range){reserve.top, reserve.top});
    card_table_fill(&cards, space_used(&old), CARD_CLEAN, NO_GANG);
    space_reset(&old);
    space_swap(&old, &reserve);
    return (CollectionWork){.copied_bytes = bytes};
}

/* Divides what `old` has free between the nursery and the objects that are born old, of which one may be waiting. */
static void share_out(size_t waiting_bytes) {
    size_t free_bytes = space_max_free_bytes(&old);
    if (waiting_bytes <= free_bytes)
        free_bytes -= waiting_bytes;
    space_set_capacity(&nursery, align_down(free_bytes, SPACE_ALIGNMENT));
    space_set_capacity(&old, space_max_capacity(&old) - space_capacity(&nursery));
}

static Outcome collect(Collector *self, const CollectionRequest *request) {
    bool is_young = request->effort == EFFORT_USUAL &&
                    space_max_free_bytes(&old) >= space_max_capacity(&nursery) + request->failed_bytes;
    host_collection_begin(is_young ? COLLECTION_YOUNG : COLLECTION_FULL);
    CollectionWork work = is_young ? collect_young() : collect_full();
    share_out(request->failed_bytes);
    host_collection_end(&work);
    return OUTCOME_COLLECTED;
}

static char *allocate(Collector *self, Mutator *mutator, size_t bytes, const Shape *shape) {
    if (bytes <= space_capacity(&nursery) / 2)
        return space_allocate(&nursery, bytes);
    char *memory = space_allocate(&old, bytes);
    if (memory)
        object_starts_record(&cards.starts, memory, bytes);
    return memory;
}

static Range take_buffer(Collector *self, Mutator *mutator, size_t least, size_t wanted) {
    return space_take(&nursery, least, wanted);
}

ALWAYS_INLINE Word is_young(Stage *s, Word address) {
    Word offset = word_subtract(s, address, known(s, nursery.extent.start));
    return word_is_above(s, known(s, range_bytes(nursery.extent)), offset);
}

ALWAYS_INLINE void filter(Stage *s, Encoding encoding, Word holder, Word slot, Word old_value, Word new_value) {
    Word card = staged_table_entry(s, cards.cards.base, CARD_SHIFT, slot);
    WHEN(s, is_young(s, new_value))
        RARELY(s, word_is(s, is_young(s, slot), known(s, false)))
            word_store(s, sizeof(Card), card, known(s, CARD_DIRTY));
}

PLAIN_STORE_BARRIER(plain_filter, filter)

static bool is_born_young(const Collector *self, const Object *fresh) { return range_contains(nursery.extent, fresh); }

static Collector *create(const HeapConfig *config, const char **error) {
    if (!reservation_create_uncommitted(&reservation, config, error))
        return NULL;
    size_t nursery_bytes = align_up(config->max_bytes / 100 * nursery_percent.number, SPACE_ALIGNMENT);
    old = space_create(&reservation, (config->max_bytes - nursery_bytes) / 2);
    nursery = space_create(&reservation, nursery_bytes);
    reserve = space_create(&reservation, space_max_capacity(&old));
    share_out(0);
    cards = card_table_create(reservation.range, reservation.range);
    copier = (Tracer){0};
    collector = collector_over(&reservation, &type, space_buffer_limit(&nursery));
    collector.barriers = card_table_barriers(&cards);
    if (filter_stores.flag)
        collector.barriers =
            (Barriers){.post_store = POST_STORE_CALL, .after_store = plain_filter, .staged_after_store = filter};
    collector.barriers.may_skip = (Elisions){.fresh_post_store = true, .allows = is_born_young};
    return &collector;
}

static void destroy(Collector *self) {
    card_table_destroy(&cards);
    tracer_destroy(&copier);
    reservation_destroy(&reservation);
}

static HeapUsage usage(const Collector *self) {
    size_t capacity = space_max_capacity(&old);
    return (HeapUsage){space_used_bytes(&nursery) + space_used_bytes(&old), capacity, capacity};
}

static bool holds(const Collector *self, const Object *object) {
    return space_holds(&nursery, object) || space_holds(&old, object);
}

static const char *check_slot(const Collector *self, Object *holder, Slot slot) {
    bool is_old_to_young = space_holds(&old, holder) && space_holds(&nursery, slot_load(slot));
    return is_old_to_young && *card_table_card(&cards, slot.address) != CARD_DIRTY ? "missing card" : NULL;
}

static const CollectorType type = {
    .name = "generational",
    .log_name = "Generational",
    .summary = "promotes the nursery's survivors into a copied old generation",
    .options = (Option *const[]){&nursery_percent, &filter_stores, NULL},
    .create = create,
    .destroy = destroy,
    .allocate = allocate,
    .take_buffer = take_buffer,
    .collect = collect,
    .usage = usage,
    .holds = holds,
    .check_slot = check_slot,
};

MIDDEN_PLUG_IN(type);
